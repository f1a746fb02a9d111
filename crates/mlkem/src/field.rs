//! Arithmetic modulo q, by Plantard's method, with no comparison that a compiler could branch on.
//! Only RV32 and the DSP extension gain by long multiplies, and both depend on `long_multiply`.

#![expect(clippy::integer_division_remainder_used, reason = "evaluated at compile time")]

use pqmote_core::modular::{self, signed, word_inverse};

pub(crate) const Q: i32 = 3329;

/// -2^32 modulo q, which [`reduce`] divides by.
pub(crate) const R: i32 = (Q as i64 - (1 << 32) % Q as i64) as i32;

/// The inverse of q modulo 2^32.
pub(crate) const Q_INVERSE: i32 = word_inverse(Q);

/// See [`high_word`].
pub(crate) const OFFSET: i32 = 10;

/// For constants only.
pub(crate) const fn power(base: i32, exponent: u32) -> i32 {
    modular::power(base as u64, exponent as u64, Q as u64) as i32
}

/// A constant, made ready for multiplying by.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Factor(i32);

impl Factor {
    pub const ONE: Self = Self::new(1);

    /// For constants only.
    pub const fn new(value: i32) -> Self {
        Self(((value.rem_euclid(Q) * R) % Q).wrapping_mul(Q_INVERSE))
    }

    /// As a kernel's immediate.
    #[cfg(any(arm_dsp, vector_unit))]
    pub const fn bits(self) -> u32 {
        self.0 as u32
    }

    /// Bounds: `|x| <= 2^19`; output within ±1665.
    #[cfg(any(not(any(arm_dsp, vector_unit)), test, feature = "self-test"))]
    #[inline(always)]
    pub fn times(self, x: i32) -> i32 {
        debug_assert!(x.abs() <= 1 << 19);
        centred(x.wrapping_mul(self.0))
    }

    /// Bounds: any input; output in `0..Q`.
    #[inline(always)]
    pub fn times_canonical(self, x: i16) -> u32 {
        // Read without sign, t is at least 0, and so is the high word if the product is.
        let t = (i32::from(x) + 10 * Q).wrapping_mul(self.0) as u32;
        high_word((t >> 16) as i32) as u32
    }
}

/// `x / R` modulo q. Bounds: `|x| <= 2^30`; output within ±1665.
#[inline(always)]
pub(crate) fn reduce(x: i32) -> i32 {
    debug_assert!(x.abs() <= 1 << 30);
    centred(x.wrapping_mul(Q_INVERSE))
}

#[inline(always)]
fn centred(t: i32) -> i32 {
    if cfg!(all(target_arch = "riscv32", long_multiply)) {
        high_word_at_once(t)
    } else {
        high_word(t >> 16)
    }
}

/// With t = x / q modulo 2^32, t q = x + 2^32 k, and k is x / R modulo q. This finds k from the
/// top half of t: adding 10 outweighs the bottom half and x, while `|x|` is below 9 q 2^16.
#[inline(always)]
fn high_word(top_half: i32) -> i32 {
    ((top_half + OFFSET) * Q) >> 16
}

/// As [`high_word`], from all of t, in two instructions on RV32. The sum wraps where k is 1664, which
/// comes out as -1665.
#[inline(always)]
fn high_word_at_once(t: i32) -> i32 {
    ((i64::from(t.wrapping_add(OFFSET << 16)) * signed(Q)) >> 32) as i32
}

/// Compress (equation 4.7) of `x` modulo q. Bounds: any input; `BITS` at most 11.
#[inline(always)]
pub(crate) fn compress<const BITS: usize>(x: i16) -> u32 {
    if cfg!(arm_dsp) { compress_wide::<BITS>(x) } else { compress_narrow::<BITS>(x) }
}

/// For the DSP extension, where the top 32 bits of this product take one instruction.
#[inline(always)]
fn compress_wide<const BITS: usize>(x: i16) -> u32 {
    // x / q with 26 fractional bits. The error is under 2, and rounding has a margin of 2^14 / q.
    const RECIPROCAL: i32 = ((1 << 42) / Q as i64) as i32;
    let quotient = ((i64::from(x) * signed(RECIPROCAL)) >> 16) as u32;
    quotient.wrapping_add(1 << (25 - BITS)) >> (26 - BITS) & ((1 << BITS) - 1)
}

#[inline(always)]
fn compress_narrow<const BITS: usize>(x: i16) -> u32 {
    // x / q as a 32-bit binary fraction: whole multiples of q wrap away. 2^32 / q is this quotient
    // and 13 / 32, nearly, so the error is under 8, and rounding has a margin of 2^20 / q = 315.
    const QUOTIENT: i32 = ((1 << 32) / Q as i64) as i32;
    let fraction = i32::from(x).wrapping_mul(QUOTIENT).wrapping_add((i32::from(x) * 13) >> 5);
    (fraction as u32).wrapping_add(1 << (31 - BITS)) >> (32 - BITS)
}

/// Decompress (equation 4.8). Bounds: `value < 2^BITS`; output in `0..Q`.
#[inline(always)]
pub(crate) fn decompress<const BITS: usize>(value: u32) -> i16 {
    ((value * Q as u32 + (1 << (BITS - 1))) >> BITS) as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_centred(result: i32, expected: i64) -> bool {
        result.abs() <= 1665 && (i64::from(result) - expected) % i64::from(Q) == 0
    }

    #[test]
    fn every_factor_multiplies_up_to_its_bounds() {
        let ends = (0..600).flat_map(|x| [x - 300, (1 << 19) - x, x - (1 << 19)]);
        for value in 0..Q {
            for x in ends.clone() {
                let factor = Factor::new(value);
                for product in [factor.times(x), high_word_at_once(x.wrapping_mul(factor.0))] {
                    assert!(is_centred(product, i64::from(x) * i64::from(value)));
                }
            }
        }
    }

    #[test]
    fn reduction_holds_up_to_its_bounds() {
        let inverse = i64::from(power(R, Q as u32 - 2));
        for x in (0..1 << 20).flat_map(|x| [x, -x, (1 << 30) - x, x - (1 << 30)]) {
            for reduced in [reduce(x), high_word_at_once(x.wrapping_mul(Q_INVERSE))] {
                assert!(is_centred(reduced, i64::from(x) * inverse));
            }
        }
    }

    #[test]
    fn every_coefficient_is_made_canonical_and_compressed_as_the_standard_says() {
        for x in i16::MIN..=i16::MAX {
            let residue = i32::from(x).rem_euclid(Q);
            for value in [1, R] {
                assert_eq!(Factor::new(value).times_canonical(x) as i32, residue * value % Q);
            }
            check_compression::<1>(x);
            check_compression::<4>(x);
            check_compression::<5>(x);
            check_compression::<10>(x);
            check_compression::<11>(x);
        }
    }

    fn check_compression<const BITS: usize>(x: i16) {
        let rounded = ((i32::from(x).rem_euclid(Q) << (BITS + 1)) + Q) / (2 * Q);
        let expected = rounded as u32 % (1 << BITS);
        assert_eq!([compress_narrow::<BITS>(x), compress_wide::<BITS>(x)], [expected; 2]);
    }
}
