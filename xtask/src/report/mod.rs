//! `cargo xtask report`: the docs' tables and plots, or the schemes that suit a device.

mod comparison;
mod elsewhere;
mod host;
pub mod page;
mod plot;
mod rank;
mod schemes;
mod tables;
mod update;

use std::fs;

use anyhow::{Context, Result, ensure};

use self::update::Costs;
use crate::bench;
use pqmote_checks::Standing::{Recommended, Research};
use pqmote_checks::bench::Record;
use pqmote_runner::project::root;
use pqmote_schemes::{REGISTRY, thesis};

#[derive(clap::Args)]
pub struct Options {
    /// Measure nothing, and write the docs from the recorded figures
    #[arg(long, conflicts_with = "Device")]
    recorded: bool,
    /// Measure this machine instead of the boards. MACHINE describes it, after "Measured on"
    #[arg(long, value_name = "MACHINE", conflicts_with_all = ["Device", "recorded"])]
    host: Option<String>,
    #[command(flatten, next_help_heading = "To rank the schemes instead")]
    device: Option<rank::Device>,
}

pub fn command(options: &Options) -> Result<()> {
    let mut record = Record::read()?;
    match (&options.device, &options.host) {
        (Some(device), _) => rank::print(device, &record),
        (_, Some(machine)) => host::measure(&mut record, machine).and_then(|()| write(&record)),
        _ if options.recorded => write(&record),
        _ => bench::record_everything(),
    }
}

pub fn write(record: &Record) -> Result<()> {
    let save = |(path, text): (&str, String)| {
        fs::write(root().join(path), text).with_context(|| format!("cannot write {path}"))
    };
    // The measurements took long, so they are saved before anything else can fail.
    save(record.to_file()?)?;
    derived(record)?.into_iter().try_for_each(save)
}

/// The docs are what the record gives, and a ranking can be made from it.
pub fn check() -> Result<()> {
    let record = Record::read()?;
    for (path, text) in derived(&record)? {
        ensure!(page::read(path)? == text, "{path} is stale: run `cargo xtask report --recorded`");
    }
    rank::print(&rank::EXAMPLE, &record)
}

fn benchmarks(record: &Record) -> Result<(&'static str, String)> {
    let others = ["qemu-m0", "qemu-m3", "qemu-m33", "qemu-rv32"];
    let peers = [
        comparison::versions()?,
        tables::cortex_m4(record, REGISTRY.peer_cases())?,
        tables::on_boards(record, REGISTRY.peer_cases(), &["qemu-rv32"]),
    ];
    let sections = [
        ("Cortex-M4", tables::cortex_m4(record, REGISTRY.cases_of(Recommended))?),
        ("other cores", tables::on_boards(record, REGISTRY.cases_of(Recommended), &others)),
        ("schemes", schemes::sizes(Recommended)),
        ("peers", peers.join("\n")),
        ("C and assembly", elsewhere::on_cortex_m4(record, Recommended)?),
        ("host", host::text(record)?),
        ("key generation", elsewhere::keygen(record)?),
        ("compiler", format!("Built with Rust {}.\n", record.rust)),
    ];
    page::with_sections("docs/benchmarks.md", &sections)
}

fn research(record: &Record) -> Result<(&'static str, String)> {
    let others = ["qemu-m0", "qemu-m3", "qemu-rv32"];
    let sections = [
        ("Cortex-M4", tables::cortex_m4(record, REGISTRY.cases_of(Research))?),
        ("other cores", tables::on_boards(record, REGISTRY.cases_of(Research), &others)),
        ("schemes", schemes::sizes(Research)),
        ("C and assembly", elsewhere::on_cortex_m4(record, Research)?),
    ];
    page::with_sections("docs/research-benchmarks.md", &sections)
}

fn derived(record: &Record) -> Result<Vec<(&'static str, String)>> {
    let costs = Costs::measure(record)?;
    let suites = thesis::table(|case, board| record.values(case, "fast", board))?;
    Ok(vec![
        benchmarks(record)?,
        research(record)?,
        page::with_sections("README.md", &[("headline", comparison::headline(record)?)])?,
        page::with_sections("docs/choosing.md", &[("updates", costs.table())])?,
        page::with_sections("docs/thesis-tls.md", &[("suites", suites)])?,
        ("docs/plots/peers.svg", comparison::plot(record)?),
        ("docs/plots/updates.svg", costs.plot()),
    ])
}
