//! What a benchmark case is.

use anyhow::Result;
use pqmote_runner::{OptLevel, Program, Sample};

use super::figures::Values;

pub const EMULATED: &[&str] = &["qemu-m0", "qemu-m3", "qemu-m4", "qemu-m33", "qemu-rv32"];
/// The boards of the checks in CI. Cortex-M33 runs only those that meet its DSP kernels.
pub const ALL: &[&str] = &["qemu-m0", "qemu-m3", "qemu-m4", "qemu-rv32"];
pub const TUNED: &[&str] = &["qemu-m4", "qemu-rv32"];
pub const M4: &[&str] = &["qemu-m4"];

pub const MESSAGE_LEN: usize = 32;
pub const NO_LIMIT: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub profile: &'static str,
    pub program: Program,
    pub opt: OptLevel,
    /// Seeded samples that the program accepts. It must refuse a [tampered](Sample::tampered) one.
    pub inputs: fn() -> Result<Samples>,
    /// The emulated boards that it runs on by default, and in CI. The report adds the others.
    pub boards: &'static [&'static str],
    pub budgets: &'static [Budget],
}

impl Case {
    /// It has its program's name, is built for speed, and only the report measures it.
    pub const fn new(program: Program, inputs: fn() -> Result<Samples>) -> Self {
        let (name, opt) = (program.name, OptLevel::Speed);
        Self { name, profile: "fast", program, opt, inputs, boards: &[], budgets: &[] }
    }

    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub const fn built_for_size(self) -> Self {
        Self { opt: OptLevel::Size, ..self }
    }

    /// As `cargo build --release` builds it with no profile of the user's.
    pub const fn in_the_default_profile(self) -> Self {
        Self {
            profile: "default",
            opt: OptLevel::SpeedWithoutLto,
            boards: M4,
            budgets: &[],
            ..self
        }
    }

    pub const fn on(self, boards: &'static [&'static str]) -> Self {
        Self { boards, ..self }
    }

    pub const fn within(self, budgets: &'static [Budget]) -> Self {
        Self { budgets, ..self }
    }

    pub fn first_samples(&self, count: usize) -> Result<Vec<Sample>> {
        Ok((self.inputs)()?.samples.into_iter().take(count).collect())
    }
}

/// Limits on time, stack and flash, which one build must meet together.
pub struct Budget {
    pub(super) board: &'static str,
    pub(super) limits: Values,
}

impl Budget {
    /// Its time is in modelled cycles, on the one core that has a model.
    pub const fn in_cycles([cycles, stack, flash]: [u64; 3]) -> Self {
        Self {
            board: "qemu-m4",
            limits: Values { modelled_cycles: Some(cycles), count: NO_LIMIT, stack, flash },
        }
    }

    /// Its time is in instructions.
    pub const fn on(board: &'static str, [count, stack, flash]: [u64; 3]) -> Self {
        Self { board, limits: Values { modelled_cycles: None, count, stack, flash } }
    }
}

/// One of our cases, with what it does in words, and the crates that do the same.
pub struct Comparison {
    pub title: &'static str,
    pub ours: &'static str,
    pub peers: &'static [Peer],
}

/// A crate, and its case.
pub struct Peer {
    pub package: &'static str,
    pub case: Case,
}

impl Peer {
    /// On the very inputs of `ours`. Only the report measures it.
    pub const fn new(package: &'static str, program: Program, ours: Case) -> Self {
        Self { package, case: Case::new(program.with("peers"), ours.inputs) }
    }
}

pub struct Samples {
    pub samples: Vec<Sample>,
    /// What the total count is divided by.
    pub weight: f64,
}

impl Samples {
    /// Samples whose plain mean is the figure.
    pub fn mean_of(samples: Vec<Sample>) -> Self {
        Self { weight: samples.len() as f64, samples }
    }

    /// The mean of a sample for each seed below `count`.
    pub fn seeded(count: u64, sample: impl Fn(u64) -> Result<Sample>) -> Result<Self> {
        (0..count).map(sample).collect::<Result<_>>().map(Self::mean_of)
    }
}
