//! The record as Markdown tables.

use anyhow::Result;

use pqmote_checks::bench::Case;
use pqmote_checks::bench::Record;
use pqmote_checks::text::{grouped, table};
use pqmote_schemes::REGISTRY;

const MODELLED: &str = "qemu-m4";

fn start(case: &Case) -> Vec<String> {
    [case.name, case.profile, case.opt.name()].map(String::from).into()
}

/// What CI does not measure is in italics.
fn marked(text: String, case: &Case, board: &str) -> String {
    if case.boards.contains(&board) { text } else { format!("*{text}*") }
}

pub fn cortex_m4<'a>(record: &Record, cases: impl Iterator<Item = &'a Case>) -> Result<String> {
    let row = |case: &Case| {
        let values = record.values(case.name, case.profile, MODELLED)?;
        let figures = [values.cycles()?, values.count, values.stack, values.flash];
        Ok([start(case), figures.map(|it| marked(grouped(it), case, MODELLED)).into()].concat())
    };
    let titles =
        ["Case", "Profile", "`opt-level`", "Modelled cycles", "Instructions", "Stack", "Flash"];
    Ok(table(&titles, 3, cases.map(row).collect::<Result<Vec<_>>>()?))
}

/// A cell is instructions, stack and flash.
pub fn on_boards<'a>(
    record: &Record,
    cases: impl Iterator<Item = &'a Case>,
    boards: &[&str],
) -> String {
    let cell = |case: &Case, board| match record.cell(case.name, case.profile, board) {
        Some(Some(it)) => {
            marked([it.count, it.stack, it.flash].map(grouped).join(" / "), case, board)
        }
        Some(None) => marked("does not fit".into(), case, board),
        None => String::new(),
    };
    let row = |case| {
        start(case).into_iter().chain(boards.iter().map(|board| cell(case, board))).collect()
    };
    let is_on_one = |case: &&Case| boards.iter().any(|it| REGISTRY.reported_on(case).contains(it));
    table(
        &[&["Case", "Profile", "`opt-level`"], boards].concat(),
        3,
        cases.filter(is_on_one).map(row),
    )
}
