//! The passes of [`ntt`](super::ntt) with two coefficients to a register. Here every value on the
//! way must fit an `i16`, which holds 5 H.

use super::field::Factor;
use super::ntt::{nodes, root};
use crate::arch::Pair;

/// Bounds: 3 H in, 4 H on the way, 3 H out.
#[inline(always)]
pub(super) fn forward_pass<const D: usize>(values: &mut [i16], first: usize) {
    for (node, quarters) in (first..).zip(nodes::<D>(values)) {
        let (top, left, right) = (root(node), root(2 * node), root(2 * node + 1));
        across(quarters, |[x0, x1, x2, x3]| {
            let (x0, x2, x3) = (Factor::ONE.times_both(x0), top.times_both(x2), top.times_both(x3));
            let (y0, y1) = (x0 + x2, left.times_both(x1 + x3));
            let (y2, y3) = (x0 - x2, right.times_both(x1 - x3));
            [y0 + y1, y0 - y1, y2 + y3, y2 - y3]
        });
    }
}

/// Bounds: 2 H in, 4 H on the way, 2 H out.
#[inline(always)]
pub(super) fn inverse_pass<const D: usize>(values: &mut [i16], first_mirror: usize) {
    for (index, quarters) in nodes::<D>(values).iter_mut().enumerate() {
        let mirror = first_mirror - index;
        let (top, left, right) = (root(mirror), root(2 * mirror + 1), root(2 * mirror));
        across(quarters, |[x0, x1, x2, x3]| {
            let (y0, y1) = (Factor::ONE.times_both(x0 + x1), left.times_both(x1 - x0));
            let (y2, y3) = (Factor::ONE.times_both(x2 + x3), right.times_both(x3 - x2));
            [y0 + y2, y1 + y3, top.times_both(y2 - y0), top.times_both(y3 - y1)]
        });
    }
}

/// Applies `butterflies` to the pairs at each place in the four quarters.
#[inline(always)]
fn across<const D: usize>(
    [v0, v1, v2, v3]: &mut [[i16; D]; 4],
    butterflies: impl Fn([Pair; 4]) -> [Pair; 4],
) {
    let (v0, v1) = (v0.as_chunks_mut().0, v1.as_chunks_mut().0);
    let (v2, v3) = (v2.as_chunks_mut().0, v3.as_chunks_mut().0);
    for at in 0..D / 2 {
        let pairs = [Pair::new(v0[at]), Pair::new(v1[at]), Pair::new(v2[at]), Pair::new(v3[at])];
        let [y0, y1, y2, y3] = butterflies(pairs);
        (v0[at], v1[at], v2[at], v3[at]) = (y0.get(), y1.get(), y2.get(), y3.get());
    }
}
