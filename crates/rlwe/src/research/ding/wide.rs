//! 64-bit products and masks, built from 32-bit words.
//!
//! On a 32-bit core, compilers branch on the carries of `u128` and on comparisons of `u64`.

use pqmote_core::ct::barrier;
use pqmote_core::modular::{both_halves, multiply_add};

#[inline(always)]
pub(super) const fn split(x: u64) -> (u32, u32) {
    (x as u32, (x >> 32) as u32)
}

#[inline(always)]
pub(super) const fn join(low: u32, high: u32) -> u64 {
    (high as u64) << 32 | low as u64
}

/// The top half of `a b`.
#[inline(always)]
pub(super) fn multiply_high(a: u64, b: u64) -> u64 {
    let ((a0, a1), (b0, b1)) = (split(a), split(b));
    let (_, carry) = multiply_add(a0, b0, 0, 0);
    let (middle, top) = multiply_add(a1, b0, carry, 0);
    let (_, carry) = multiply_add(a0, b1, middle, 0);
    let (low, high) = multiply_add(a1, b1, top, carry);
    join(low, high)
}

/// [`multiply_high`], for constants only.
pub(super) const fn constant_high(a: u64, b: u64) -> u64 {
    ((a as u128 * b as u128) >> 64) as u64
}

/// `a b`, which must fit.
#[inline(always)]
pub(super) fn multiply_by_word(a: u64, b: u32) -> u64 {
    let (a0, a1) = split(a);
    let (low, carry) = multiply_add(a0, b, 0, 0);
    join(low, a1 * b + carry)
}

/// All ones if the top bit of `x` is set, else zero.
#[inline(always)]
pub(super) fn sign_mask(x: u64) -> u64 {
    both_halves(barrier((x.cast_signed() >> 63) as u32))
}
