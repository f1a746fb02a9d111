//! Arithmetic modulo q = 12289, by Plantard's method.
//!
//! Every product is 32 bits wide, because Cortex-M3's long multiplies vary in time. Nothing is
//! selected by a condition, so the compiler has nothing to turn into a branch.

pub(crate) const Q: i32 = 12289;

/// The largest magnitude of a centred value.
pub(crate) const HALF_Q: i32 = Q >> 1;

/// The largest magnitude that [`shrink`] takes. [`quotient`] derives it.
pub(crate) const SHRINK_LIMIT: i32 = ((1 << 16) - Q - 1) << 15;

/// The odd numbers modulo 2^32 have order dividing 2^30.
const Q_INVERSE: i32 = Q.wrapping_pow((1 << 30) - 1);

/// -2^32 modulo q: what [`shrink`] divides by.
pub(crate) const RADIX: i32 = Q - power(2, 32);

/// For constants only: it divides, and branches on `exponent`.
#[expect(clippy::integer_division_remainder_used, reason = "evaluated at compile time")]
pub(crate) const fn power(base: i32, exponent: usize) -> i32 {
    if exponent == 0 {
        return 1;
    }
    let rest = power(base * base % Q, exponent >> 1);
    if exponent & 1 == 1 { rest * base % Q } else { rest }
}

/// Given the top half of p = x / q mod 2^32, returns the integer k = (p q - x) / 2^32.
///
/// The sum below is k + 1/2 + (x + q (2^15 - low half of p) - 2^15) / 2^32, scaled by 2^16. So it
/// rounds down to k while |x| + (q + 1) 2^15 <= 2^31.
#[inline(always)]
const fn quotient(top_half: i32) -> i32 {
    (top_half * Q + (1 << 15) + HALF_Q) >> 16
}

/// Returns `x / RADIX`, centred. Bounds: |x| < `SHRINK_LIMIT`.
#[inline(always)]
pub(crate) fn shrink(x: i32) -> i32 {
    debug_assert!(x.abs() < SHRINK_LIMIT);
    quotient(x.wrapping_mul(Q_INVERSE) >> 16)
}

/// A constant, prepared so that multiplying by it takes two multiplications with the reduction.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Factor(i32);

impl Factor {
    pub(crate) const ONE: Self = Self::of(1);
    /// Undoes the division of [`shrink`].
    pub(crate) const RADIX: Self = Self::of(RADIX);

    /// For constants only. Bounds: `value` in `0..Q`.
    pub(crate) const fn of(value: i32) -> Self {
        let centred = (value * RADIX + HALF_Q).rem_euclid(Q) - HALF_Q;
        Self(centred.wrapping_mul(Q_INVERSE))
    }

    /// As a kernel's immediate.
    #[cfg(arm_dsp)]
    pub(crate) const fn bits(self) -> u32 {
        self.0 as u32
    }

    /// The product, centred. Bounds: |x| <= 23 q, which keeps x q / 2 below `SHRINK_LIMIT`.
    #[inline(always)]
    pub(crate) fn times(self, x: i32) -> i32 {
        debug_assert!(x.abs() <= 23 * Q);
        quotient(x.wrapping_mul(self.0) >> 16)
    }

    /// The product, in `0..Q`. Bounds: |x| <= 8 q, and the factor is `ONE` or `RADIX`.
    ///
    /// Both of those are prepared from a positive number. With x made positive too and p taken as
    /// unsigned, (p q - x) / 2^32 lies strictly between -1 and q.
    #[inline(always)]
    pub(crate) fn times_reduced(self, x: i32) -> i32 {
        debug_assert!(x.abs() <= 8 * Q);
        quotient(((x + 8 * Q).wrapping_mul(self.0) as u32 >> 16) as i32)
    }
}

/// Returns `x` in `0..Q`. Bounds: |x| <= 8 q.
#[inline(always)]
pub(crate) fn reduce(x: i32) -> i32 {
    Factor::ONE.times_reduced(x)
}

/// The magnitude of `x` once it is centred. Bounds: |x| <= 23 q.
#[inline(always)]
pub(crate) fn distance_from_zero(x: i32) -> i32 {
    magnitude(Factor::ONE.times(x))
}

/// |x|, as a product with the sign: compilers make a branch or a conditional move of `abs`.
#[inline(always)]
pub(crate) fn magnitude(x: i32) -> i32 {
    x * pqmote_core::ct::barrier(((x >> 31) | 1) as u32) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn centred(x: i64) -> i32 {
        (x + i64::from(HALF_Q)).rem_euclid(Q.into()) as i32 - HALF_Q
    }

    #[test]
    fn constant_factors_are_exact_for_every_input() {
        // The two that are prepared from +-(q - 1) / 2 come closest to the limit.
        let extreme = |sign: i64| centred(sign * i64::from(HALF_Q * power(RADIX, Q as usize - 2)));
        for value in [0, 1, RADIX, Q - 1, extreme(1).rem_euclid(Q), extreme(-1).rem_euclid(Q)] {
            for x in -23 * Q..=23 * Q {
                assert_eq!(Factor::of(value).times(x), centred(i64::from(x) * i64::from(value)));
            }
        }
    }

    #[test]
    fn every_factor_is_exact_at_the_ends_of_its_range() {
        for value in 0..Q {
            for x in (0..64).flat_map(|step| [step, 23 * Q - step, step - 23 * Q]) {
                assert_eq!(Factor::of(value).times(x), centred(i64::from(x) * i64::from(value)));
            }
        }
    }

    #[test]
    fn full_reduction_is_exact_for_every_input() {
        for x in -8 * Q..=8 * Q {
            assert_eq!(reduce(x), x.rem_euclid(Q));
            assert_eq!(Factor::RADIX.times_reduced(x), (x * RADIX).rem_euclid(Q));
            assert_eq!(distance_from_zero(x), centred(x.into()).abs());
        }
    }

    /// The rounding error grows with |x|, so the outermost inputs are the ones that could fail.
    #[test]
    fn shrinking_is_exact_up_to_its_limit() {
        let outermost = SHRINK_LIMIT - (1 << 22)..SHRINK_LIMIT;
        for x in outermost.chain((0..SHRINK_LIMIT).step_by(997)).flat_map(|x| [x, -x]) {
            assert!(shrink(x).abs() <= HALF_Q);
            assert_eq!(centred(i64::from(shrink(x) * RADIX)), centred(x.into()));
        }
    }
}
