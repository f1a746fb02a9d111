//! Modelled cycles of a run: QEMU's plugin traces it, and `pqmote-cycles` prices the trace.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};
use pqmote_boards::{Board, Runner};
use pqmote_cycles::{Block, Cost, Model};

use crate::project::{self, cargo, target_dir};
use crate::setup;
use crate::{Firmware, METER, Outcome, Sample, elf};

/// Two ticks of the coarsest counter, which also cover the call.
pub const COUNTER_SLACK: u64 = 125;

/// Whether the model describes the board's core.
pub fn is_modelled(board: &Board) -> bool {
    board.name == "qemu-m4"
}

/// The plugin, built for this machine's QEMU. `None` if it knows no interface of that release.
pub fn tracer(board: &Board) -> Result<Option<PathBuf>> {
    static BUILT: OnceLock<Result<Option<PathBuf>>> = OnceLock::new();
    let Runner::Qemu { program, .. } = board.runner else { return Ok(None) };
    let built = BUILT.get_or_init(|| {
        setup::qemu(program)?;
        let version = String::from_utf8(Command::new(program).arg("--version").output()?.stdout)?;
        let major = version.split([' ', '.']).find_map(|word| word.parse::<u32>().ok());
        let features = match major.filter(|_| cfg!(unix)) {
            Some(..9) => "",
            Some(9 | 10) => "interface-2",
            _ => {
                eprintln!("No cycles are modelled: that needs QEMU 10 or older, and Unix.");
                return Ok(None);
            }
        };
        let mut build = cargo("rustc --quiet --locked --package pqmote-tracer --features");
        let undefined = ["--", "-Clink-arg=-Wl,-undefined,dynamic_lookup"];
        project::run(
            build
                .arg(features)
                .args(cfg!(target_os = "macos").then_some(undefined).iter().flatten()),
        )?;
        let name = format!("libpqmote_tracer{}", env::consts::DLL_SUFFIX);
        Ok(Some(target_dir().join("debug").join(name)))
    });
    built.as_ref().cloned().map_err(|error| anyhow!("{error:#}"))
}

impl Firmware {
    pub fn model(&self) -> Result<Model<'_>> {
        Model::new(elf::loaded(&self.elf)?)
    }

    /// [`Self::run`], and on a modelled board the cycles that go with the sum of the counts.
    pub fn run_modelled(&self, samples: &[Sample]) -> Result<(Vec<Outcome>, Option<u64>)> {
        let tracer = if is_modelled(self.board) { tracer(self.board)? } else { None };
        let Some(tracer) = tracer else { return Ok((self.run(samples)?, None)) };
        let trace = tempfile::NamedTempFile::new()?;
        // QEMU takes two commas for one.
        let [tracer, out] =
            [&*tracer, trace.path()].map(|it| it.to_string_lossy().replace(',', ",,"));
        let mut plugin = format!("{tracer},out={out}");
        for meter in elf::functions_named(&self.elf, METER)? {
            plugin += &format!(",meter={}-{}", meter.start, meter.end);
        }

        let (mut model, mut calls) = (self.model()?, Vec::new());
        let outcomes = self.run_with(samples, &["-plugin", &plugin], &mut || {
            for line in fs::read_to_string(&trace)?.lines() {
                calls.push(price(&mut model, line)?);
            }
            Ok(())
        })?;
        let counted = outcomes.iter().map(|outcome| outcome.count).sum();
        Ok((outcomes, Some(cycles_of(counted, &calls)?)))
    }
}

fn price(model: &mut Model<'_>, line: &str) -> Result<Cost> {
    let numbers: Vec<u64> = line.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let mut total = Cost::default();
    for &[from, from_len, to, to_len, count] in numbers.as_chunks().0 {
        let block = |address, len| Block { address: address as u32, instructions: len as usize };
        let step = model.step(block(from, from_len), block(to, to_len))?;
        total.instructions += count * step.instructions;
        total.cycles += count * step.cycles;
    }
    Ok(total)
}

/// A program reports the sum of its measured calls, or the worst. The board's counter tells which,
/// and so also checks the trace.
fn cycles_of(counted: u64, calls: &[Cost]) -> Result<u64> {
    let (instructions, cycles): (Vec<_>, Vec<_>) =
        calls.iter().map(|it| (it.instructions, it.cycles)).unzip();
    let (sum, worst) = (instructions.iter().sum::<u64>(), instructions.iter().max());
    if sum.abs_diff(counted) <= COUNTER_SLACK * calls.len() as u64 {
        return Ok(cycles.iter().sum());
    }
    if worst.is_none_or(|worst| worst.abs_diff(counted) > COUNTER_SLACK) {
        bail!("the trace has {sum} instructions, and the board counted {counted}");
    }
    cycles.into_iter().max().context("nothing was traced")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trace_must_add_up_to_the_count() {
        let calls = [(1000, 1900), (5000, 6000)]
            .map(|(instructions, cycles)| Cost { instructions, cycles });
        assert_eq!([6040, 5040].map(|counted| cycles_of(counted, &calls).unwrap()), [7900, 6000]);
        assert!(cycles_of(5500, &calls).is_err() && cycles_of(5500, &[]).is_err());
    }
}
