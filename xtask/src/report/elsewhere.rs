//! Figures of C and assembly. This repository builds no such code, so they were measured apart from it.

use anyhow::Result;
use pqmote_checks::Standing;
use pqmote_checks::bench::Record;
use pqmote_checks::text::{grouped, table};
use pqmote_schemes::REGISTRY;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OnCortexM4 {
    /// Ours, on whose inputs it ran.
    case: String,
    code: String,
    modelled_cycles: Option<u64>,
    instructions: Option<u64>,
    stack: Option<u64>,
    flash: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keygen {
    code: String,
    method: String,
    seconds: f64,
}

/// Those beside our cases of this standing.
pub fn on_cortex_m4(record: &Record, standing: Standing) -> Result<String> {
    let row = |it: OnCortexM4| {
        let ours = record.values(&it.case, "fast", "qemu-m4")?;
        let ratio = match (it.modelled_cycles, it.instructions) {
            (Some(cycles), _) => format!("{:.2}", ours.cycles()? as f64 / cycles as f64),
            (_, Some(count)) => format!("{:.2} in instructions", ours.count as f64 / count as f64),
            _ => String::new(),
        };
        let figures = [it.modelled_cycles, it.instructions, it.stack, it.flash];
        let figures = figures.map(|figure| figure.map(grouped).unwrap_or_default());
        Ok([&[it.case, it.code][..], &figures, &[ratio]].concat())
    };
    let all: Vec<OnCortexM4> = record.section("elsewhere-cortex-m4")?;
    let is_shown = |it: &OnCortexM4| REGISTRY.cases_of(standing).any(|case| case.name == it.case);
    let rows: Result<Vec<_>> = all.into_iter().filter(is_shown).map(row).collect();
    let titles =
        ["Case", "Code", "Modelled cycles", "Instructions", "Stack", "Flash", "Ours over its"];
    Ok(table(&titles, 2, rows?))
}

pub fn keygen(record: &Record) -> Result<String> {
    let all: Vec<Keygen> = record.section("elsewhere-keygen")?;
    let rows = all.into_iter().map(|it| vec![it.code, it.method, format!("{:.1}", it.seconds)]);
    Ok(table(&["LMS key generation, `15/8`", "Method", "Seconds"], 2, rows))
}
