//! All that the rig knows of a scheme or a protocol.

use anyhow::Result;
use pqmote_runner::{Code, Program};

use crate::bench::{Case, Comparison, Figures};
use crate::no_panic::NoPanic;
use crate::sizes::{ExchangeSizes, SignatureSizes};
use crate::timing::Timing;
use crate::{Step, digests, residue, vectors};

/// What one folder of `benches/rig/schemes` declares. Start from [`Scheme::EMPTY`].
pub struct Scheme {
    pub standing: Standing,
    /// Its rows in the tables of sizes.
    pub signatures: &'static [SignatureSizes],
    pub exchanges: &'static [ExchangeSizes],

    /// Its benchmarks, with their budgets.
    pub cases: &'static [Case],
    /// Other crates, on the inputs of one of those cases.
    pub comparison: Option<Comparison>,
    /// Prints what follows from the figures of a run of `bench`.
    pub remarks: fn(&[Figures]) -> Result<()>,

    /// Its folders of published vectors, and what runs each on the host.
    pub vectors: &'static [(&'static str, vectors::Suite)],
    /// The outputs of each parameter set, which the folder's `digests.txt` pins.
    pub digests: fn() -> Vec<digests::Set>,
    /// A module with `KERNEL` and `kernels_agree`, if it has kernels for the DSP extension.
    pub dsp_self_test: Option<&'static str>,

    /// What the checks of constant time trace and disassemble.
    pub timing: Timing,
    /// A function that runs its operations on secrets, for Valgrind to watch.
    pub memcheck: Option<Code>,
    /// Its operations on secrets, for the check of dead stacks.
    pub residue: &'static [residue::Row],
    /// Its calls that must not be able to panic.
    pub no_panic: Option<NoPanic>,

    /// Its own steps of `cargo xtask test`.
    pub steps: &'static [Step],
    /// The programs that only those steps build, so that clippy sees them too.
    pub programs: &'static [Program],
}

/// Which page of the manual has its figures.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Recommended,
    Research,
}

impl Scheme {
    pub const EMPTY: Self = Self {
        standing: Standing::Recommended,
        signatures: &[],
        exchanges: &[],
        cases: &[],
        comparison: None,
        remarks: |_| Ok(()),
        vectors: &[],
        digests: Vec::new,
        dsp_self_test: None,
        timing: Timing::NONE,
        memcheck: None,
        residue: &[],
        no_panic: None,
        steps: &[],
        programs: &[],
    };
}
