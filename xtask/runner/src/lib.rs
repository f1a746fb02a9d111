//! Sets up this machine, builds the rig's programs, runs them on a board, and reads what they log.

mod boot;
mod build;
pub mod cycles;
mod elf;
mod input;
pub mod live;
pub mod package;
mod probe;
mod program;
pub mod project;
mod scratch;
pub mod setup;
mod trace;

use anyhow::{Context, Result, bail, ensure};
pub use build::{Firmware, Footprint, OptLevel, build_ahead, link_with_cfg};
pub use elf::{entry_and_stack, flash_image, function_starts, panics, programmed};
pub use input::Sample;
pub use probe::Probe;
pub use program::{Code, Program};
pub use scratch::Scratch;
pub use trace::METER;

/// Why a board is too small for a program.
#[derive(Debug)]
pub struct DoesNotFit(pub String);

impl DoesNotFit {
    fn stack() -> Self {
        Self("the stack overflowed".into())
    }
}

impl std::fmt::Display for DoesNotFit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "does not fit: {}", self.0)
    }
}

/// What a program logged about one sample.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// Why it refused the sample, if it did.
    pub refusal: Option<String>,
    /// Instructions under QEMU, cycles on a real board.
    pub count: u64,
    pub stack: u64,
}

impl Firmware {
    /// Runs the program on all the samples in one boot, and returns its log.
    pub fn log(&self, samples: &[Sample]) -> Result<Vec<String>> {
        boot::run(self, &input::encode(samples))
    }

    /// Runs the program on every sample, in as many boots as the input region requires.
    pub fn run(&self, samples: &[Sample]) -> Result<Vec<Outcome>> {
        self.run_with(samples, &[], &mut || Ok(()))
    }

    /// The same, with more options for QEMU.
    fn run_with(
        &self,
        samples: &[Sample],
        options: &[&str],
        after_each_boot: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Vec<Outcome>> {
        let options = [&boot::COUNTING, options].concat();
        let mut outcomes = Vec::new();
        for batch in input::batches(samples, self.board)? {
            for line in boot::run_with(self, &input::encode(batch), &options)? {
                outcomes
                    .push(outcome(&line).with_context(|| format!("unexpected log line: {line}"))?);
            }
            after_each_boot()?;
        }
        ensure!(
            outcomes.len() == samples.len(),
            "{} results for {} samples",
            outcomes.len(),
            samples.len()
        );
        Ok(outcomes)
    }
}

fn outcome(line: &str) -> Result<Outcome> {
    let (count, stack, refusal) = match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        ["accepted", count, stack] => (count, stack, None),
        ["refused", count, stack, why] => (count, stack, Some(why.into())),
        _ => bail!("it is no verdict"),
    };
    Ok(Outcome { refusal, count: count.parse()?, stack: stack.parse()? })
}
