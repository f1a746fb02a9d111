//! Polynomials. Coefficients are not kept reduced: each function states its bounds.

use zeroize::{Zeroize, optimization_barrier};

use crate::arch;

pub(crate) const N: usize = 256;

/// A polynomial as its coefficients: an element of R_q. It is wiped on drop.
#[repr(C, align(4))]
pub struct Poly(pub(crate) [i16; N]);

impl Poly {
    pub(crate) const ZERO: Self = Self([0; N]);

    #[inline(never)]
    pub(crate) fn clear(&mut self) {
        if cfg!(not(target_os = "none")) {
            self.0.fill(0);
            return optimization_barrier(self);
        }
        for group in arch::words(self).as_chunks_mut::<16>().0 {
            group.zeroize();
        }
    }
}

impl Drop for Poly {
    #[inline(always)]
    fn drop(&mut self) {
        self.clear();
    }
}
