//! The number-theoretic transform (section 7.5), two layers to a pass, and products of transforms.
//!
//! These functions hold nearly all the arithmetic. A kernel that replaces one must keep its bounds.

use crate::field::{multiply, power_times_r, reduce};
use crate::poly::{N, Poly};

/// ζ = 1753 to the bit-reversed powers (appendix B), times R.
static ZETAS: [i32; N] = {
    let (mut zetas, mut index) = ([0; N], 0);
    while index < N {
        zetas[index] = power_times_r(1753, (index as u8).reverse_bits() as u32);
        index += 1;
    }
    zetas
};

/// Calls `butterflies` on each four coefficients that lie `STRIDE` apart in a block of four times
/// that, with the factors that `zetas` gives for the number of the block.
#[inline(always)]
fn pass<const STRIDE: usize>(
    poly: &mut Poly,
    zetas: impl Fn(usize) -> [i32; 3],
    butterflies: impl Fn([i32; 4], [i32; 3]) -> [i32; 4],
) {
    let blocks = poly.0.as_chunks_mut::<STRIDE>().0.as_chunks_mut().0;
    for (block, [a, b, c, d]) in blocks.iter_mut().enumerate() {
        let zetas = zetas(block);
        for i in 0..STRIDE {
            [a[i], b[i], c[i], d[i]] = butterflies([a[i], b[i], c[i], d[i]], zetas);
        }
    }
}

/// Algorithm 41. Bounds: input within ±Q; output within ±6 Q.
#[inline(never)]
pub(crate) fn forward(poly: &mut Poly) {
    forward_pass::<64, 1>(poly);
    forward_pass::<16, 4>(poly);
    forward_pass::<4, 16>(poly);
    forward_pass::<1, 64>(poly);
}

#[inline(always)]
fn forward_pass<const STRIDE: usize, const BLOCKS: usize>(poly: &mut Poly) {
    let zetas = |block| {
        let m = BLOCKS + block;
        [ZETAS[m], ZETAS[2 * m], ZETAS[2 * m + 1]]
    };
    pass::<STRIDE>(poly, zetas, |[a, b, c, d], [outer, left, right]| {
        let butterfly = |x: i32, y, zeta| {
            let product = multiply(y, zeta);
            (x + product, x - product)
        };
        let ((a, c), (b, d)) = (butterfly(a, c, outer), butterfly(b, d, outer));
        let ((a, b), (c, d)) = (butterfly(a, b, left), butterfly(c, d, right));
        [a, b, c, d]
    });
}

/// Algorithm 42, times R, which makes up for the division in a product.
///
/// Bounds: input within ±128 Q; output within ±0.66 Q. An output that is congruent to a value
/// within ±Q/3 is therefore that value.
#[inline(never)]
pub(crate) fn inverse(poly: &mut Poly) {
    // Each layer at most doubles the bound, which ends at 256 * 0.63 Q.
    inverse_pass::<1, 64>(poly, reduce, |x| x);
    inverse_pass::<4, 16>(poly, |x| x, |x| x);
    inverse_pass::<16, 4>(poly, |x| x, |x| x);
    // R^2 / 256.
    const SCALE: i32 = power_times_r(2, 24);
    inverse_pass::<64, 1>(poly, |x| x, |x| multiply(x, SCALE));
}

#[inline(always)]
fn inverse_pass<const STRIDE: usize, const BLOCKS: usize>(
    poly: &mut Poly,
    before: impl Fn(i32) -> i32,
    after: impl Fn(i32) -> i32,
) {
    let zetas = |block| {
        let m: usize = 2 * BLOCKS - 1 - block;
        [ZETAS[m], ZETAS[2 * m + 1], ZETAS[2 * m]]
    };
    pass::<STRIDE>(poly, zetas, |[a, b, c, d], [outer, left, right]| {
        let butterfly = |x: i32, y: i32, zeta| (x + y, multiply(y - x, zeta));
        let (a, b) = butterfly(before(a), before(b), left);
        let (c, d) = butterfly(before(c), before(d), right);
        let ((a, c), (b, d)) = (butterfly(a, c, outer), butterfly(b, d, outer));
        [after(a), after(b), after(c), after(d)]
    });
}

/// Multiplies a transform by `factor / R`. Bounds: inputs within ±6 Q; output within ±0.6 Q.
#[inline(never)]
pub(crate) fn scale(poly: &mut Poly, factor: &Poly) {
    for (x, factor) in poly.0.iter_mut().zip(&factor.0) {
        *x = multiply(*x, *factor);
    }
}

/// Adds `entry * factor / R` to `sum`, where `entry` has three little-endian bytes to a
/// coefficient. Bounds: any entry, and a factor within ±6 Q; adds up to ±0.6 Q.
#[inline(never)]
pub(crate) fn multiply_add_stored(sum: &mut Poly, entry: &[u8; 3 * N], factor: &Poly) {
    let terms = entry.as_chunks().0.iter().zip(&factor.0);
    for (x, (&[low, middle, high], factor)) in sum.0.iter_mut().zip(terms) {
        *x += multiply(i32::from_le_bytes([low, middle, high, 0]), *factor);
    }
}

/// Replaces `poly` by its product with the polynomial whose transform is `factor`. Bounds: as
/// [`forward`] and [`inverse`].
pub(crate) fn convolve(poly: &mut Poly, factor: &Poly) {
    forward(poly);
    scale(poly, factor);
    inverse(poly);
}

#[cfg(test)]
#[expect(clippy::integer_division_remainder_used, reason = "the reference")]
mod tests {
    use core::array::from_fn;

    use super::*;
    use crate::field::Q;

    /// Coefficients of ±`size`, with the signs that make each layer's sums or differences largest.
    fn extremes(size: i32) -> impl Iterator<Item = [i32; N]> {
        let signed =
            move |mask: usize| from_fn(|i| size * (1 - 2 * ((i & mask).count_ones() as i32 & 1)));
        [0, 1, 2, 4, 8, 16, 32, 64, 128, 255].into_iter().map(signed)
    }

    fn is_within(poly: &Poly, bound: i32) -> bool {
        poly.0.iter().all(|x| x.abs() <= bound)
    }

    #[test]
    fn convolution_is_the_product_modulo_x256_plus_1() {
        let b: [i32; N] = from_fn(|i| (i * i * i * 97) as i32 % Q);
        let mut factor = Poly(b);
        forward(&mut factor);
        for a in extremes(Q - 1) {
            let term = |i: usize, j: usize| {
                i64::from(a[j]) * i64::from(if j <= i { b[i - j] } else { -b[N + i - j] })
            };
            let expected =
                from_fn(|i| (0..N).map(|j| term(i, j)).sum::<i64>().rem_euclid(Q.into()));
            let mut product = Poly(a);
            convolve(&mut product, &factor);
            assert_eq!(product.0.map(|x| i64::from(x.rem_euclid(Q))), expected);
        }
    }

    /// An overflow on the way would panic here.
    #[test]
    fn extreme_inputs_keep_the_bounds() {
        for mut poly in extremes(Q).chain(extremes(-Q)).map(Poly) {
            forward(&mut poly);
            assert!(is_within(&poly, 6 * Q));
        }
        // The second size has the largest remainder that `reduce` leaves.
        for mut poly in extremes(128 * Q).chain(extremes((255 << 22) - 1)).map(Poly) {
            inverse(&mut poly);
            assert!(is_within(&poly, Q / 100 * 66));
        }
    }
}
