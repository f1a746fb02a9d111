//! `cargo xtask bench`: time, stack and flash of each case.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;
use pqmote_checks::Skipped;
use pqmote_checks::bench::{Case, Figures, Record, measure};
use pqmote_runner::Probe;
use pqmote_schemes::REGISTRY;

use crate::report;

#[derive(clap::Args)]
pub struct Options {
    /// Run every case on this board, instead of each on its emulated ones
    #[arg(long, value_parser = crate::board())]
    board: Option<&'static Board>,
    /// Run only the cases whose name contains this
    #[arg(long, value_name = "SUBSTRING")]
    case: Option<String>,
    /// Also write the figures as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Hold a pin high during each measurement, for a scope or a power meter
    #[arg(long, requires = "board")]
    trigger: bool,
    /// Put the figures in the docs, which `test` holds them to
    #[arg(long)]
    record: bool,
}

pub fn command(options: &Options) -> Result<()> {
    let cases = REGISTRY.cases_matching(options.case.as_deref().unwrap_or_default())?;
    if let Some(board) = options.board.filter(|board| !board.is_emulated()) {
        ensure!(!options.record, "the docs record emulated boards: use --json for {}", board.name);
        Probe::new(board)?.check_connection()?;
    }
    let runs_on = |case: &Case, board: &Board| match options.board {
        Some(only) => only.name == board.name,
        None if case.boards.is_empty() => options.case.is_some() && board.name == "qemu-m4",
        None => case.boards.contains(&board.name),
    };
    let all = measure::all(&cases, runs_on, options.trigger)?;
    REGISTRY.schemes().try_for_each(|scheme| (scheme.remarks)(&all.figures))?;
    if let Some(path) = &options.json {
        let rows: Vec<_> = all.figures.iter().map(Figures::to_json).collect();
        fs::write(path, serde_json::to_string_pretty(&rows)? + "\n")
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    fail_on(all.problems())?;
    if options.record {
        report::write(&Record::read()?.updated(&all)?)?;
    }
    Ok(())
}

/// Fails if a figure is over its budget, or worse than its record.
pub fn check() -> Result<()> {
    let runs_on = |case: &Case, board: &Board| case.boards.contains(&board.name);
    let all = measure::all(&REGISTRY.cases_matching("")?, runs_on, false)?;
    let regressions = Record::read()?.regressions(&all.figures)?;
    fail_on([all.problems(), regressions.clone().unwrap_or_default()].concat())?;
    ensure!(
        regressions.is_some(),
        Skipped("the record is from another Rust, so only the budgets were checked")
    );
    ensure!(
        !all.lacks_cycles(),
        Skipped("this QEMU gave no modelled cycles; the rest was checked")
    );
    Ok(())
}

/// Measures every case on the boards that the docs show for it, and writes the docs.
pub fn record_everything() -> Result<()> {
    let runs_on = |case: &Case, board: &Board| REGISTRY.reported_on(case).contains(&board.name);
    let all = measure::all(&REGISTRY.cases_matching("")?, runs_on, false)?;
    // This took long, so what was measured is kept even if a case failed.
    let written = report::write(&Record::read()?.replaced(&all)?);
    fail_on(all.problems()).and(written)
}

fn fail_on(problems: Vec<String>) -> Result<()> {
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}
