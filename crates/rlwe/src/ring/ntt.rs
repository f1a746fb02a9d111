//! The number-theoretic transforms for n = 512 and 1024, two layers to a pass.
//!
//! They are in NewHope's order: coefficients are bit-reversed and values are not. Bounds are in
//! units of h = (q - 1) / 2, and an `i16` holds 5 h. A product is centred, so it adds at most h.
//!
//! With `TUNED`, a core with the DSP extension runs the passes of `arch`, which keep these bounds.

use super::field::{Factor, power};

/// The specification's gamma, a primitive 2n-th root of unity.
const fn root(n: usize) -> i32 {
    if n == 512 { 10968 } else { 7 }
}

/// Entry d + j is for butterfly j of the layer at distance d: a 4d-th root to the power 2j + 1.
const fn twiddle_table<const N: usize>() -> [Factor; N] {
    let (mut table, mut index) = ([Factor::ONE; N], 1);
    while index < N {
        let layer = index.ilog2();
        let odd = 2 * (index - (1 << layer)) + 1;
        table[index] = Factor::of(power(root(N), odd * (N >> (layer + 1))));
        index += 1;
    }
    table
}

#[inline(always)]
fn twiddles<const N: usize>() -> &'static [Factor] {
    static FOR_512: [Factor; 512] = twiddle_table();
    static FOR_1024: [Factor; 1024] = twiddle_table();
    const { assert!(N == 512 || N == 1024, "n is 512 or 1024") };
    if N == 512 { &FOR_512 } else { &FOR_1024 }
}

/// Replaces `v` with `V[k] = sum of v[rev(i)] gamma^((2k + 1) i)`. Bounds: h in, 3 h out.
pub(super) fn forward<const N: usize, const TUNED: bool>(v: &mut [i16; N]) {
    forward_pass::<N, 1, false, TUNED>(v); // 3 h
    forward_pass::<N, 4, false, TUNED>(v); // 5 h
    forward_pass::<N, 16, true, TUNED>(v); // 3 h
    forward_pass::<N, 64, false, TUNED>(v); // 5 h
    if const { N == 1024 } {
        return forward_pass::<N, 256, true, TUNED>(v);
    }
    let (low, high) = v.split_at_mut(256);
    for ((low, high), twiddle) in low.iter_mut().zip(high).zip(&twiddles::<N>()[256..]) {
        let (even, odd) = (Factor::ONE.times((*low).into()), twiddle.times((*high).into()));
        (*low, *high) = (narrow(even + odd), narrow(even - odd));
    }
}

/// Undoes [`forward`], but for a factor of n. Bounds: h in, 2 h out.
pub(super) fn inverse<const N: usize, const TUNED: bool>(v: &mut [i16; N]) {
    if const { N == 1024 } {
        inverse_pass::<N, 256, TUNED>(v);
    } else {
        let (low, high) = v.split_at_mut(256);
        for ((low, high), twiddle) in low.iter_mut().zip(high).zip(twiddles::<N>().iter().rev()) {
            let (x0, x1) = (i32::from(*low), i32::from(*high));
            (*low, *high) = (narrow(x0 + x1), narrow(twiddle.times(x1 - x0)));
        }
    }
    inverse_pass::<N, 64, TUNED>(v);
    inverse_pass::<N, 16, TUNED>(v);
    inverse_pass::<N, 4, TUNED>(v);
    inverse_pass::<N, 1, TUNED>(v);
}

/// The layers at distances `D` and 2 `D`. Only the first value of four is never multiplied, so
/// reducing it alone brings the bound back to 3 h.
#[inline(never)]
fn forward_pass<const N: usize, const D: usize, const REDUCE: bool, const TUNED: bool>(
    v: &mut [i16; N],
) {
    #[cfg(arm_dsp)]
    if TUNED {
        return super::arch::forward_pass::<N, D, REDUCE>(v, twiddles::<N>());
    }
    let table = twiddles::<N>();
    for j in 0..D {
        let (inner, outer0, outer1) = (table[D + j], table[2 * D + j], table[3 * D + j]);
        for [v0, v1, v2, v3] in quarters::<D>(v) {
            let x0 = if REDUCE { Factor::ONE.times(v0[j].into()) } else { v0[j].into() };
            let (x1, x3) = (inner.times(v1[j].into()), inner.times(v3[j].into()));
            let x2 = i32::from(v2[j]);
            let (y0, y1) = (x0 + x1, x0 - x1);
            let (y2, y3) = (outer0.times(x2 + x3), outer1.times(x2 - x3));
            (v0[j], v2[j]) = (narrow(y0 + y2), narrow(y0 - y2));
            (v1[j], v3[j]) = (narrow(y1 + y3), narrow(y1 - y3));
        }
    }
}

