//! The number-theoretic transform and the product of transforms (section 4.3).

#[cfg(vector_unit)]
pub(crate) mod lanes;
#[cfg(any(not(any(arm_dsp, vector_unit)), test, feature = "self-test"))]
pub(crate) mod portable;

use crate::arch;
use crate::field::{Factor, Q, R, power, reduce};
use crate::poly::{N, Poly};

/// 17 to the power BitRev7(i) (appendix A).
const fn zeta(i: usize) -> i32 {
    power(17, (i as u8).reverse_bits() as u32 >> 1)
}

pub(crate) static ZETAS: [Factor; 128] = {
    let (mut zetas, mut i) = ([Factor::ONE; 128], 0);
    while i < 128 {
        zetas[i] = Factor::new(zeta(i));
        i += 1;
    }
    zetas
};

/// What the last layer of the inverse multiplies its sums and its differences by.
pub(crate) const SCALE: Factor = Factor::new(R_OVER_128);
pub(crate) const LAST_ZETA: Factor = Factor::new(R_OVER_128.rem_euclid(Q) * zeta(1));
const R_OVER_128: i32 = R * power(128, Q as u32 - 2);

/// How many coefficients [`multiply_add`] takes at once, so that one factor need never be whole.
pub(crate) const PART: usize = 64;

/// One of the four parts of a transform.
pub(crate) type Part = [i16; PART];

/// The transform of a polynomial: an element of T_q. It is wiped on drop.
///
/// A variable keeps one type for life. [`forward`] and [`inverse`] lend its memory as the other
/// type to a closure, which writes their input there, and then work in place.
#[repr(transparent)]
pub struct Transform(Poly);

impl Transform {
    pub(crate) const ZERO: Self = Self(Poly::ZERO);

    #[inline(always)]
    pub(crate) fn values(&self) -> &[i16; N] {
        &self.0.0
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Bounds: any input; output within ±1665.
    #[inline(never)]
    pub(crate) fn divide_by_r(&mut self) {
        for x in &mut self.0.0 {
            *x = reduce((*x).into()) as i16;
        }
    }
}

/// Sets `out` to the transform of what `fill` writes (algorithm 9). If `out` is zero, `fill` starts
/// from zero.
///
/// Bounds: input within ±Q; each layer adds 1665, so the output is within ±15,000.
#[inline(always)]
pub(crate) fn forward(out: &mut Transform, fill: impl FnOnce(&mut Poly)) {
    fill(&mut out.0);
    arch::forward(&mut out.0);
}

/// Sets `out` to the inverse of what `fill` writes (algorithm 10), times R, which makes up for
/// [`multiply_add`]. If `out` is zero, `fill` starts from zero.
///
/// Bounds: input within ±8191; output within ±1665.
#[inline(always)]
pub(crate) fn inverse(out: &mut Poly, fill: impl FnOnce(&mut Transform)) {
    fill(arch::room_for_transform(out));
    arch::inverse(out);
}

/// Adds `a * b / R` to `sum` (algorithms 11 and 12), in the part with this index.
///
/// Bounds: `a` and `b` within ±15,000; adds at most ±1665.
#[inline(always)]
pub(crate) fn multiply_add(sum: &mut Transform, index: usize, a: &Part, b: &Transform) {
    arch::multiply_add(&mut sum.0, index & 3, a, &b.0);
}

/// One for every four coefficients: neighbouring pairs are modulo X^2 - zeta and X^2 + zeta.
#[cfg(any(not(vector_unit), test, feature = "self-test"))]
#[inline(always)]
pub(crate) fn part_zetas(index: usize) -> &'static [Factor; 16] {
    &ZETAS.as_chunks().0[4 + index]
}

#[cfg(test)]
#[expect(clippy::integer_division_remainder_used, reason = "the model has no secrets")]
mod tests {
    use core::array::from_fn;

    use super::*;

    fn transform(coefficients: [i16; N]) -> Transform {
        let mut out = Transform::ZERO;
        forward(&mut out, |poly| poly.0 = coefficients);
        out
    }

    fn residues(poly: &Poly) -> [i32; N] {
        poly.0.map(|x| i32::from(x).rem_euclid(Q))
    }

    /// All of one sign, and signs that alternate at each distance, which make one sum the largest.
    fn extremes(bound: i16) -> impl Iterator<Item = [i16; N]> {
        (0..N).map(move |mask| from_fn(|i| [bound, -bound][(i & mask).count_ones() as usize % 2]))
    }

    #[test]
    fn transforms_multiply_like_the_schoolbook() {
        let b: [i16; N] = from_fn(|i| (i * i * 37 % Q as usize) as i16);
        for a in extremes(Q as i16 - 1) {
            let mut expected = [0; N];
            for (i, j) in (0..N).flat_map(|i| (0..N).map(move |j| (i, j))) {
                let term = i32::from(a[i]) * i32::from(b[j]) * if i + j < N { 1 } else { -1 };
                expected[(i + j) % N] = (expected[(i + j) % N] + term).rem_euclid(Q);
            }
            let ([a, b], mut product) = ([a, b].map(transform), Poly::ZERO);
            assert!(a.values().iter().all(|x| x.abs() <= 15_000));
            let b = residues(&b.0).map(|x| x as i16);
            inverse(&mut product, |product| {
                for (index, part) in b.as_chunks().0.iter().enumerate() {
                    multiply_add(product, index, part, &a);
                }
            });
            assert_eq!(residues(&product), expected);
        }
    }

    #[test]
    fn the_inverse_takes_its_largest_inputs() {
        for input in extremes(8191) {
            let mut poly = Poly::ZERO;
            inverse(&mut poly, |values| values.0.0 = input);
            assert_eq!(
                residues(&transform(poly.0).0),
                input.map(|x| (i32::from(x) * R).rem_euclid(Q))
            );
        }
    }
}
