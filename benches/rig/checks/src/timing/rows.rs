//! Checks that the compiled code does the same for different secrets. For each [`Row`],
//! under QEMU:
//!
//! - every sample runs the same instructions in the same order;
//! - none of them divides or, on Cortex-M0 and M3, makes a 64-bit product;
//! - the first and the last sample load from and store to the same addresses.

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::decode::Slow;
use super::inputs::{How, Leak};
use super::listing::Listing;
use super::trace::Trace;
use super::{LEAKY, Levels, forbidden, gather};
use crate::Registry;
use crate::bench::TUNED;
use crate::boards::with_m33;
use crate::text::grouped;
use pqmote_runner::{Firmware, OptLevel, Program, Sample};

/// One operation that works on secrets.
#[derive(Clone, Copy)]
pub struct Row {
    /// One that calls `harness::run`.
    pub program: Program,
    /// Which operation, if the program has several.
    pub part: Option<&'static str>,
    /// Whether it is built as the steps with known answers build it, and not at the board's own level.
    pub is_shared_build: bool,
    /// Two or more samples that it accepts, with fields of the same lengths. The last should differ
    /// from the first in every secret.
    pub samples: fn() -> Result<Vec<Sample>>,
    /// Parts of the names of functions that see only public data and may branch on it. They are left
    /// out of the comparisons, with all that they call. They must not be inlined.
    pub public: &'static [&'static str],
    /// Functions whose addresses are not compared, because logging them would take minutes.
    pub unwatched: &'static [&'static str],
    pub compares_addresses: bool,
    /// Whether to check it on a board at a level. A long operation leaves some out.
    pub runs_on: fn(&str, OptLevel) -> bool,
    /// Whether it meets a DSP kernel. Cortex-M33 runs only such rows.
    pub has_dsp_kernel: bool,
}

impl Row {
    /// The Keccak kernels are unwatched, because they have a row of their own.
    pub const fn new(program: Program, samples: fn() -> Result<Vec<Sample>>) -> Self {
        Self {
            program,
            part: None,
            is_shared_build: false,
            samples,
            public: &[],
            unwatched: &["keccak_f1600"],
            compares_addresses: true,
            runs_on: |_, _| true,
            has_dsp_kernel: false,
        }
    }

    pub const fn with_dsp_kernel(self) -> Self {
        Self { has_dsp_kernel: true, ..self }
    }

    fn is_run(&self, board: &str, opt: OptLevel) -> bool {
        match board {
            "qemu-m33" => self.has_dsp_kernel && (self.runs_on)("qemu-m4", opt),
            _ => (self.runs_on)(board, opt),
        }
    }

    pub const fn of(self, part: &'static str) -> Self {
        Self { part: Some(part), ..self }
    }

    pub const fn on_shared_build(self) -> Self {
        Self { is_shared_build: true, ..self }
    }

    /// The cheapest check, for code whose addresses another row compares.
    pub const fn path_only(self) -> Self {
        Self { compares_addresses: false, ..self.on_shared_build() }
    }

    /// For a research scheme whose docs say that its addresses depend on secrets. It is traced as
    /// the benchmarks build it.
    pub const fn branches_only(self) -> Self {
        let runs_on = |board: &str, opt| TUNED.contains(&board) && opt == OptLevel::Speed;
        Self { compares_addresses: false, runs_on, ..self }
    }
}

pub fn check(registry: Registry, levels: Levels) -> Result<()> {
    for board in with_m33() {
        sees_every_leak(&Firmware::build(board, LEAKY, OptLevel::Size)?)?;
        let level =
            |row: &Row| if row.is_shared_build { levels.shared() } else { levels.of(board) };
        let mut rows = gather(registry, |timing| timing.rows);
        rows.retain(|row| row.is_run(board.name, level(row)));
        rows.par_iter().try_for_each(|row| {
            let (opt, program) = (level(row), row.program);
            let part = row.part.map(|part| format!(" ({part})")).unwrap_or_default();
            let name = format!("{}, opt-level {}: {}{part}", board.name, opt.name(), program.name);
            let firmware = Firmware::build(board, program, opt)?;
            let summary = (row.samples)()
                .and_then(|samples| check_row(row, &firmware, &samples))
                .context(name.clone())?;
            println!("{name}: {summary}");
            anyhow::Ok(())
        })?;
    }
    Ok(())
}

fn check_row(row: &Row, firmware: &Firmware, samples: &[Sample]) -> Result<String> {
    let [first, .., last] = samples else { bail!("a row needs two samples") };
    ensure!(first != last, "the first and the last sample are the same");

    let reference = Trace::record(firmware, first, row.public)?;
    reference.check_listing(&Listing::read(&firmware.elf)?)?;
    reference.check_instructions(forbidden(firmware.board))?;
    for (number, sample) in samples.iter().enumerate().skip(1) {
        let trace = Trace::record(firmware, sample, row.public)?;
        reference.check_same_path(&trace).with_context(|| format!("sample {number}"))?;
    }
    let count = grouped(reference.instruction_count());
    let path = format!("{} samples take one path of {count} instructions", samples.len());
    if !row.compares_addresses {
        return Ok(path);
    }
    let accesses = reference.check_same_addresses(firmware, [first, last], row.unwatched)?;
    Ok(format!("{path}; {} pointers agree", grouped(accesses)))
}

fn sees_every_leak(leaky: &Firmware) -> Result<()> {
    let mut leaks = vec![
        (How::Branch, "a branch"),
        (How::Address, "an address"),
        (How::Division, "a division"),
    ];
    if forbidden(leaky.board).contains(&Slow::LongMultiply) {
        leaks.push((How::Multiply, "a long multiply"));
    }
    for (how, complaint) in leaks {
        let samples = [1, 200].map(|secret| Sample::of(Leak { how, secret }));
        let outcome = check_row(&Row::new(LEAKY, || Ok(Vec::new())), leaky, &samples);
        ensure!(
            outcome.as_ref().is_err_and(|error| format!("{error:#}").contains(complaint)),
            "{}: the check should have found {complaint}, but gave {outcome:?}",
            leaky.board.name
        );
    }
    Ok(())
}
