//! Two coefficients in one register, and the crate's only `unsafe` code.
//!
//! Arm's DSP extension works on both halves at once. Elsewhere this is a portable twin, which lets
//! the host test the passes built on it and their bounds.

#![allow(unsafe_code)]

#[cfg(arm_dsp)]
use core::arch::asm;
use core::ops::{Add, Sub};

use pqmote_core::modular::q12289;

/// Two neighbouring coefficients. A sum or a difference must fit an `i16`.
#[derive(Clone, Copy)]
pub(crate) struct Pair(u32);

impl Pair {
    /// Reads both with one load.
    #[inline(always)]
    pub fn new(coefficients: [i16; 2]) -> Self {
        // SAFETY: both types have four bytes, and any bits are a value of either.
        Self(unsafe { core::mem::transmute::<[i16; 2], u32>(coefficients) })
    }

    /// For writing both with one store.
    #[inline(always)]
    pub fn get(self) -> [i16; 2] {
        // SAFETY: both types have four bytes, and any bits are a value of either.
        unsafe { core::mem::transmute::<u32, [i16; 2]>(self.0) }
    }

    /// Multiplies both by a constant w, given as w 2^32 / q, rounded, modulo 2^32 (Plantard's
    /// method). Bounds: any input; output within ±6144.
    #[inline(always)]
    pub fn times(self, factor: i32) -> Self {
        core::cfg_select! {
            arm_dsp => {
                let mut pair = self.0;
                // SAFETY: `arm_dsp` means that these exist. They touch no memory, and the sums stay
                // below 2^30, so they do not set the Q flag.
                unsafe {
                    asm!(
                        pqmote_core::plantard_pair!(
                            "{pair}", "{pair}", "{factor}", "{factor}", "{low}", "{q}", "{rounding}"
                        ),
                        pair = inout(reg) pair,
                        low = out(reg) _,
                        factor = in(reg) factor,
                        q = in(reg) q12289::Q,
                        rounding = in(reg) q12289::ROUNDING,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
                Self(pair)
            }
            _ => {
                let product = |x: i16| q12289::times(x.into(), factor) as i16;
                let [a, b] = self.get();
                Self::new([product(a), product(b)])
            }
        }
    }
}

macro_rules! on_both_halves {
    ($trait:ident, $method:ident, $instruction:literal) => {
        impl $trait for Pair {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                core::cfg_select! {
                    arm_dsp => {
                        let result;
                        // SAFETY: `arm_dsp` means that it exists. It touches no memory. Unlike the
                        // wrapping form, the saturating one sets no flags.
                        unsafe {
                            asm!(
                                concat!($instruction, " {}, {}, {}"),
                                lateout(reg) result,
                                in(reg) self.0,
                                in(reg) other.0,
                                options(pure, nomem, nostack, preserves_flags),
                            );
                        }
                        Self(result)
                    }
                    _ => {
                        let ([a, b], [c, d]) = (self.get(), other.get());
                        Self::new([a.$method(c), b.$method(d)])
                    }
                }
            }
        }
    };
}

on_both_halves!(Add, add, "qadd16");
on_both_halves!(Sub, sub, "qsub16");

#[cfg(test)]
mod tests {
    use super::*;

    /// The error grows with the coefficient, so the outermost ones are those that could fail.
    #[test]
    fn every_factor_gives_the_centred_product() {
        let q = i64::from(q12289::Q);
        for w in 0..q {
            let factor = (((w << 32) + q / 2) / q) as i32;
            for x in (0..32).flat_map(|at| [at, i16::MAX - at, i16::MIN + at]) {
                let centred = |x: i16| ((i64::from(x) * w + q / 2).rem_euclid(q) - q / 2) as i16;
                let product = Pair::new([x, !x]).times(factor);
                assert_eq!(product.get(), [centred(x), centred(!x)]);
            }
        }
    }
}
