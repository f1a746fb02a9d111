//! The number-theoretic transform and the product of transforms (section 4.3).
//!
//! Two or three layers are done per pass over memory, on 32-bit values in registers. These three
//! functions are where an assembly kernel would go: it need only keep their bounds.

use crate::field::{Factor, Q, R, power, reduce};
use crate::poly::{N, Poly};

/// 17 to the power BitRev7(i) (appendix A).
const fn zeta(i: usize) -> i32 {
    power(17, (i as u8).reverse_bits() as u32 >> 1)
}

static ZETAS: [Factor; 128] = {
    let (mut zetas, mut i) = ([Factor::ONE; 128], 0);
    while i < 128 {
        zetas[i] = Factor::new(zeta(i));
        i += 1;
    }
    zetas
};

/// Binds the names to coefficients `$stride` apart, runs `$body`, and stores them again.
macro_rules! in_registers {
    ($block:ident, $offset:ident, $stride:expr, [$($x:ident $k:literal),*], $body:block) => {
        $(let mut $x = i32::from($block[$offset + $k * $stride]);)*
        $body
        $($block[$offset + $k * $stride] = $x as i16;)*
    };
}

/// Algorithm 9. Bounds: input within ±Q; each layer adds 1664, so the output is within ±15,000.
#[inline(never)]
pub(crate) fn forward(Poly(f): &mut Poly) {
    for j in 0..32 {
        in_registers!(f, j, 32, [a 0, b 1, c 2, d 3, e 4, g 5, h 6, i 7], {
            spread(&mut a, &mut e, ZETAS[1]);
            spread(&mut b, &mut g, ZETAS[1]);
            spread(&mut c, &mut h, ZETAS[1]);
            spread(&mut d, &mut i, ZETAS[1]);
            spread_twice([&mut a, &mut b, &mut c, &mut d], 2);
            spread_twice([&mut e, &mut g, &mut h, &mut i], 3);
        });
    }
    for (index, block) in f.as_chunks_mut::<32>().0.iter_mut().enumerate() {
        for j in 0..8 {
            in_registers!(block, j, 8, [a 0, b 1, c 2, d 3], {
                spread_twice([&mut a, &mut b, &mut c, &mut d], 8 + index);
            });
        }
    }
    for (index, block) in f.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        for j in 0..2 {
            in_registers!(block, j, 2, [a 0, b 1, c 2, d 3], {
                spread_twice([&mut a, &mut b, &mut c, &mut d], 32 + index);
            });
        }
    }
}

#[inline(always)]
fn spread(a: &mut i32, b: &mut i32, zeta: Factor) {
    let t = zeta.times(*b);
    (*a, *b) = (*a + t, *a - t);
}

/// Two layers, of which the first uses `ZETAS[i]`.
#[inline(always)]
fn spread_twice([a, b, c, d]: [&mut i32; 4], i: usize) {
    spread(a, c, ZETAS[i]);
    spread(b, d, ZETAS[i]);
    spread(a, b, ZETAS[2 * i]);
    spread(c, d, ZETAS[2 * i + 1]);
}

/// Algorithm 10, times R, which makes up for [`multiply_add`].
///
/// Bounds: input within ±8191; output within ±1664.
#[inline(never)]
pub(crate) fn inverse(Poly(f): &mut Poly) {
    const SCALE: i32 = power(128, Q as u32 - 2) * R;
    const LAST_ZETA: Factor = Factor::new(SCALE.rem_euclid(Q) * zeta(1));

    for (index, block) in f.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        for j in 0..2 {
            in_registers!(block, j, 2, [a 0, b 1, c 2, d 3], {
                gather_twice([&mut a, &mut b, &mut c, &mut d], 63 - index);
            });
        }
    }
    for (index, block) in f.as_chunks_mut::<32>().0.iter_mut().enumerate() {
        for j in 0..8 {
            in_registers!(block, j, 8, [a 0, b 1, c 2, d 3], {
                gather_twice([&mut a, &mut b, &mut c, &mut d], 15 - index);
                // The sum of up to 16 inputs would not fit 16 bits.
                a = Factor::ONE.times(a);
            });
        }
    }
    let last = |a: &mut i32, b: &mut i32| {
        (*a, *b) = (const { Factor::new(SCALE) }.times(*a + *b), LAST_ZETA.times(*b - *a));
    };
    for j in 0..32 {
        in_registers!(f, j, 32, [a 0, b 1, c 2, d 3, e 4, g 5, h 6, i 7], {
            gather_twice([&mut a, &mut b, &mut c, &mut d], 3);
            gather_twice([&mut e, &mut g, &mut h, &mut i], 2);
            last(&mut a, &mut e);
            last(&mut b, &mut g);
            last(&mut c, &mut h);
            last(&mut d, &mut i);
        });
    }
}