/// The layers at distances 2 `D` and `D`. Bounds: 2 h in, 2 h out.
///
/// The inverse of a layer's twiddle j is minus its twiddle d - 1 - j, so one table serves both ways.
#[inline(never)]
fn inverse_pass<const N: usize, const D: usize, const TUNED: bool>(v: &mut [i16; N]) {
    #[cfg(arm_dsp)]
    if TUNED {
        return super::arch::inverse_pass::<N, D>(v, twiddles::<N>());
    }
    let table = twiddles::<N>();
    for j in 0..D {
        let mirror = D - 1 - j;
        let inner = table[D + mirror];
        let (outer0, outer1) = (table[3 * D + mirror], table[2 * D + mirror]);
        for [v0, v1, v2, v3] in quarters::<D>(v) {
            let (x0, x2) = (i32::from(v0[j]), i32::from(v2[j]));
            let (y0, y2) = (x0 + x2, outer0.times(x2 - x0));
            let (x1, x3) = (i32::from(v1[j]), i32::from(v3[j]));
            let (y1, y3) = (x1 + x3, outer1.times(x3 - x1));
            (v0[j], v1[j]) = (narrow(Factor::ONE.times(y0 + y1)), narrow(inner.times(y1 - y0)));
            (v2[j], v3[j]) = (narrow(y2 + y3), narrow(inner.times(y3 - y2)));
        }
    }
}

#[inline(always)]
fn quarters<const D: usize>(v: &mut [i16]) -> &mut [[[i16; D]; 4]] {
    v.as_chunks_mut().0.as_chunks_mut().0
}

#[inline(always)]
fn narrow(x: i32) -> i16 {
    debug_assert!(i16::try_from(x).is_ok());
    x as i16
}

/// Swaps `v[i]` with `v[rev(i)]`.
///
/// An index is four top bits, a middle and four bottom bits. Listing pairs of ends finds every swap
/// without reversing a whole index, which is slow on cores with no instruction for it.
#[inline(never)]
pub(super) fn reverse_order<const N: usize>(v: &mut [i16; N]) {
    const REVERSED: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
    let end = |top: usize, bottom: usize| top * (N >> 4) + usize::from(REVERSED[bottom] & 15);
    for top in 0..16 {
        for bottom in 0..top {
            let (here, there) = (end(top, bottom), end(bottom, top));
            v.swap(here, there);
            if N == 512 {
                v.swap(here + 16, there + 16);
            } else {
                v.swap(here + 16, there + 32);
                v.swap(here + 32, there + 16);
                v.swap(here + 48, there + 48);
            }
        }
        if N == 1024 {
            v.swap(end(top, top) + 16, end(top, top) + 32);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::field::{HALF_Q, Q, reduce};
    use super::*;

    fn reversed<const N: usize>(index: usize) -> usize {
        index.reverse_bits() >> (usize::BITS - N.ilog2())
    }

    fn check<const N: usize>(input: &[i16]) {
        let input: [i16; N] = *input.first_chunk().unwrap();
        let mut values = input;
        forward::<N, false>(&mut values);
        for (k, value) in values.iter().enumerate() {
            let point = power(root(N), 2 * k + 1);
            let step =
                |sum: i32, i| (sum * point + i32::from(input[reversed::<N>(i)])).rem_euclid(Q);
            assert_eq!(reduce((*value).into()), (0..N).rev().fold(0, step));
            assert!(i32::from(*value).abs() <= 3 * HALF_Q);
        }

        let mut back = values.map(|value| Factor::ONE.times(value.into()) as i16);
        inverse::<N, false>(&mut back);
        for (back, input) in back.into_iter().zip(input) {
            assert_eq!(reduce(back.into()), (i32::from(input) * N as i32).rem_euclid(Q));
            assert!(i32::from(back).abs() <= 2 * HALF_Q);
        }
    }

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(12))]

        #[test]
        fn transforms_follow_their_definition(
            input in prop::collection::vec(prop_oneof![Just(6144), Just(-6144), -6144_i16..=6144], 1024),
        ) {
            check::<512>(&input);
            check::<1024>(&input);
        }
    }

    #[test]
    fn every_index_is_reversed() {
        fn check<const N: usize>() {
            let mut v: [i16; N] = core::array::from_fn(|index| index as i16);
            reverse_order(&mut v);
            assert_eq!(v, core::array::from_fn(|index| reversed::<N>(index) as i16));
        }
        check::<512>();
        check::<1024>();
    }
}
