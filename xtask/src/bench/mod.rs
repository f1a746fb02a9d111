//! `cargo xtask bench`: time, stack and flash of each case.

pub mod cases;
pub mod falcon;
mod lms;
pub mod mldsa;
pub mod mlkem;
mod record;
pub mod rlwe;
mod walnut;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pqmote_boards::{BOARDS, Board};
use rayon::prelude::*;
use serde_json::json;

use self::cases::{Case, Samples};
use crate::firmware::{Firmware, Footprint, OptLevel, build_ahead};

/// What one case takes on one board.
struct Figures {
    case: &'static Case,
    board: &'static Board,
    /// Instructions or cycles, then bytes of stack, then bytes of flash.
    values: [u64; 3],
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

pub fn command(
    board: Option<&'static Board>,
    filter: &str,
    json: Option<&Path>,
    record: bool,
) -> Result<()> {
    let all = measure_all(board, filter)?;
    walnut::print_ratios(&all);
    if let Some(path) = json {
        let rows: Vec<_> = all.iter().map(Figures::to_json).collect();
        fs::write(path, serde_json::to_string_pretty(&rows)? + "\n")
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    fail_on(all.iter().flat_map(Figures::over_budget).collect())?;
    if record {
        record::write(&all)?;
    }
    Ok(())
}

/// Fails if a figure is over its budget, or worse than its record.
pub fn check() -> Result<()> {
    let all = measure_all(None, "")?;
    fail_on(all.iter().flat_map(Figures::over_budget).chain(record::regressions(&all)?).collect())
}

fn fail_on(problems: Vec<String>) -> Result<()> {
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

fn measure_all(only: Option<&'static Board>, filter: &str) -> Result<Vec<Figures>> {
    if !cases::all().any(|case| case.name.contains(filter)) {
        let mut names: Vec<_> = cases::all().map(|case| case.name).collect();
        names.dedup();
        bail!("no case has `{filter}` in its name; there are {}", names.join(", "));
    }
    let line = |[case, board, profile, opt, count, stack, flash]: [String; 7]| {
        println!("{case:<30} {board:<12} {profile:<8} {opt:<4} {count:>13} {stack:>7} {flash:>7}");
    };
    line(
        ["case", "board", "profile", "opt", only.map_or("instructions", unit), "stack", "flash"]
            .map(String::from),
    );

    let cases: Vec<_> = cases::all().filter(|case| case.name.contains(filter)).collect();
    let runs_on = |case: &Case, board: &Board| {
        only.map_or(case.boards.contains(&board.name), |only| only.name == board.name)
    };
    for (board, opt) in BOARDS.iter().flat_map(|b| [(b, OptLevel::Speed), (b, OptLevel::Size)]) {
        let built_so = cases.iter().filter(|case| runs_on(case, board) && case.opt == opt);
        let programs: Vec<_> = built_so.map(|case| case.program).collect();
        if !programs.is_empty() {
            build_ahead(board, &programs, opt)?;
        }
    }

    let on_its_boards = |&case: &&'static Case| {
        let samples = (case.inputs)()?;
        let on = |board: &'static Board| {
            measure(case, board, &samples)
                .with_context(|| format!("{} on {}", case.name, board.name))
        };
        BOARDS.iter().filter(|board| runs_on(case, board)).map(on).collect()
    };
    let mut all = Vec::new();
    // A real board runs one program at a time.
    for batch in cases.chunks(if only.is_none_or(Board::is_emulated) { 6 } else { 1 }) {
        let measured: Result<Vec<Vec<_>>> = batch.par_iter().map(on_its_boards).collect();
        for figures in measured?.into_iter().flatten() {
            line(figures.cells());
            all.push(figures);
        }
    }
    Ok(all)
}

fn measure(case: &'static Case, board: &'static Board, inputs: &Samples) -> Result<Figures> {
    let firmware = Firmware::build(board, case.program, case.opt)?;
    let outcomes = firmware.run(&inputs.samples)?;
    if let Some(why) = outcomes.iter().find_map(|outcome| outcome.refusal.as_ref()) {
        bail!("a valid input was refused: {why}");
    }
    let mut tampered = inputs.samples[0].clone();
    tampered[1][0] ^= 1;
    ensure!(firmware.run(&[tampered])?[0].refusal.is_some(), "a tampered input was accepted");

    let footprint = Footprint::measure(board, case.program, case.opt)?;
    let total: u64 = outcomes.iter().map(|outcome| outcome.count).sum();
    let peak = outcomes.iter().map(|outcome| outcome.stack).max().unwrap_or_default();
    let count = (total as f64 / inputs.weight).round() as u64;
    Ok(Figures { case, board, values: [count, peak + footprint.static_ram, footprint.flash] })
}

impl Figures {
    fn cells(&self) -> [String; 7] {
        let (case, [count, stack, flash]) = (self.case, self.values.map(grouped));
        [
            case.name.into(),
            self.board.name.into(),
            case.profile.into(),
            case.opt.name().into(),
            count,
            stack,
            flash,
        ]
    }

    fn to_json(&self) -> serde_json::Value {
        let [count, stack, flash] = self.values;
        json!({
            "case": self.case.name,
            "board": self.board.name,
            "profile": self.case.profile,
            unit(self.board): count,
            "stack": stack,
            "flash": flash,
        })
    }

    fn over_budget(&self) -> Vec<String> {
        let budgets = self.case.budgets.iter().filter(|budget| budget.board == self.board.name);
        budgets.flat_map(|budget| self.above(budget.limits, "the budget")).collect()
    }

    /// A complaint for each figure that is above its limit.
    fn above(&self, limits: [u64; 3], what: &str) -> Vec<String> {
        let Case { name, profile, .. } = self.case;
        ([unit(self.board), "stack", "flash"].into_iter().zip(self.values).zip(limits))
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
