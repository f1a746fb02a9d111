//! The kernels, and the crate's only `unsafe` code. `build.rs` picks one set for the target.
//!
//! Every set has `forward`, `inverse` and `multiply_add`, as `ntt` describes them, and
//! `accept` and `add_centred_nibbles`, as `sample` does. They work in place, so they take a `Poly`
//! whichever domain its numbers are in.

#![allow(unsafe_code)]

#[cfg(arm_dsp)]
mod dsp;
#[cfg(arm_dsp)]
mod dsp_sampling;

#[cfg(arm_dsp)]
pub(crate) use dsp::{forward, inverse, multiply_add};
#[cfg(arm_dsp)]
pub(crate) use dsp_sampling::{accept, add_centred_nibbles};

use crate::ntt::Transform;
#[cfg(vector_unit)]
pub(crate) use crate::ntt::lanes::{forward, inverse, multiply_add};
#[cfg(not(any(arm_dsp, vector_unit)))]
pub(crate) use crate::ntt::portable::{forward, inverse, multiply_add};
use crate::poly::{N, Poly};
#[cfg(not(arm_dsp))]
pub(crate) use crate::sample::{accept, add_centred_nibbles};

/// The same memory, two coefficients to a word.
#[inline(always)]
pub(crate) fn words(poly: &mut Poly) -> &mut [u32; N >> 1] {
    // SAFETY: a `Poly` has this size and alignment, and any bits are a value of either type.
    unsafe { &mut *core::ptr::from_mut(poly).cast() }
}

/// The same memory, for `ntt::inverse` to have its input written in.
#[inline(always)]
pub(crate) fn room_for_transform(poly: &mut Poly) -> &mut Transform {
    // SAFETY: a `Transform` is a transparent wrapper of a `Poly`.
    unsafe { &mut *core::ptr::from_mut(poly).cast() }
}
