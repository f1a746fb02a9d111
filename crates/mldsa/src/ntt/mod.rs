//! The number-theoretic transform (section 7.5), and products of transforms.

mod arch;
#[cfg(any(not(arm_dsp), feature = "self-test"))]
mod factor;
#[cfg(any(not(arm_dsp), feature = "self-test"))]
pub(crate) mod portable;
pub(crate) mod small;

#[cfg(not(arm_dsp))]
pub(crate) use self::portable as kernel;
#[cfg(arm_dsp)]
pub(crate) use crate::arch as kernel;
use crate::field::{Q, canonical, multiply, power_times_r, product};
use crate::poly::{N, Poly};

/// ζ = 1753 to a bit-reversed power (appendix B), times R. For constants only.
pub(crate) const fn zeta(index: usize) -> i32 {
    power_times_r(1753, (index as u8).reverse_bits() as u32)
}

/// What the last layer of the inverse multiplies its sums by: R / 256, times R.
pub(crate) const SCALE: i32 = power_times_r(2, 24);
/// What it multiplies its differences by.
pub(crate) const LAST_ZETA: i32 = product(zeta(1), 1 << 24);

/// The transform of a polynomial: an element of T_q. It is wiped on drop.
///
/// A variable keeps one type for life. [`forward`] and [`inverse`] lend its memory as the other
/// type to a closure, which writes their input there, and then work in place.
#[repr(transparent)]
pub struct Transform(Poly);

impl Transform {
    pub(crate) const ZERO: Self = Self(Poly::ZERO);

    #[inline(always)]
    pub(crate) fn values(&self) -> &[i32; N] {
        &self.0.0
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

/// Sets `out` to the transform of what `fill` writes (algorithm 41).
///
/// Bounds: input within ±Q; output within ±8 Q.
#[inline(always)]
pub(crate) fn forward(out: &mut Transform, fill: impl FnOnce(&mut Poly)) {
    fill(&mut out.0);
    kernel::forward(&mut out.0);
}

/// As [`forward`], if `fill` returns `true`. Returns what it did.
#[inline(always)]
#[must_use = "after `false`, there is no transform"]
pub(crate) fn try_forward(out: &mut Transform, fill: impl FnOnce(&mut Poly) -> bool) -> bool {
    let is_filled = fill(&mut out.0);
    if is_filled {
        kernel::forward(&mut out.0);
    }
    is_filled
}

/// As [`forward`], in the memory of `scratch`, which is then only good for overwriting.
#[inline(always)]
pub(crate) fn forward_in(scratch: &mut Poly, fill: impl FnOnce(&mut Poly)) -> &Transform {
    let out = arch::room_for_transform(scratch);
    forward(out, fill);
    out
}

/// Sets `out` to the inverse of what `fill` writes (algorithm 42), times R, which makes up for the
/// division in a product. Bounds: input within ±16 Q; output in `0..Q`.
#[inline(always)]
pub(crate) fn inverse(out: &mut Poly, fill: impl FnOnce(&mut Transform)) {
    fill(arch::room_for_transform(out));
    leave_transform(out);
}

/// As [`inverse`], for a vector.
#[inline(always)]
pub(crate) fn inverse_each(out: &mut [Poly], fill: impl FnOnce(&mut [Transform])) {
    fill(arch::room_for_transforms(out));
    out.iter_mut().for_each(leave_transform);
}

#[inline(never)]
fn leave_transform(sum: &mut Poly) {
    kernel::inverse(sum);
    for x in &mut sum.0 {
        *x = canonical(*x);
    }
}

/// Multiplies by `factor / R`. Bounds: inputs within ±8 Q; output within ±0.7 Q.
#[inline(never)]
pub(crate) fn scale(transform: &mut Transform, factor: &Transform) {
    for (x, factor) in transform.0.0.iter_mut().zip(factor.values()) {
        *x = multiply(*x, *factor);
    }
}

/// Adds `entry * factor / R` to `sum`, where `entry` has three little-endian bytes to a
/// coefficient. Bounds: any entry, and a factor within ±8 Q; adds up to ±0.6 Q.
#[inline(never)]
pub(crate) fn multiply_add_stored(sum: &mut Transform, entry: &[u8; 3 * N], factor: &Transform) {
    let terms = entry.as_chunks::<12>().0.iter().zip(factor.values().as_chunks::<4>().0);
    for (sums, (bytes, factors)) in sum.0.0.as_chunks_mut::<4>().0.iter_mut().zip(terms) {
        let word = |at: usize| u32::from_le_bytes(core::array::from_fn(|k| bytes[at + k]));
        let [a, b, c] = [word(0), word(4), word(8)];
        let values = [a << 8, a >> 16 | b << 16, b >> 8 | c << 24, c].map(|top| top >> 8);
        for ((x, value), factor) in sums.iter_mut().zip(values).zip(factors) {
            *x += multiply(value as i32, *factor);
        }
    }
}

/// Takes the candidates below Q as the coefficients of an entry from number `done` on, and adds
/// their products with `factor / R` to `sum`. Returns how many are done then. Three lanes hold eight
/// candidates, which are public. Bounds: as [`multiply_add_stored`].
#[inline(always)]
pub(crate) fn multiply_add_accepted(
    sum: &mut Transform,
    factor: &Transform,
    done: usize,
    lanes: &[[u64; 3]],
) -> usize {
    kernel::multiply_add_accepted(&mut sum.0, &factor.0, done, lanes)
}

/// As [`multiply_add_accepted`], slowly, for the four candidates in three words. It is part of the
/// kernels, which take a `Poly` whichever domain its numbers are in.
#[cold]
#[inline(never)]
pub(crate) fn multiply_add_singly(
    sum: &mut Poly,
    factor: &Poly,
    mut done: usize,
    words: [u32; 3],
) -> usize {
    for candidate in candidates(words) {
        if candidate < Q && done < N {
            sum.0[done] += multiply(candidate, factor.0[done]);
            done += 1;
        }
    }
    done
}

#[inline(always)]
pub(crate) fn words_of(&[a, b, c]: &[u64; 3]) -> [[u32; 3]; 2] {
    let high = |lane: u64| (lane >> 32) as u32;
    [[a as u32, high(a), b as u32], [high(b), c as u32, high(c)]]
}

#[inline(always)]
fn candidates([a, b, c]: [u32; 3]) -> [i32; 4] {
    let candidate = |triple: u32| triple as i32 & 0x7F_FFFF;
    [candidate(a), candidate(a >> 24 | b << 8), candidate(b >> 16 | c << 16), candidate(c >> 8)]
}

/// Replaces `poly` by its product with the polynomial whose transform is `factor`.
///
/// Bounds: input within ±Q; output within ±0.66 Q. An output that is congruent to a value within
/// ±Q/3 is therefore that value.
pub(crate) fn convolve(poly: &mut Poly, factor: &Transform) {
    kernel::forward(poly);
    scale(arch::room_for_transform(poly), factor);
    kernel::inverse(poly);
}

#[cfg(test)]
#[expect(clippy::integer_division_remainder_used, reason = "the reference")]
mod tests {
    use core::array::from_fn;

    use super::*;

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
        let mut factor = Transform::ZERO;
        forward(&mut factor, |poly| poly.0 = b);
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
            kernel::forward(&mut poly);
            assert!(is_within(&poly, 8 * Q));
        }
        // The second size has the largest remainder that `reduce` leaves in a sum of four.
        for mut poly in extremes(16 * Q).chain(extremes((127 << 20) - 1)).map(Poly) {
            kernel::inverse(&mut poly);
            assert!(is_within(&poly, Q / 100 * 66));
        }
    }
}
