//! Three checks that no branch, address or division depends on a secret. Each must also catch a
//! program that leaks.
//!
//! - [`valgrind`] follows secrets through the host's code.
//! - [`rows`] compares what the emulated chips execute for different secrets.
//! - [`disassembly`] reads all of the chips' code, also what no sample runs.

mod decode;
mod disassembly;
mod instruction;
mod listing;
mod lms;
mod mldsa;
mod mlkem;
mod research;
mod rlwe;
mod rows;
mod same_matrix;
mod short_multiply;
mod trace;
mod valgrind;

use anyhow::Result;
use pqmote_boards::Board;

use self::decode::Slow;
use self::rows::Row;
pub use self::short_multiply::check as short_multiply;
pub use self::valgrind::check as under_valgrind;
use crate::firmware::OptLevel;

pub fn traces() -> Result<()> {
    rows::check(Levels::InCi)
}

pub fn disassembly() -> Result<()> {
    disassembly::check(Levels::InCi)
}

pub fn check_other_levels() -> Result<()> {
    disassembly::check(Levels::Others)?;
    rows::check(Levels::Others)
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
