//! Arithmetic modulo q = 12289. Bounds are in units of H = 6145, and an `i16` holds 5 H.

pub(crate) use pqmote_core::modular::q12289::{Q, power};
use pqmote_core::modular::{q12289, signed};

use crate::arch::Pair;

/// The largest magnitude that [`Factor::times`] takes: that of a sum of four `i16`.
const LIMIT: i32 = 1 << 17;

/// 1 / 2q, as a fraction of 32 bits.
const HALF_STEP: i32 = i32::MAX / Q;

/// A constant w, kept as the fraction w / q in 32 bits.
///
/// A wrapping product with x drops the whole part of x w / q and leaves r / q, where r is the
/// remainder. Times q, that is r with an error of at most `LIMIT` q / 2^33 < 0.19. Keeping only the
/// top half of the fraction loses under q / 2^16 < 0.19 more. So with 1/2 added, it rounds down to r.
#[derive(Clone, Copy)]
pub(super) struct Factor(i32);

impl Factor {
    pub(super) const ONE: Self = Self::of(1);

    /// For constants only. Bounds: `value` in `0..Q`.
    pub(super) const fn of(value: i32) -> Self {
        Self(q12289::factor(value))
    }

    #[inline(always)]
    pub(super) fn negated(self) -> Self {
        Self(self.0.wrapping_neg())
    }

    /// The products, both by this factor. Bounds: any input, H out.
    #[inline(always)]
    pub(super) fn times_both(self, pair: Pair) -> Pair {
        pair.times(self.0)
    }

    /// The product. Bounds: |x| <= `LIMIT` in, H out.
    #[inline(always)]
    pub(super) fn times(self, x: i32) -> i32 {
        let fraction = self.fraction(x);
        // Arm shifts an operand for free.
        let is_wide = cfg!(long_multiply) && !cfg!(target_arch = "arm");
        if is_wide { scale_whole(fraction) } else { scale_top_half(fraction) }
    }

    #[inline(always)]
    fn fraction(self, x: i32) -> i32 {
        debug_assert!(x.abs() <= LIMIT);
        x.wrapping_mul(self.0).wrapping_add(HALF_STEP)
    }
}

#[inline(always)]
fn scale_top_half(fraction: i32) -> i32 {
    ((fraction >> 16) * Q) >> 16
}

#[inline(always)]
fn scale_whole(fraction: i32) -> i32 {
    ((i64::from(fraction) * signed(Q)) >> 32) as i32
}

/// The one value from -6144 to 6144 that is congruent to `x`. Bounds: |x| <= `LIMIT` - H.
#[inline(always)]
pub(crate) fn centre(x: i32) -> i32 {
    // Read as unsigned, the fraction stays clear of the point where it wraps.
    let fraction = Factor::ONE.fraction(x + Q / 2) as u32;
    (((fraction >> 16) * Q as u32) >> 16) as i32 - Q / 2
}

/// -x / 2^32. Bounds: |x| <= 40 H^2 in, H out.
#[inline(always)]
pub(super) fn shrink(x: i32) -> i16 {
    q12289::shrink(x) as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    const H: i32 = 6145;

    fn check_product(value: i32, x: i32) {
        for (factor, value) in [(Factor::of(value), value), (Factor::of(value).negated(), -value)] {
            for product in [scale_top_half, scale_whole].map(|scale| scale(factor.fraction(x))) {
                assert!(product.abs() <= H && (product - x * value) % Q == 0, "{x} * {value}");
            }
        }
    }

    #[test]
    fn every_factor_is_exact_where_its_error_is_largest() {
        for value in 0..Q {
            (0..32)
                .flat_map(|at| [at, LIMIT - at, at - LIMIT])
                .for_each(|x| check_product(value, x));
        }
    }

    #[test]
    fn the_worst_rounded_factor_is_exact_for_every_input() {
        let error = |value: &i32| Factor::of(*value).0.wrapping_mul(Q).abs();
        let worst = (0..Q).max_by_key(error).unwrap();
        (-LIMIT..=LIMIT).for_each(|x| check_product(worst, x));
    }

    #[test]
    fn centring_is_exact_for_every_input() {
        for x in H - LIMIT..=LIMIT - H {
            assert_eq!(centre(x), (x + 6144).rem_euclid(Q) - 6144);
        }
    }

    #[test]
    fn shrinking_keeps_its_bound() {
        let limit = 40 * H * H;
        for x in (0..limit).step_by(9973).chain(limit - (1 << 16)..=limit).flat_map(|x| [x, -x]) {
            let shrunk = i64::from(shrink(x));
            let is_congruent = ((shrunk << 32) + i64::from(x)) % i64::from(Q) == 0;
            assert!(shrunk.abs() <= H.into() && is_congruent, "{x}");
        }
    }
}
