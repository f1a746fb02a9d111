//! Arithmetic modulo p = 2^255 - 19. Any 256-bit number stands for its residue.

use pqmote_core::ct::{Mask, barrier};

use crate::Number;
pub use crate::arch::field25519::{
    choose, mul, mul_into, scale_add, square, square_into, sub, sum_and_difference,
};
use crate::number::add_masked;

pub type Element = Number<8>;

/// The stack of one operation on elements.
pub const STACK: usize = if cfg!(arm_dsp) { 192 } else { 704 };

/// Ignores bit 255 (RFC 7748, section 5).
pub fn decode(bytes: &[u8; 32]) -> Element {
    let mut element = Element::from_le_bytes(bytes);
    element.0[7] &= u32::MAX >> 1;
    element
}

/// The representative below p.
#[inline(never)]
pub fn reduce(element: &Element) -> Element {
    const NINETEEN: Element = Element::of(19);
    let mut below_2p = add(element, &Element::ZERO);
    let mut more = below_2p;
    add_masked(&mut more.0, &NINETEEN.0, u32::MAX);
    below_2p.assign_if(Mask::is_negative(more.0[7] as i32), &more);
    below_2p.0[7] &= u32::MAX >> 1;
    below_2p
}

pub fn encode(element: &Element, bytes: &mut [u8; 32]) {
    for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(reduce(element).0) {
        *bytes = word.to_le_bytes();
    }
}

/// Bounds: the output is below 2^255 + 2^226.
#[inline(always)]
pub fn add(a: &Element, b: &Element) -> Element {
    scale_add(a, 1, b)
}

/// The power p - 2: the inverse, or 0 for 0.
#[inline(always)]
pub fn invert(element: &Element) -> Element {
    power(element, 0b01011, 5)
}

/// The power whose exponent is 250 ones, and then `len` bits of `tail`.
#[inline(always)]
pub(crate) fn power(base: &Element, tail: u32, len: u32) -> Element {
    // `ones` has the exponent 2^n - 1. The bits of 250 take n there by doubling and adding 1. The
    // barriers keep the loops rolled.
    let (mut ones, mut n) = (*base, 1);
    for bit in (0..barrier(7)).rev() {
        let mut shifted = ones;
        for _ in 0..n {
            shifted = square(&shifted);
        }
        (ones, n) = (mul(&shifted, &ones), 2 * n);
        if 250 >> bit & 1 == 1 {
            (ones, n) = (mul(&square(&ones), base), n + 1);
        }
    }
    for bit in (0..barrier(len)).rev() {
        ones = square(&ones);
        if tail >> bit & 1 == 1 {
            ones = mul(&ones, base);
        }
    }
    ones
}
