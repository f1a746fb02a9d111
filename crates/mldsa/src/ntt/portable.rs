//! The portable kernels. The transforms take two layers to a pass.

use core::sync::atomic::{Ordering, compiler_fence};

use super::factor::Factor;
use super::{LAST_ZETA, SCALE, candidates, multiply_add_singly, words_of, zeta};
use crate::field::{Q, multiply, reduce};
use crate::poly::{N, Poly};

static ZETAS: [Factor; N] = {
    let (mut zetas, mut index) = ([Factor::new(0); N], 0);
    while index < N {
        zetas[index] = Factor::new(zeta(index));
        index += 1;
    }
    zetas
};

/// Calls `butterflies` on each four coefficients that lie `STRIDE` apart in a block of four times
/// that, with the factors that `zetas` gives for the number of the block.
#[inline(always)]
fn pass<const STRIDE: usize>(
    poly: &mut Poly,
    zetas: impl Fn(usize) -> [Factor; 3],
    butterflies: impl Fn([i32; 4], [Factor; 3]) -> [i32; 4],
) {
    let blocks = poly.0.as_chunks_mut::<STRIDE>().0.as_chunks_mut().0;
    for (block, [a, b, c, d]) in blocks.iter_mut().enumerate() {
        let zetas = zetas(block);
        for i in 0..STRIDE {
            [a[i], b[i], c[i], d[i]] = butterflies([a[i], b[i], c[i], d[i]], zetas);
            // On a chip, this keeps unrolled turns apart, which together would not fit the registers.
            if cfg!(target_os = "none") {
                compiler_fence(Ordering::SeqCst);
            }
        }
    }
}

/// Each layer adds under 0.76 Q.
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
        let ((a, c), (b, d)) = (cooley_tukey(a, c, outer), cooley_tukey(b, d, outer));
        let ((a, b), (c, d)) = (cooley_tukey(a, b, left), cooley_tukey(c, d, right));
        [a, b, c, d]
    });
}

#[inline(always)]
fn cooley_tukey(x: i32, y: i32, zeta: Factor) -> (i32, i32) {
    let product = zeta.times(y);
    (x + product, x - product)
}

/// With the sum of four reduced, the first pass leaves everything within ±1.6 Q. Each further layer
/// at most doubles that, so the last one multiplies values within ±103 Q.
#[inline(never)]
pub(crate) fn inverse(poly: &mut Poly) {
    inverse_pass::<1, 64>(poly, gentleman_sande, reduce);
    inverse_pass::<4, 16>(poly, gentleman_sande, |a| a);
    inverse_pass::<16, 4>(poly, gentleman_sande, |a| a);
    let scaled = |x: i32, y: i32, _| (multiply(x + y, SCALE), multiply(y - x, LAST_ZETA));
    inverse_pass::<64, 1>(poly, scaled, |a| a);
}

/// `second` is the butterfly of the second layer, and `finish` gets the sum of all four.
#[inline(always)]
fn inverse_pass<const STRIDE: usize, const BLOCKS: usize>(
    poly: &mut Poly,
    second: impl Fn(i32, i32, Factor) -> (i32, i32),
    finish: impl Fn(i32) -> i32,
) {
    let zetas = |block| {
        let m: usize = 2 * BLOCKS - 1 - block;
        [ZETAS[m], ZETAS[2 * m + 1], ZETAS[2 * m]]
    };
    pass::<STRIDE>(poly, zetas, |[a, b, c, d], [outer, left, right]| {
        let ((a, b), (c, d)) = (gentleman_sande(a, b, left), gentleman_sande(c, d, right));
        let ((a, c), (b, d)) = (second(a, c, outer), second(b, d, outer));
        [finish(a), b, c, d]
    });
}

#[inline(always)]
fn gentleman_sande(x: i32, y: i32, zeta: Factor) -> (i32, i32) {
    (x + y, zeta.times(y - x))
}

#[inline(always)]
pub(crate) fn multiply_add_accepted(
    sum: &mut Poly,
    factor: &Poly,
    mut done: usize,
    lanes: &[[u64; 3]],
) -> usize {
    for lanes in lanes {
        let [first, second] = words_of(lanes);
        done = multiply_add_four(sum, factor, done, first);
        done = multiply_add_four(sum, factor, done, second);
    }
    done
}

#[inline(always)]
fn multiply_add_four(sum: &mut Poly, factor: &Poly, done: usize, words: [u32; 3]) -> usize {
    let [a, b, c, d] = candidates(words);
    // All but one in a thousand are accepted.
    if done > N - 4 || a >= Q || b >= Q || c >= Q || d >= Q {
        return multiply_add_singly(sum, factor, done, words);
    }
    sum.0[done] += multiply(a, factor.0[done]);
    sum.0[done + 1] += multiply(b, factor.0[done + 1]);
    sum.0[done + 2] += multiply(c, factor.0[done + 2]);
    sum.0[done + 3] += multiply(d, factor.0[done + 3]);
    done + 4
}
