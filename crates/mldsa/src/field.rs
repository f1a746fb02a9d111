//! Arithmetic modulo Q, with Montgomery's R = 2^32. Nothing here branches.

use pqmote_core::ct::Mask;

pub(crate) const Q: i32 = (1 << 23) - (1 << 13) + 1;

/// The inverse of Q modulo R.
const Q_INVERSE: i32 = 58_728_449;
const _: () = assert!(Q.wrapping_mul(Q_INVERSE) == 1);

/// `base ^ exponent * R`, within ±Q/2. For constants only.
#[expect(clippy::integer_division_remainder_used, reason = "evaluated at compile time")]
pub(crate) const fn power_times_r(base: i64, mut exponent: u32) -> i32 {
    let mut value = (1 << 32) % Q as i64;
    while exponent > 0 {
        (value, exponent) = (value * base % Q as i64, exponent - 1);
    }
    value as i32 - if value as i32 > Q / 2 { Q } else { 0 }
}

/// `a * b / R`. Bounds: `|a| <= 256 Q` and `|b| < 2^28`; output within ±(|ab| / R + Q/2 + 65).
#[inline(always)]
pub(crate) fn multiply(a: i32, b: i32) -> i32 {
    if cfg!(long_multiply) { multiply_long(a, b) } else { multiply_short(a, b) }
}

#[inline(always)]
fn multiply_long(a: i32, b: i32) -> i32 {
    let product = i64::from(a) * i64::from(b);
    if cfg!(target_arch = "arm") {
        // One multiply-accumulate clears the low word.
        let multiple = (product as i32).wrapping_mul(-Q_INVERSE);
        ((product + i64::from(multiple) * i64::from(Q)) >> 32) as i32
    } else {
        // The low words are equal, so no borrow needs computing.
        let multiple = a.wrapping_mul(b.wrapping_mul(Q_INVERSE));
        (product >> 32) as i32 - ((i64::from(multiple) * i64::from(Q)) >> 32) as i32
    }
}

/// Works in signed 16-bit digits, so that every product fits in 32 bits.
#[inline(always)]
fn multiply_short(a: i32, b: i32) -> i32 {
    let digits = |x: i32| (i32::from(x as i16), (x + 0x8000) >> 16);
    let ((a_low, a_high), (b_low, b_high), (q_low, q_high)) = (digits(a), digits(b), digits(Q));
    let divide_by_radix = |x: i32| {
        let multiple = i32::from(x.wrapping_mul(Q_INVERSE) as i16);
        ((x - multiple * q_low) >> 16) - multiple * q_high
    };
    let middle = divide_by_radix(a_low * b_low) + a_high * b_low + a_low * b_high;
    divide_by_radix(middle) + a_high * b_high
}

/// A value congruent to `x`. Bounds: `|x| <= 128 Q`; output within ±0.63 Q.
#[inline(always)]
pub(crate) fn reduce(x: i32) -> i32 {
    x - ((x + (1 << 22)) >> 23) * Q
}

/// The representative in `0..Q`. Bounds: `-Q <= x < Q`.
#[inline(always)]
pub(crate) fn canonical(x: i32) -> i32 {
    x + (Mask::is_negative(x).bits() as i32 & Q)
}

/// `a + b` in `0..Q`. Bounds: `|a + b| <= 128 Q`.
#[inline(always)]
pub(crate) fn canonical_sum(a: i32, b: i32) -> i32 {
    canonical(reduce(a + b))
}
