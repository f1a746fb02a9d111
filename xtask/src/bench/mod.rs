//! `cargo xtask bench`: time, stack and flash of each case.

pub mod cases;
mod classical;
pub mod falcon;
mod lms;
mod lms_device;
pub mod measure;
pub mod mldsa;
pub mod mlkem;
pub mod multivariate;
pub mod ntru;
pub mod peers;
pub mod record;
pub mod rlwe;
pub mod suit;
pub mod thesis;
pub mod tls;
mod walnut;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::cases::Case;
use self::record::Record;
use crate::firmware::Probe;
use crate::report;
use crate::test::Skipped;

/// What one case takes on one board.
pub struct Figures {
    case: &'static Case,
    board: &'static Board,
    values: Values,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Values {
    /// Only for the core that the model describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modelled_cycles: Option<u64>,
    /// Of the board's [`unit`]. The record has emulated boards only.
    #[serde(rename = "instructions")]
    pub count: u64,
    /// In bytes.
    pub stack: u64,
    pub flash: u64,
}

impl Values {
    pub fn cycles(self) -> Result<u64> {
        self.modelled_cycles.context("no cycles were modelled")
    }
}

/// What a board's counter counts.
pub fn unit(board: &Board) -> &'static str {
    if board.is_emulated() { "instructions" } else { "cycles" }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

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
    let cases = cases::matching(options.case.as_deref().unwrap_or_default())?;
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
    walnut::print_ratios(&all.figures);
    tls::print_bytes(&all.figures)?;
    thesis::print_table(&all.figures)?;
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
    let all = measure::all(&cases::matching("")?, runs_on, false)?;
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
    let runs_on = |case: &Case, board: &Board| case.reported_on().contains(&board.name);
    let all = measure::all(&cases::matching("")?, runs_on, false)?;
    // This took long, so what was measured is kept even if a case failed.
    let written = report::write(&Record::new(&all)?);
    fail_on(all.problems()).and(written)
}

fn fail_on(problems: Vec<String>) -> Result<()> {
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

impl Figures {
    fn to_json(&self) -> serde_json::Value {
        let Values { modelled_cycles, count, stack, flash } = self.values;
        let mut row = json!({
            "case": self.case.name,
            "board": self.board.name,
            "profile": self.case.profile,
            unit(self.board): count,
            "stack": stack,
            "flash": flash,
        });
        if let Some(cycles) = modelled_cycles {
            row["modelled_cycles"] = cycles.into();
        }
        row
    }

    fn over_budget(&self) -> Vec<String> {
        let budgets = self.case.budgets.iter().filter(|budget| budget.board == self.board.name);
        let limits = budgets.map(|budget| budget.limits);
        let limits = limits.map(|[count, stack, flash]| Values {
            modelled_cycles: None,
            count,
            stack,
            flash,
        });
        limits.flat_map(|limits| self.above(limits, "the budget")).collect()
    }

    /// A complaint for each figure that is above its limit.
    fn above(&self, limits: Values, what: &str) -> Vec<String> {
        let Case { name, profile, .. } = self.case;
        let names = ["modelled cycles", unit(self.board), "stack", "flash"];
        let each =
            |it: Values| [it.modelled_cycles, Some(it.count), Some(it.stack), Some(it.flash)];
        (names.into_iter().zip(each(self.values)).zip(each(limits)))
            .filter_map(|((figure, value), limit)| Some(((figure, value?), limit?)))
            .filter(|((_, value), limit)| value > limit)
            .map(|((figure, value), limit)| {
                format!(
                    "{name} ({profile}) on {}: {figure} {value} is above {what} of {limit}",
                    self.board.name
                )
            })
            .collect()
    }
}
