//! Three checks that no branch, address or division depends on a secret. Each must also catch a
//! program that leaks.
//!
//! - [`under_valgrind`] follows secrets through the host's code.
//! - [`traces`] compares what the emulated chips execute for different secrets.
//! - [`disassembly()`] reads all of the chips' code, also what no sample runs.

mod decode;
mod disassembly;
mod inputs;
mod instruction;
mod listing;
mod rows;
mod same_matrix;
mod short_multiply;
mod trace;
mod valgrind;

use anyhow::Result;
use pqmote_boards::Board;
use pqmote_runner::{OptLevel, Program, program};

use self::decode::Slow;
pub use self::rows::Row;
pub use self::same_matrix::Family;
pub use self::short_multiply::check as short_multiply;
pub use self::valgrind::{check as under_valgrind, program as memcheck_program};
use crate::Registry;

pub const LEAKY: Program = program!("leaky", "chip/leaky", harness::run(leak));

/// What a scheme declares for the checks on chips. A function is named by the end of its path.
pub struct Timing {
    /// The operations whose traces are compared.
    pub rows: &'static [Row],
    /// Between them, every operation on secrets of every set. They are disassembled as the steps
    /// with known answers build them.
    pub every_set: &'static [Program],
    /// These are disassembled at a board's own `opt-level`.
    pub one_set: &'static [Program],
    /// These must have no long multiply under `--cfg pqmote_short_multiply`.
    pub short_multiply: &'static [Program],
    /// Functions that take no secret, so that their time does not matter.
    pub public: &'static [&'static str],
    /// Functions that divide a length by a constant, which the compiler does with a long multiply.
    /// They are excused in this scheme's programs only.
    pub divide_a_length: &'static [&'static str],
}

impl Timing {
    pub const NONE: Self = Self {
        rows: &[],
        every_set: &[],
        one_set: &[],
        short_multiply: &[],
        public: &[],
        divide_a_length: &[],
    };

    pub(crate) fn programs(&self) -> impl Iterator<Item = Program> {
        let disassembled = [self.every_set, self.one_set, self.short_multiply].concat();
        self.rows.iter().map(|row| row.program).chain(disassembled)
    }
}

/// One list of every scheme.
fn gather<T: Copy>(registry: Registry, list: fn(&Timing) -> &[T]) -> Vec<T> {
    registry.schemes().flat_map(|scheme| list(&scheme.timing)).copied().collect()
}

pub fn traces(registry: Registry) -> Result<()> {
    rows::check(registry, Levels::InCi)
}

pub fn disassembly(registry: Registry) -> Result<()> {
    disassembly::check(registry, Levels::InCi)
}

pub fn check_other_levels(registry: Registry) -> Result<()> {
    disassembly::check(registry, Levels::Others)?;
    rows::check(registry, Levels::Others)
}

/// CI has time to build each program at one optimisation level.
#[derive(Clone, Copy)]
enum Levels {
    InCi,
    Others,
}

impl Levels {
    /// In CI, the level at which the known-answer steps build their programs.
    fn shared(self) -> OptLevel {
        match self {
            Self::InCi => OptLevel::Size,
            Self::Others => OptLevel::Speed,
        }
    }

    fn of(self, board: &Board) -> OptLevel {
        match (self, board.name == "qemu-m0") {
            (Self::InCi, true) | (Self::Others, false) => OptLevel::Size,
            (Self::InCi, false) | (Self::Others, true) => OptLevel::Speed,
        }
    }
}

/// Cortex-M3's long multiplies finish early, and Cortex-M0 calls a routine for them.
fn forbidden(board: &Board) -> &'static [Slow] {
    match ["thumbv6m-", "thumbv7m-"].iter().any(|core| board.target.starts_with(core)) {
        true => &[Slow::Division, Slow::LongMultiply],
        false => &[Slow::Division],
    }
}
