//! `cargo xtask profile`: the functions in which a benchmark case spends its time.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;
use pqmote_checks::bench::Case;
use pqmote_checks::profile::Profile;
use pqmote_runner::Firmware;
use pqmote_schemes::REGISTRY;

#[derive(clap::Args)]
pub struct Options {
    /// A case, as `bench` names it
    case: String,
    /// Use this emulated board, instead of qemu-m4 or else the case's first
    #[arg(long, value_parser = crate::board())]
    board: Option<&'static Board>,
    /// Use this profile of the case, instead of its first
    #[arg(long)]
    profile: Option<String>,
    /// Take the mean over at most this many of the case's inputs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
    /// Also disassemble this many of the busiest straight runs of code
    #[arg(long, value_name = "N", default_value_t = 0)]
    blocks: usize,
}

pub fn command(options: &Options) -> Result<()> {
    let case = find(&options.case, options.profile.as_deref())?;
    let usual = case.boards.first().filter(|_| !case.boards.contains(&"qemu-m4"));
    let usual = usual.unwrap_or(&"qemu-m4");
    let board = options.board.or(Board::named(usual)).context("the case has no board")?;
    ensure!(board.is_emulated(), "{} is a real board, and profiles come from QEMU", board.name);

    let mut samples = (case.inputs)()?.samples;
    samples.truncate(options.samples.into());
    let profile = Profile::record(&Firmware::build(board, case.program, case.opt)?, &samples)?;
    let title = format!(
        "{} ({}) on {} at opt-level {}, the mean over {} of its inputs",
        case.name,
        case.profile,
        board.name,
        case.opt.name(),
        samples.len()
    );
    let out = &mut io::stdout();
    let printed = writeln!(out, "{title}\n")
        .and_then(|()| profile.write_functions(out))
        .and_then(|()| profile.write_blocks(out, options.blocks));
    match printed {
        // The reader wanted only the top lines.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        printed => Ok(printed?),
    }
}

fn find(name: &str, profile: Option<&str>) -> Result<&'static Case> {
    REGISTRY.case(name)?;
    let named: Vec<_> = REGISTRY.cases().filter(|case| case.name == name).collect();
    let chosen = named.iter().find(|case| profile.is_none_or(|profile| profile == case.profile));
    chosen.copied().with_context(|| {
        let profiles: Vec<_> = named.iter().map(|case| case.profile).collect();
        format!("{name} has no such profile, only {}", profiles.join(", "))
    })
}
