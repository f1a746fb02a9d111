//! Transforms in little code and memory: plain loops, and half of a forward transform at a time.
//!
//! The first layer splits a polynomial into two halves that never meet again. So either half can be
//! computed alone, straight from packed coefficients.

use pqmote_core::bytes::keep_loop;

use super::{SCALE, zeta};
use crate::field::{canonical, multiply, reduce};
use crate::poly::{N, Poly};

pub(crate) const HALF: usize = N >> 1;

static ZETAS: [i32; N] = {
    let (mut zetas, mut index) = ([0; N], 0);
    while index < N {
        zetas[index] = zeta(index);
        index += 1;
    }
    zetas
};

/// A packed polynomial, whose coefficients are `(offset - field) << shift`.
pub(crate) struct Packed<'a> {
    pub bytes: &'a [u8],
    /// At most 24.
    pub bits: u8,
    pub shift: u8,
    pub offset: i32,
}

impl Packed<'_> {
    /// Coefficient number `index`.
    #[inline(never)]
    pub fn get(&self, index: usize) -> i32 {
        // The last fields share the last word.
        let start = index * usize::from(self.bits);
        let at = (start >> 3).min(self.bytes.len().wrapping_sub(4));
        let word = self.bytes.get(at..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; 4]);
        let field = (i32::from_le_bytes(*word) >> ((start - 8 * at) & 31)) & ((1 << self.bits) - 1);
        (self.offset - field) << self.shift
    }

    /// Half number `half` of its transform (algorithm 41).
    ///
    /// Bounds: coefficients within ±Q; output within ±8 Q.
    #[inline(never)]
    pub fn transform_half(&self, half: usize, out: &mut [i32; HALF]) {
        let first_zeta = if half == 0 { ZETAS[1] } else { -ZETAS[1] };
        for (index, x) in out.iter_mut().enumerate() {
            *x = self.get(index) + multiply(self.get(HALF + index), first_zeta);
        }
        let (mut stride, mut first_block) = (HALF >> 1, 2 + half);
        while stride > 0 {
            let (mut rest, mut block) = (&mut out[..], first_block);
            while let Some((low, high)) = next_block(&mut rest, stride) {
                let zeta = ZETAS[block & (N - 1)];
                for (x, y) in low.iter_mut().zip(high) {
                    let product = multiply(*y, zeta);
                    (*x, *y) = (*x + product, *x - product);
                    keep_loop();
                }
                block += 1;
            }
            (stride, first_block) = (stride >> 1, 2 * first_block);
        }
    }
}

#[inline(always)]
fn next_block<'a>(
    rest: &mut &'a mut [i32],
    stride: usize,
) -> Option<(&'a mut [i32], &'a mut [i32])> {
    Some((rest.split_off_mut(..stride)?, rest.split_off_mut(..stride)?))
}

/// Replaces a transform by its inverse (algorithm 42) times R.
///
/// Bounds: input within ±16 Q; output in `0..Q`.
#[inline(never)]
pub(crate) fn inverse(poly: &mut Poly) {
    let (mut stride, mut block) = (1, N);
    while stride < N {
        let mut rest = &mut poly.0[..];
        while let Some((low, high)) = next_block(&mut rest, stride) {
            block -= 1;
            let zeta = ZETAS[block & (N - 1)];
            for (x, y) in low.iter_mut().zip(high) {
                (*x, *y) = (reduce(*x + *y), multiply(*y - *x, zeta));
                keep_loop();
            }
        }
        stride *= 2;
    }
    for x in &mut poly.0 {
        *x = canonical(multiply(*x, SCALE));
        keep_loop();
    }
}
