//! Checks that the compiled code does the same for different secrets, on every emulated board and
//! at both optimisation levels. For each row of [`ROWS`], under QEMU:
//!
//! - every sample runs the same instructions in the same order;
//! - none of them divides or, on Cortex-M0 and M3, makes a 64-bit product;
//! - the first and the last sample load from and store to the same addresses.
//!
//! A program that leaks in each of these ways must be caught, or the check fails.

mod instruction;
mod mldsa;
mod mlkem;
mod research;
mod rlwe;
mod trace;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use self::trace::Trace;
use super::emulated;
use crate::bench::grouped;
use crate::firmware::{Firmware, OptLevel, Sample};

/// One operation that works on secrets.
pub struct Row {
    /// A program made with `program!`.
    pub program: &'static str,
    /// Two or more samples that it accepts, with fields of the same lengths. The last should differ
    /// from the first in every secret.
    pub samples: fn() -> Result<Vec<Sample>>,
    /// Parts of the names of functions that see only public data and may branch on it. They are left
    /// out of the comparisons, with all that they call. They must not be inlined.
    pub public: &'static [&'static str],
    /// Functions whose addresses are not compared, because logging them would take minutes.
    pub unwatched: &'static [&'static str],
    /// Whether the scheme's docs say that it needs a long multiply of fixed time.
    pub needs_long_multiply: bool,
    /// Whether the scheme's docs say that its addresses depend on secrets.
    pub has_secret_addresses: bool,
    /// Whether to check it on a board at a level. A long operation leaves some out.
    pub runs_on: fn(&str, OptLevel) -> bool,
}

impl Row {
    /// The Keccak kernels are unwatched, because they have a row of their own.
    pub const fn new(program: &'static str, samples: fn() -> Result<Vec<Sample>>) -> Self {
        Self {
            program,
            samples,
            public: &[],
            unwatched: &["keccak_f1600"],
            needs_long_multiply: false,
            has_secret_addresses: false,
            runs_on: |_, _| true,
        }
    }
}

const ROWS: &[&[Row]] = &[mldsa::ROWS, mlkem::ROWS, rlwe::ROWS, research::ROWS];

/// One level on each board, which is what CI has time for.
pub fn check() -> Result<()> {
    check_at(OptLevel::Size, OptLevel::Speed)
}

pub fn check_other_levels() -> Result<()> {
    check_at(OptLevel::Speed, OptLevel::Size)
}

fn check_at(on_m0: OptLevel, elsewhere: OptLevel) -> Result<()> {
    for board in emulated() {
        sees_every_leak(&Firmware::build(board, "leaky", OptLevel::Size)?)?;
        let opt = if board.name == "qemu-m0" { on_m0 } else { elsewhere };
        let rows = ROWS.iter().copied().flatten().filter(|row| (row.runs_on)(board.name, opt));
        rows.collect::<Vec<_>>().par_iter().try_for_each(|row| {
            let name = format!("{}, opt-level {}: {}", board.name, opt.name(), row.program);
            let firmware = Firmware::build(board, row.program, opt)?;
            let summary = check_row(row, &firmware, &(row.samples)()?).context(name.clone())?;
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
    let may_multiply = row.needs_long_multiply || !has_no_fixed_time_long_multiply(firmware);
    reference.check_instructions(may_multiply)?;
    for (number, sample) in samples.iter().enumerate().skip(1) {
        let trace = Trace::record(firmware, sample, row.public)?;
        reference.check_same_path(&trace).with_context(|| format!("sample {number}"))?;
    }
    let count = grouped(reference.instruction_count());
    let path = format!("{} samples take one path of {count} instructions", samples.len());
    if row.has_secret_addresses {
        return Ok(path);
    }
    let accesses = reference.check_same_addresses(firmware, [first, last], row.unwatched)?;
    Ok(format!("{path}; {} pointers agree", grouped(accesses)))
}

fn has_no_fixed_time_long_multiply(firmware: &Firmware) -> bool {
    ["thumbv6m-", "thumbv7m-"].iter().any(|core| firmware.board.target.starts_with(core))
}

fn sees_every_leak(leaky: &Firmware) -> Result<()> {
    let mut leaks =
        vec![("branch", "a branch"), ("address", "an address"), ("division", "a division")];
    if has_no_fixed_time_long_multiply(leaky) {
        leaks.push(("multiply", "a long multiply"));
    }
    for (how, complaint) in leaks {
        let samples = [1, 200].map(|secret| vec![how.into(), vec![secret]]);
        let outcome = check_row(&Row::new("leaky", || Ok(Vec::new())), leaky, &samples);
        ensure!(
            outcome.as_ref().is_err_and(|error| format!("{error:#}").contains(complaint)),
            "{}: the check should have found {complaint}, but gave {outcome:?}",
            leaky.board.name
        );
    }
    Ok(())
}
