//! The portable kernels. Two or three layers are done per pass over memory, on 32-bit values.

use core::sync::atomic::{Ordering, compiler_fence};

use super::{LAST_ZETA, Part, SCALE, ZETAS, part_zetas};
use crate::field::{Factor, reduce};
use crate::poly::Poly;

/// Binds the names to coefficients `$stride` apart, runs `$body`, and stores them again.
macro_rules! in_registers {
    ($block:ident, $offset:ident, $stride:expr, [$($x:ident $k:literal),*], $body:block) => {
        $(let mut $x = i32::from($block[$offset + $k * $stride]);)*
        $body
        $($block[$offset + $k * $stride] = $x as i16;)*
        // On a chip, this keeps unrolled turns apart, which together would not fit the registers.
        if cfg!(target_os = "none") {
            compiler_fence(Ordering::SeqCst);
        }
    };
}

#[inline(never)]
pub(crate) fn forward(Poly(f): &mut Poly) {
    for j in 0..32 {
        in_registers!(f, j, 32, [a 0, b 1, c 2, d 3, e 4, g 5, h 6, i 7], {
            cooley_tukey(&mut a, &mut e, ZETAS[1]);
            cooley_tukey(&mut b, &mut g, ZETAS[1]);
            cooley_tukey(&mut c, &mut h, ZETAS[1]);
            cooley_tukey(&mut d, &mut i, ZETAS[1]);
            cooley_tukey_twice([&mut a, &mut b, &mut c, &mut d], 2);
            cooley_tukey_twice([&mut e, &mut g, &mut h, &mut i], 3);
        });
    }
    for (index, block) in f.as_chunks_mut::<32>().0.iter_mut().enumerate() {
        for j in 0..8 {
            in_registers!(block, j, 8, [a 0, b 1, c 2, d 3], {
                cooley_tukey_twice([&mut a, &mut b, &mut c, &mut d], 8 + index);
            });
        }
    }
    for (index, block) in f.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        for j in 0..2 {
            in_registers!(block, j, 2, [a 0, b 1, c 2, d 3], {
                cooley_tukey_twice([&mut a, &mut b, &mut c, &mut d], 32 + index);
            });
        }
    }
}

#[inline(always)]
fn cooley_tukey(a: &mut i32, b: &mut i32, zeta: Factor) {
    let t = zeta.times(*b);
    (*a, *b) = (*a + t, *a - t);
}

/// Two layers, of which the first uses `ZETAS[i]`.
#[inline(always)]
fn cooley_tukey_twice([a, b, c, d]: [&mut i32; 4], i: usize) {
    cooley_tukey(a, c, ZETAS[i]);
    cooley_tukey(b, d, ZETAS[i]);
    cooley_tukey(a, b, ZETAS[2 * i]);
    cooley_tukey(c, d, ZETAS[2 * i + 1]);
}

#[inline(never)]
pub(crate) fn inverse(Poly(f): &mut Poly) {
    for (index, block) in f.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        for j in 0..2 {
            in_registers!(block, j, 2, [a 0, b 1, c 2, d 3], {
                gentleman_sande_twice([&mut a, &mut b, &mut c, &mut d], 63 - index);
            });
        }
    }
    for (index, block) in f.as_chunks_mut::<32>().0.iter_mut().enumerate() {
        for j in 0..8 {
            in_registers!(block, j, 8, [a 0, b 1, c 2, d 3], {
                gentleman_sande_twice([&mut a, &mut b, &mut c, &mut d], 15 - index);
                // The sum of up to 16 inputs would not fit 16 bits.
                a = Factor::ONE.times(a);
            });
        }
    }
    let last = |a: &mut i32, b: &mut i32| {
        (*a, *b) = (SCALE.times(*a + *b), LAST_ZETA.times(*b - *a));
    };
    for j in 0..32 {
        in_registers!(f, j, 32, [a 0, b 1, c 2, d 3, e 4, g 5, h 6, i 7], {
            gentleman_sande_twice([&mut a, &mut b, &mut c, &mut d], 3);
            gentleman_sande_twice([&mut e, &mut g, &mut h, &mut i], 2);
            last(&mut a, &mut e);
            last(&mut b, &mut g);
            last(&mut c, &mut h);
            last(&mut d, &mut i);
        });
    }
}

#[inline(always)]
fn gentleman_sande(a: &mut i32, b: &mut i32, zeta: Factor) {
    (*a, *b) = (*a + *b, zeta.times(*b - *a));
}

/// Two layers, of which the second uses `ZETAS[i]`. `a` ends as the sum of all four; the others are
/// within ±3330.
#[inline(always)]
fn gentleman_sande_twice([a, b, c, d]: [&mut i32; 4], i: usize) {
    gentleman_sande(a, b, ZETAS[2 * i + 1]);
    gentleman_sande(c, d, ZETAS[2 * i]);
    gentleman_sande(a, c, ZETAS[i]);
    gentleman_sande(b, d, ZETAS[i]);
}

#[inline(always)]
pub(crate) fn multiply_add(sum: &mut Poly, index: usize, a: &Part, b: &Poly) {
    let (sum, b) = (&mut sum.0.as_chunks_mut().0[index], &b.0.as_chunks().0[index]);
    multiply_add_part(sum, a, b, part_zetas(index));
}

#[inline(never)]
fn multiply_add_part(sum: &mut Part, a: &Part, b: &Part, zetas: &[Factor; 16]) {
    let (sum, a, b) = (sum.as_chunks_mut::<4>().0, a.as_chunks::<4>().0, b.as_chunks::<4>().0);
    for (((sum, a), b), zeta) in sum.iter_mut().zip(a).zip(b).zip(zetas) {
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