#[inline(always)]
fn gather(a: &mut i32, b: &mut i32, zeta: Factor) {
    (*a, *b) = (*a + *b, zeta.times(*b - *a));
}

/// Two layers, of which the second uses `ZETAS[i]`. `a` ends as the sum of all four; the others are
/// within ±3328.
#[inline(always)]
fn gather_twice([a, b, c, d]: [&mut i32; 4], i: usize) {
    gather(a, b, ZETAS[2 * i + 1]);
    gather(c, d, ZETAS[2 * i]);
    gather(a, c, ZETAS[i]);
    gather(b, d, ZETAS[i]);
}

/// How many coefficients [`multiply_add`] takes at once, so that one factor need never be whole.
pub(crate) const PART: usize = 64;

/// One of the four parts of a transform.
pub(crate) type Part = [i16; PART];

/// Adds `a * b / R` to `sum` (algorithms 11 and 12), in the part with this index.
///
/// Bounds: `a` and `b` within ±15,000; adds at most ±1664.
#[inline(never)]
pub(crate) fn multiply_add(sum: &mut Poly, index: usize, a: &Part, b: &Poly) {
    let index = index & 3;
    let sum = sum.0.as_chunks_mut::<PART>().0[index].as_chunks_mut::<4>().0;
    let b = b.0.as_chunks::<PART>().0[index].as_chunks::<4>().0;
    let zetas = &ZETAS[N >> 2..].as_chunks::<{ PART >> 2 }>().0[index];
    for (((sum, a), b), zeta) in sum.iter_mut().zip(a.as_chunks::<4>().0).zip(b).zip(zetas) {
        // Neighbouring pairs are modulo X^2 - zeta and X^2 + zeta.
        let mut pair = |at: usize, sign: i32| {
            let (a0, a1) = (i32::from(a[at]), i32::from(a[at + 1]));
            let (b0, b1) = (i32::from(b[at]), i32::from(b[at + 1]));
            sum[at] += reduce(a0 * b0 + sign * (a1 * zeta.times(b1))) as i16;
            sum[at + 1] += reduce(a0 * b1 + a1 * b0) as i16;
        };
        pair(0, 1);
        pair(2, -1);
    }
}

#[cfg(test)]
#[expect(clippy::integer_division_remainder_used, reason = "the model has no secrets")]
mod tests {
    use core::array::from_fn;

    use super::*;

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
            let (mut a, mut b, mut product) = (Poly(a), Poly(b), Poly::ZERO);
            forward(&mut a);
            forward(&mut b);
            assert!(a.0.iter().all(|x| x.abs() <= 15_000));
            for (index, part) in residues(&b).map(|x| x as i16).as_chunks().0.iter().enumerate() {
                multiply_add(&mut product, index, part, &a);
            }
            inverse(&mut product);
            assert_eq!(residues(&product), expected);
        }
    }

    #[test]
    fn the_inverse_takes_its_largest_inputs() {
        for input in extremes(8191) {
            let mut poly = Poly(input);
            inverse(&mut poly);
            forward(&mut poly);
            assert_eq!(residues(&poly), input.map(|x| (i32::from(x) * R).rem_euclid(Q)));
        }
    }
}
