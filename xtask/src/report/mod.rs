//! `cargo xtask report`: the docs' tables and plots, or the schemes that suit a device.

mod comparison;
pub mod page;
mod plot;
mod rank;
mod schemes;
mod update;

use std::fs;

use anyhow::{Context, Result, ensure};

use self::update::Costs;
use crate::bench::record::{self, Record};
use crate::bench::{self, cases, peers};
use crate::project::root;

#[derive(clap::Args)]
pub struct Options {
    /// Measure nothing, and write the docs from the recorded figures
    #[arg(long, conflicts_with = "Device")]
    recorded: bool,
    #[command(flatten, next_help_heading = "To rank the schemes instead")]
    device: Option<rank::Device>,
}

pub fn command(options: &Options) -> Result<()> {
    match &options.device {
        Some(device) => rank::print(device, &Record::read()?),
        None if options.recorded => write(&Record::read()?),
        None => bench::record_everything(),
    }
}

pub fn write(record: &Record) -> Result<()> {
    let save = |(path, text): (&str, String)| {
        fs::write(root().join(path), text).with_context(|| format!("cannot write {path}"))
    };
    // The measurements took long, so they are saved before anything else can fail.
    save(tables(record)?)?;
    derived(record)?.into_iter().try_for_each(save)
}

/// The docs are what the record gives, and a ranking can be made from it.
pub fn check() -> Result<()> {
    let record = Record::read()?;
    for (path, text) in [tables(&record)?].into_iter().chain(derived(&record)?) {
        ensure!(page::read(path)? == text, "{path} is stale: run `cargo xtask report --recorded`");
    }
    rank::print(&rank::EXAMPLE, &record)
}

fn tables(record: &Record) -> Result<(&'static str, String)> {
    let ours = record.table(cases::all().filter(|case| !peers::is_peer(case)));
    let sections = [
        ("cases", format!("{ours}\n{}", record.compiler_line())),
        ("peers", format!("{}\n{}", record.table(peers::CASES.iter()), comparison::versions()?)),
        ("schemes", schemes::table()),
    ];
    page::with_sections(record::PAGE, &sections)
}

fn derived(record: &Record) -> Result<Vec<(&'static str, String)>> {
    let costs = Costs::measure(record)?;
    let suites = bench::thesis::table(|case, board| record.figures(case, "fast", board))?;
    Ok(vec![
        page::with_sections("README.md", &[("headline", comparison::headline(record)?)])?,
        page::with_sections("docs/choosing.md", &[("updates", costs.table())])?,
        page::with_sections("docs/thesis-tls.md", &[("suites", suites)])?,
        ("docs/plots/peers.svg", comparison::plot(record)?),
        ("docs/plots/updates.svg", costs.plot()),
    ])
}
