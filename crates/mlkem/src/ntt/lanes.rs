//! The kernels for hosts, as plain loops of 16-bit arithmetic, which the compiler turns
//! into SSE2 or Neon. They agree with the portable ones modulo q, and keep the same bounds.

#![expect(clippy::integer_division_remainder_used, reason = "of indices, by powers of two")]

use super::{LAST_ZETA, PART, Part, SCALE, ZETAS};
use crate::field::{Factor, OFFSET, Q, Q_INVERSE};
use crate::poly::{N, Poly};

#[inline(always)]
fn high_half(a: i16, b: i16) -> i16 {
    ((i32::from(a) * i32::from(b)) >> 16) as i16
}

/// A 32-bit number as `low + 2^16 high`, modulo 2^32.
const fn halves(bits: u32) -> (i16, i16) {
    (bits as i16, (bits.wrapping_add(0x8000) >> 16) as i16)
}

/// Bits 16 to 31 of the product.
#[inline(always)]
fn top_half(x: i16, (low, high): (i16, i16)) -> i16 {
    high_half(x, low).wrapping_add(x.wrapping_mul(high))
}

/// The last step of Plantard's method. The offset also outweighs a top half that is 1 too low.
#[inline(always)]
fn finish(top_half: i16) -> i16 {
    high_half(top_half.wrapping_add(OFFSET as i16), Q as i16)
}

/// A factor for each of the 128 butterflies of a layer, or for each pair of a product.
struct Factors {
    low: [i16; N / 2],
    high: [i16; N / 2],
}

impl Factors {
    const ZERO: Self = Self { low: [0; _], high: [0; _] };

    const fn set(&mut self, at: usize, bits: u32) {
        (self.low[at], self.high[at]) = halves(bits);
    }

    const fn of_layer(distance: usize, is_inverse: bool) -> Self {
        let (mut factors, mut at, blocks) = (Self::ZERO, 0, N / 2 / distance);
        while at < N / 2 {
            let block = if is_inverse { blocks - 1 - at / distance } else { at / distance };
            factors.set(at, ZETAS[blocks + block].bits());
            at += 1;
        }
        factors
    }

    #[inline(always)]
    fn times(&self, at: usize, x: i16) -> i16 {
        finish(top_half(x, (self.low[at], self.high[at])))
    }
}

#[inline(always)]
fn times(factor: Factor, x: i16) -> i16 {
    finish(top_half(x, halves(factor.bits())))
}

/// Calls `butterfly` with its number, on each two coefficients that lie `DISTANCE` apart.
#[inline(always)]
fn layer<const DISTANCE: usize>(
    f: &mut [i16; N],
    butterfly: impl Fn(usize, i16, i16) -> (i16, i16),
) {
    let blocks = f.as_chunks_mut::<DISTANCE>().0.as_chunks_mut().0;
    if DISTANCE >= 8 {
        for (block, [a, b]) in blocks.iter_mut().enumerate() {
            for at in 0..DISTANCE {
                (a[at], b[at]) = butterfly(block * DISTANCE + at, a[at], b[at]);
            }
        }
        return;
    }
    // A vector spans several blocks, so their halves are sorted first.
    let mut sorted = Poly::ZERO;
    let (a, b) = sorted.0.split_at_mut(N / 2);
    for ((block, a), b) in blocks.iter().zip(a.as_chunks_mut().0).zip(b.as_chunks_mut().0) {
        [*a, *b] = *block;
    }
    for at in 0..N / 2 {
        (a[at], b[at]) = butterfly(at, a[at], b[at]);
    }
    for ((block, a), b) in blocks.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0) {
        *block = [*a, *b];
    }
}

#[inline(always)]
fn cooley_tukey<const DISTANCE: usize>(f: &mut [i16; N]) {
    let zetas = &const { Factors::of_layer(DISTANCE, false) };
    layer::<DISTANCE>(f, |at, a, b| (a + zetas.times(at, b), a - zetas.times(at, b)));
}

#[inline(always)]
fn gentleman_sande<const DISTANCE: usize>(f: &mut [i16; N], sum: impl Fn(i16) -> i16) {
    let zetas = &const { Factors::of_layer(DISTANCE, true) };
    layer::<DISTANCE>(f, |at, a, b| (sum(a + b), zetas.times(at, b - a)));
}

#[inline(never)]
pub(crate) fn forward(Poly(f): &mut Poly) {
    cooley_tukey::<128>(f);
    cooley_tukey::<64>(f);
    cooley_tukey::<32>(f);
    cooley_tukey::<16>(f);
    cooley_tukey::<8>(f);
    cooley_tukey::<4>(f);
    cooley_tukey::<2>(f);
}

/// Sums have only 16 bits, so they are reduced once they reach 4 * 8191, and again at 16 * 1665.
#[inline(never)]
pub(crate) fn inverse(Poly(f): &mut Poly) {
    gentleman_sande::<2>(f, |sum| sum);
    gentleman_sande::<4>(f, |sum| times(Factor::ONE, sum));
    gentleman_sande::<8>(f, |sum| sum);
    gentleman_sande::<16>(f, |sum| sum);
    gentleman_sande::<32>(f, |sum| sum);
    gentleman_sande::<64>(f, |sum| times(Factor::ONE, sum));
    layer::<128>(f, |_, a, b| (times(SCALE, a + b), times(LAST_ZETA, b - a)));
}

#[inline(never)]
pub(crate) fn multiply_add(sum: &mut Poly, index: usize, a: &Part, b: &Poly) {
    static WRAPS: Factors = {
        let (mut factors, mut at) = (Factors::ZERO, 0);
        while at < N / 2 {
            let zeta = ZETAS[64 + at / 2].bits();
            factors.set(at, if at % 2 == 0 { zeta } else { zeta.wrapping_neg() });
            at += 1;
        }
        factors
    };
    // `x / q` modulo 2^32, in the form of `halves`.
    let prepared = |x: i16| {
        let inverse = const { halves(Q_INVERSE as u32) };
        let low = x.wrapping_mul(inverse.0);
        (low, top_half(x, inverse).wrapping_sub(low >> 15))
    };
    let (sum, b) = (&mut sum.0.as_chunks_mut::<PART>().0[index], &b.0.as_chunks::<PART>().0[index]);
    let (sum, a, b) = (sum.as_chunks_mut::<2>().0, a.as_chunks::<2>().0, b.as_chunks::<2>().0);
    for at in 0..PART / 2 {
        let (a0, a1, b0, b1) = (prepared(a[at][0]), prepared(a[at][1]), b[at][0], b[at][1]);
        let wrapped = WRAPS.times(PART / 2 * (index & 3) + at, b1);
        sum[at][0] += finish(top_half(b0, a0).wrapping_add(top_half(wrapped, a1)));
        sum[at][1] += finish(top_half(b1, a0).wrapping_add(top_half(b0, a1)));
    }
}
