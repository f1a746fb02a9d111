//! Measuring cases on boards.

use anyhow::{Context, Result, bail, ensure};
use pqmote_boards::{BOARDS, Board};
use rayon::prelude::*;

use super::{Case, Figures, Record, Samples, Values, unit};
use crate::text::grouped;
use pqmote_runner::{DoesNotFit, Firmware, Footprint, OptLevel, build_ahead, cycles};

/// What became of each case on each of its boards.
#[derive(Default)]
pub struct Measurements {
    pub figures: Vec<Figures>,
    pub too_large: Vec<(&'static Case, &'static Board)>,
    pub failures: Vec<String>,
}

fn print_row([case, board, profile, opt]: [&str; 4], rest: &str) {
    println!("{case:<30} {board:<12} {profile:<8} {opt:<4} {rest}");
}

fn columns([cycles, count, stack, flash]: [String; 4]) -> String {
    format!("{cycles:>15} {count:>13} {stack:>7} {flash:>7}")
}

/// Prints a row for each as it goes. One that fails does not stop the others.
pub fn all(
    cases: &[&'static Case],
    runs_on: impl Fn(&Case, &Board) -> bool + Sync,
    trigger: bool,
) -> Result<Measurements> {
    let boards: Vec<_> =
        BOARDS.iter().filter(|board| cases.iter().any(|case| runs_on(case, board))).collect();
    let count = boards.first().map_or("", |board| unit(board));
    let titles = columns(["modelled cycles", count, "stack", "flash"].map(String::from));
    print_row(["case", "board", "profile", "opt"], &titles);

    let levels = [OptLevel::Speed, OptLevel::Size, OptLevel::SpeedWithoutLto];
    for (board, opt) in boards.iter().flat_map(|board| levels.map(|opt| (board, opt))) {
        let built_so = cases.iter().filter(|case| runs_on(case, board) && case.opt == opt);
        let programs: Vec<_> = built_so.map(|case| case.program).collect();
        if !programs.is_empty() {
            build_ahead(board, &programs, opt);
        }
    }

    let record = Record::read()?;
    let on_its_boards = |&case: &&'static Case| -> Result<Vec<_>> {
        let boards: Vec<_> = boards.iter().filter(|board| runs_on(case, board)).collect();
        if boards.is_empty() {
            return Ok(Vec::new());
        }
        let samples = (case.inputs)().with_context(|| format!("no inputs for {}", case.name))?;
        let on = |&board| (case, board, one(case, board, &samples, &record, trigger));
        Ok(boards.into_iter().map(on).collect())
    };
    let mut all = Measurements::default();
    // A real board runs one program at a time.
    for batch in cases.chunks(if boards.iter().all(|board| board.is_emulated()) { 12 } else { 1 }) {
        let measured: Result<Vec<_>> = batch.par_iter().map(on_its_boards).collect();
        for (case, board, outcome) in measured?.into_iter().flatten() {
            let cells = all.add(case, board, outcome);
            print_row([case.name, board.name, case.profile, case.opt.name()], &cells);
        }
    }
    Ok(all)
}

impl Measurements {
    /// The failures, and a complaint for each figure that is over its budget.
    pub fn problems(&self) -> Vec<String> {
        let over = self.figures.iter().flat_map(Figures::over_budget);
        self.failures.iter().cloned().chain(over).collect()
    }

    pub fn lacks_cycles(&self) -> bool {
        self.figures
            .iter()
            .any(|it| cycles::is_modelled(it.board) && it.values.modelled_cycles.is_none())
    }

    /// Returns the rest of its row.
    fn add(
        &mut self,
        case: &'static Case,
        board: &'static Board,
        outcome: Result<Values>,
    ) -> String {
        let error = match outcome {
            Ok(values) => {
                self.figures.push(Figures { case, board, values });
                let [count, stack, flash] = [values.count, values.stack, values.flash].map(grouped);
                return columns([
                    values.modelled_cycles.map(grouped).unwrap_or_default(),
                    count,
                    stack,
                    flash,
                ]);
            }
            Err(error) => error,
        };
        // On the boards that it names, a case must run.
        match error.downcast_ref::<DoesNotFit>() {
            Some(why) if !case.boards.contains(&board.name) => {
                self.too_large.push((case, board));
                why.to_string()
            }
            _ => {
                self.failures.push(format!("{} on {}: {error:#}", case.name, board.name));
                format!("failed: {}", error.root_cause().to_string().lines().next().unwrap_or(""))
            }
        }
    }
}

/// An emulated board that runs the same code as a real one, in more RAM.
///
/// The recorded stack leaves out the harness, which for some cases holds 40 KB in place of flash.
/// So a run there shows first whether the real board has room.
pub fn stand_in_for(board: &Board) -> Option<&'static Board> {
    let stands_in = |other: &&Board| {
        other.is_emulated() && other.target == board.target && other.ram.len > board.ram.len
    };
    BOARDS.iter().find(stands_in).filter(|_| !board.is_emulated())
}

/// Fails unless the firmware's board has room for its statics and for `stack` bytes.
pub fn check_ram(firmware: &Firmware, stack: u64) -> Result<()> {
    /// For the board's own logger and meter, and for calls between the measured ones.
    const MARGIN: u64 = 1024;

    let needed = firmware.static_ram()? + stack + MARGIN;
    let why = format!("with its harness it needs {} bytes of RAM", grouped(needed));
    ensure!(needed <= firmware.board.ram.len.into(), DoesNotFit(why));
    Ok(())
}

fn one(
    case: &'static Case,
    board: &'static Board,
    inputs: &Samples,
    record: &Record,
    trigger: bool,
) -> Result<Values> {
    // A stack that runs over the statics takes the log with it, so what is known is not tried.
    if let Some(stack) = record.least_stack(case).filter(|stack| *stack > board.ram.len.into()) {
        bail!(DoesNotFit(format!("it needs {} bytes of RAM", grouped(stack))));
    }
    let firmware = Firmware { trigger, ..Firmware::build(board, case.program, case.opt)? };
    if let Some(stand_in) = stand_in_for(board) {
        let rehearsal = Firmware::build(stand_in, case.program, case.opt)?;
        check_ram(&firmware, rehearsal.whole_stack(&inputs.samples)?)?;
    }
    let (outcomes, cycles) = firmware.run_modelled(&inputs.samples)?;
    if let Some(why) = outcomes.iter().find_map(|outcome| outcome.refusal.as_ref()) {
        bail!("a valid input was refused: {why}");
    }
    let tampered = inputs.samples[0].tampered()?;
    ensure!(firmware.run(&[tampered])?[0].refusal.is_some(), "a tampered input was accepted");

    let footprint = Footprint::measure(board, case.program, case.opt)?;
    let total: u64 = outcomes.iter().map(|outcome| outcome.count).sum();
    let peak = outcomes.iter().map(|outcome| outcome.stack).max().unwrap_or_default();
    let mean = |total: u64| (total as f64 / inputs.weight).round() as u64;
    Ok(Values {
        modelled_cycles: cycles.map(mean),
        count: mean(total),
        stack: peak + footprint.static_ram,
        flash: footprint.flash,
    })
}
