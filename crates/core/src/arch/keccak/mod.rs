//! Keccak-f1600 (FIPS 202, section 3). `build.rs` picks one kernel for the target.
//!
//! Each keeps the state in a form of its own, in which all zeros is the empty state, and has:
//!
//! - `NAME`.
//! - `Lanes`, the state, and `EMPTY`.
//! - `read_lanes(lanes, first, out)`, which reads lanes `x + 5 * y` from `first` on, below `OUTER`.
//! - `xor_lanes(lanes, first, values)`, which adds to those lanes.
//! - `flip_top_bit(lanes, index)`, for the end of the padding.
//! - `permute(lanes)`.
//!
//! No branch or address in them depends on the state. The self-test firmware compares each with
//! the `sha3` and `shake` crates.

#[cfg_attr(any(kernel = "portable", kernel = "x86_64"), path = "portable.rs")]
#[cfg_attr(not(any(kernel = "portable", kernel = "x86_64")), path = "interleaved.rs")]
mod kernel;

pub(crate) use kernel::{EMPTY, Lanes, NAME, flip_top_bit, permute, read_lanes, xor_lanes};

/// The lanes that input and output pass through at the highest rate, that of SHAKE128.
pub(crate) const OUTER: usize = 21;

/// A form in which lanes are read.
pub(crate) trait Lane {
    fn of(value: u64) -> Self;
}

impl Lane for u64 {
    #[inline(always)]
    fn of(value: u64) -> Self {
        value
    }
}

impl Lane for [u8; 8] {
    #[inline(always)]
    fn of(value: u64) -> Self {
        value.to_le_bytes()
    }
}
