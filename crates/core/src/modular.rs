//! Modular arithmetic that the lattice schemes and X25519 share.

use crate::ct::barrier;

/// `base ^ exponent`, in `0..q`. For constants only: it divides, and branches on `exponent`.
#[inline]
pub const fn power(base: u64, mut exponent: u64, q: u64) -> u64 {
    let (mut result, mut square, q) = (1, base as u128, q as u128);
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result * square % q;
        }
        (square, exponent) = (square * square % q, exponent >> 1);
    }
    result as u64
}

/// The inverse of an odd number modulo 2^32, where every order divides 2^30.
#[inline]
pub const fn word_inverse(odd: i32) -> i32 {
    odd.wrapping_pow((1 << 30) - 1)
}

/// Widens a factor of a signed long multiply. On a 32-bit core, one that is known to be positive
/// would get an unsigned multiply and a correction, which takes four instructions for one.
#[inline(always)]
pub fn signed(x: i32) -> i64 {
    i64::from(if cfg!(target_pointer_width = "32") { barrier(x as u32) as i32 } else { x })
}

/// `word` in both halves. The compiler makes that a long multiply, which on Cortex-M0 stays one.
#[inline(always)]
pub fn both_halves(word: u32) -> u64 {
    u64::from(if cfg!(long_multiply) { word } else { barrier(word) }) << 32 | u64::from(word)
}

/// Whether [`multiply_add`] is one long multiply, and not four short ones.
pub const LONG_MULTIPLY: bool = cfg!(long_multiply);

/// The low and the high word of `a * b + c + d`, which cannot overflow. The factors may be secret.
#[inline(always)]
pub fn multiply_add(a: u32, b: u32, c: u32, d: u32) -> (u32, u32) {
    if !LONG_MULTIPLY {
        return multiply_add_by_halves(a, b, c, d);
    }
    let sum = u64::from(a) * u64::from(b) + u64::from(c) + u64::from(d);
    (sum as u32, (sum >> 32) as u32)
}

/// Each step is a product and two sums of 16-bit numbers, so it fits 32 bits.
#[inline(always)]
fn multiply_add_by_halves(a: u32, b: u32, c: u32, d: u32) -> (u32, u32) {
    // The barrier keeps the compiler from putting the long multiply together again.
    let halves = |word: u32| (word & 0xFFFF, word >> 16);
    let ((a0, a1), (b0, b1)) = ((a & 0xFFFF, barrier(a >> 16)), halves(b));
    let ((c0, c1), (d0, d1)) = (halves(c), halves(d));
    let (bottom, carry) = halves(a0 * b0 + c0 + d0);
    let (middle, first) = halves(a0 * b1 + c1 + carry);
    let (middle, second) = halves(a1 * b0 + d1 + middle);
    (middle << 16 | bottom, a1 * b1 + first + second)
}

/// Plantard's method for the modulus of Falcon and NewHope.
///
/// Every product is 32 bits wide, because Cortex-M3's long multiplies vary in time. Nothing is
/// selected by a condition, so the compiler has nothing to turn into a branch.
pub mod q12289 {
    /// The modulus.
    pub const Q: i32 = 12289;

    /// The largest magnitude of a centred value.
    pub const HALF_Q: i32 = Q >> 1;

    /// -2^32 modulo q: what [`shrink`] divides by.
    pub const RADIX: i32 = Q - power(2, 32);

    /// One half in 16 fractional bits, and half of what a dropped low half can be worth.
    pub const ROUNDING: i32 = (1 << 15) + HALF_Q;

    /// The largest magnitude that [`shrink`] takes. [`quotient`] derives it.
    pub const SHRINK_LIMIT: i32 = ((1 << 16) - Q - 1) << 15;

    const Q_INVERSE: i32 = super::word_inverse(Q);

    /// For constants only. Bounds: `base` is not negative; output in `0..Q`.
    #[inline]
    pub const fn power(base: i32, exponent: usize) -> i32 {
        super::power(base as u64, exponent as u64, Q as u64) as i32
    }

    /// `value / q` as a rounded fraction of 32 bits, which is how [`times`] takes a constant. For
    /// constants only. Bounds: `value` in `0..Q`.
    #[inline]
    pub const fn factor(value: i32) -> i32 {
        ((((value as i64) << 32) + HALF_Q as i64) / Q as i64) as i32
    }

    /// Given the top half of p = x / q mod 2^32, returns the integer k = (p q - x) / 2^32.
    ///
    /// The sum below is k + 1/2 + (x + q (2^15 - low half of p) - 2^15) / 2^32, scaled by 2^16. So
    /// it rounds down to k while |x| + (q + 1) 2^15 <= 2^31.
    #[inline(always)]
    pub const fn quotient(top_half: i32) -> i32 {
        (top_half * Q + ROUNDING) >> 16
    }

    /// Returns `x / RADIX`, centred. Bounds: |x| < `SHRINK_LIMIT`.
    #[inline(always)]
    pub fn shrink(x: i32) -> i32 {
        debug_assert!(x.abs() < SHRINK_LIMIT);
        quotient(x.wrapping_mul(Q_INVERSE) >> 16)
    }

    /// The product with a [`factor`], centred. Bounds: |x| <= 23 q, which keeps x q / 2 below
    /// `SHRINK_LIMIT`.
    #[inline(always)]
    pub fn times(x: i32, factor: i32) -> i32 {
        debug_assert!(x.abs() <= 23 * Q);
        quotient(x.wrapping_mul(factor) >> 16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_make_the_same_product() {
        const EDGES: [u32; 8] = [0, 1, 18, 0xFFFF, 0x1_0000, u32::MAX >> 1, 1 << 31, u32::MAX];
        for index in 0..1 << 12 {
            let [a, b, c, d] = [0, 3, 6, 9].map(|shift| EDGES[index >> shift & 7]);
            let (low, high) = multiply_add_by_halves(a, b, c, d);
            let [a, b, c, d] = [a, b, c, d].map(u64::from);
            assert_eq!(u64::from(high) << 32 | u64::from(low), a * b + c + d);
        }
    }
}
