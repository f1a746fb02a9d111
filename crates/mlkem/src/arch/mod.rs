//! The kernels, and the crate's only `unsafe` code. `build.rs` picks one set for the target.
//!
//! Every set has `forward`, `inverse` and `multiply_add`, as `ntt` describes them.

#![allow(unsafe_code)]

#[cfg(arm_dsp)]
mod dsp;

#[cfg(arm_dsp)]
pub(crate) use dsp::{forward, inverse, multiply_add};

#[cfg(not(arm_dsp))]
pub(crate) use crate::ntt::portable::{forward, inverse, multiply_add};
