//! What a benchmark case is. Each family of schemes lists its own in a module.

use anyhow::{Context, Result, ensure};

use crate::firmware::{OptLevel, Sample};

const RECOMMENDED: &[&[Case]] = &[
    super::lms::CASES,
    super::lms_device::CASES,
    super::mldsa::CASES,
    super::falcon::CASES,
    super::mlkem::CASES,
    super::classical::CASES,
    super::suit::CASES,
    super::tls::CASES,
];

const RESEARCH: &[&[Case]] = &[
    super::rlwe::CASES,
    super::ntru::CASES,
    super::multivariate::CASES,
    super::walnut::CASES,
    super::thesis::CASES,
];

pub const EMULATED: &[&str] = &["qemu-m0", "qemu-m3", "qemu-m4", "qemu-m33", "qemu-rv32"];
/// The boards of the checks in CI. Cortex-M33 runs only the self-test there.
pub const ALL: &[&str] = &["qemu-m0", "qemu-m3", "qemu-m4", "qemu-rv32"];
pub const TUNED: &[&str] = &["qemu-m4", "qemu-rv32"];
pub const MESSAGE_LEN: usize = 32;

pub fn all() -> impl Iterator<Item = &'static Case> {
    recommended().chain(research()).chain(super::peers::CASES)
}

pub fn recommended() -> impl Iterator<Item = &'static Case> {
    RECOMMENDED.iter().copied().flatten()
}

pub fn research() -> impl Iterator<Item = &'static Case> {
    RESEARCH.iter().copied().flatten()
}

/// The cases with `part` in their name, of which there must be one.
pub fn matching(part: &str) -> Result<Vec<&'static Case>> {
    let found: Vec<_> = all().filter(|case| case.name.contains(part)).collect();
    ensure!(!found.is_empty(), "no case has `{part}` in its name; there are {}", names());
    Ok(found)
}

/// The first profile of a case.
pub fn named(name: &str) -> Result<&'static Case> {
    let found = all().find(|case| case.name == name);
    found.with_context(|| format!("no case is named `{name}`; there are {}", names()))
}

fn names() -> String {
    let mut names: Vec<_> = all().map(|case| case.name).collect();
    names.dedup();
    names.join(", ")
}

pub struct Case {
    pub name: &'static str,
    pub profile: &'static str,
    pub program: &'static str,
    pub opt: OptLevel,
    /// Seeded samples that the program accepts. With a bit flipped in the second field of one, it
    /// must refuse it.
    pub inputs: fn() -> Result<Samples>,
    /// The emulated boards that it runs on by default, and in CI. The report adds the others.
    pub boards: &'static [&'static str],
    pub budgets: &'static [Budget],
}

impl Case {
    /// The boards for which the docs have its figures.
    pub fn reported_on(&self) -> &'static [&'static str] {
        match self {
            _ if super::peers::is_peer(self) => TUNED,
            _ if research().any(|case| case.name == self.name) => ALL,
            _ => EMULATED,
        }
    }
}

/// Limits on instructions, stack and flash, which one build must meet together.
pub struct Budget {
    pub board: &'static str,
    pub limits: [u64; 3],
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
