//! Keccak-f1600 (FIPS 202, section 3). `build.rs` picks one kernel for the target.
//!
//! Each keeps the state in a form of its own, in which all zeros is the empty state, and has:
//!
//! - `NAME`.
//! - `Lanes`, the state, and `EMPTY`.
//! - `lane(lanes, index)`, which reads lane `x + 5 * y` below `OUTER`.
//! - `xor_lanes(lanes, first, values)`, which adds to those lanes from `first` on.
//! - `permute(lanes)`.
//!
//! No branch or address in them depends on the state. The self-test firmware compares each with
//! the `sha3` and `shake` crates.

#[cfg_attr(keccak = "portable", path = "portable.rs")]
#[cfg_attr(not(keccak = "portable"), path = "interleaved.rs")]
mod kernel;

pub(crate) use kernel::{EMPTY, Lanes, NAME, lane, permute, xor_lanes};

/// The lanes that input and output pass through at the highest rate, that of SHAKE128.
pub(crate) const OUTER: usize = 21;
