//! The functions in which a benchmark case spends its time.

mod log;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};

use anyhow::{Result, ensure};
use rustc_demangle::demangle;

use self::log::Block;
use crate::text::grouped;
use crate::{Registry, boards};
use pqmote_runner::cycles::{COUNTER_SLACK, is_modelled};
use pqmote_runner::{Firmware, Sample, function_starts};

/// What a function took in all samples, without the functions that it called.
#[derive(Default)]
struct Cost {
    cycles: u64,
    instructions: u64,
    calls: u64,
}

pub struct Profile {
    /// The busiest first.
    blocks: Vec<Block>,
    function_starts: Vec<u32>,
    samples: u64,
}

impl Profile {
    pub fn record(firmware: &Firmware, samples: &[Sample]) -> Result<Self> {
        let mut merged = BTreeMap::new();
        let mut model = is_modelled(firmware.board).then(|| firmware.model()).transpose()?;
        for sample in samples {
            let file = firmware.trace_to_file(sample, &["-d", "in_asm,exec,nochain"])?;
            for block in log::blocks_of_operation(BufReader::new(file), model.as_mut())? {
                let (place, runs, cycles) =
                    ((block.pc, block.code.len()), block.runs, block.cycles);
                let sum = merged.entry(place).or_insert(Block { runs: 0, cycles: 0, ..block });
                (sum.runs, sum.cycles) = (sum.runs + runs, sum.cycles + cycles);
            }
        }
        let mut blocks: Vec<_> = merged.into_values().collect();
        blocks.sort_by_key(|block| Reverse((block.cycles, block.instructions())));
        let function_starts = function_starts(&firmware.elf)?;
        Ok(Self { blocks, function_starts, samples: samples.len() as u64 })
    }

    fn total(&self) -> u64 {
        self.blocks.iter().map(Block::instructions).sum()
    }

    /// 0 on a core that has no model.
    fn cycles(&self) -> u64 {
        self.blocks.iter().map(|block| block.cycles).sum()
    }

    /// By mangled name, which tells instances of a generic function apart. The busiest first.
    fn functions(&self) -> Vec<(&str, Cost)> {
        let mut costs = BTreeMap::<_, Cost>::new();
        for block in &self.blocks {
            let cost = costs.entry(&block.function[..]).or_default();
            cost.cycles += block.cycles;
            cost.instructions += block.instructions();
            if self.function_starts.contains(&block.pc) {
                cost.calls += block.runs;
            }
        }
        let mut costs = Vec::from_iter(costs);
        costs.sort_by_key(|(_, cost)| Reverse((cost.cycles, cost.instructions)));
        costs
    }

    fn mean(&self, sum: u64) -> String {
        grouped((sum + self.samples / 2) / self.samples)
    }

    /// Shares and each call's cost are in modelled cycles where the core has them.
    pub fn write_functions(&self, out: &mut impl Write) -> io::Result<()> {
        let has_cycles = self.cycles() > 0;
        let lead = |text: &str| if has_cycles { format!("{text:>15} ") } else { String::new() };
        let time = |cycles, instructions| if has_cycles { cycles } else { instructions };
        writeln!(
            out,
            "{}instructions  share    calls       each  function",
            lead("modelled cycles")
        )?;
        for (function, Cost { cycles, instructions, calls }) in self.functions() {
            writeln!(
                out,
                "{}{:>12} {:>5.1}% {:>8} {:>10}  {:#}",
                lead(&self.mean(cycles)),
                self.mean(instructions),
                100.0 * time(cycles, instructions) as f64
                    / time(self.cycles(), self.total()) as f64,
                self.mean(calls),
                time(cycles, instructions).checked_div(calls).map(grouped).unwrap_or_default(),
                demangle(if function.is_empty() { "(no symbol)" } else { function })
            )?;
        }
        writeln!(out, "{}{:>12} in all", lead(&self.mean(self.cycles())), self.mean(self.total()))
    }

    pub fn write_blocks(&self, out: &mut impl Write, count: usize) -> io::Result<()> {
        for block in self.blocks.iter().take(count) {
            let cycles = (block.cycles > 0).then(|| self.mean(block.cycles) + " modelled cycles, ");
            writeln!(
                out,
                "\n{}{} instructions, in {} runs of {}: {:#}\n{}",
                cycles.unwrap_or_default(),
                self.mean(block.instructions()),
                self.mean(block.runs),
                block.code.len(),
                demangle(&block.function),
                block.code.join("\n")
            )?;
        }
        Ok(())
    }
}

/// The profile adds up to what the board's own counter reads, and finds a known number of calls.
pub fn agrees_with_the_counter(registry: Registry) -> Result<()> {
    /// 16 KiB and their padding, in blocks of 136 bytes.
    const PERMUTATIONS: u64 = 16 * 1024 / 136 + 1;

    let case = registry.case("sha3-256-16k")?;
    let samples = &(case.inputs)()?.samples[..1];
    for board in boards::all_of(case.boards) {
        let firmware = Firmware::build(board, case.program, case.opt)?;
        let profile = Profile::record(&firmware, samples)?;
        let (outcomes, cycles) = firmware.run_modelled(samples)?;
        let (traced, counted) = (profile.total(), outcomes[0].count);
        // One comes from QEMU's log, and the other from its plugin.
        ensure!(
            cycles.is_none_or(|it| it == profile.cycles()),
            "the profile has {} cycles, not {cycles:?}",
            profile.cycles()
        );
        println!("{}: {traced} instructions traced, {counted} counted", board.name);
        ensure!(traced.abs_diff(counted) <= COUNTER_SLACK, "the profile and the counter disagree");
        let (busiest, cost) = &profile.functions()[0];
        ensure!(
            busiest.contains("keccak_f1600") && cost.calls == PERMUTATIONS,
            "the busiest function is {busiest}, with {} calls",
            cost.calls
        );
    }
    Ok(())
}
