//! Polynomials. Coefficients are not kept reduced: each function states its bounds.

use pqmote_core::ct::{Mask, barrier};
use zeroize::Zeroize;

pub(crate) const N: usize = 256;

/// A polynomial as its coefficients: an element of R_q. It is wiped on drop.
pub struct Poly(pub(crate) [i32; N]);

impl Poly {
    pub(crate) const ZERO: Self = Self([0; N]);

    #[inline(never)]
    pub(crate) fn clear(&mut self) {
        for group in self.0.as_chunks_mut::<16>().0 {
            group.zeroize();
        }
    }

    /// Whether some coefficient has a magnitude of `bound` or more. Bounds: all within ±2^30.
    #[inline(never)]
    pub(crate) fn reaches(&self, bound: i32) -> Mask {
        let signs = |all: u32, x: &i32| barrier(all | ((bound - 1 - x) | (bound - 1 + x)) as u32);
        Mask::is_negative(self.0.iter().fold(0, signs) as i32)
    }
}

impl Drop for Poly {
    #[inline(always)]
    fn drop(&mut self) {
        self.clear();
    }
}
