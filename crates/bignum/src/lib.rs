//! The arithmetic beneath pqmote's classical schemes. **None of it is a public API:** applications
//! depend on the `pqmote` crate.
//!
//! No branch or address depends on a number's value, unless a name or its docs say `public`.

#![no_std]
#![doc(hidden)]

mod arch;
mod digits;
pub mod edwards;
pub mod field25519;
mod montgomery;
pub mod nist;
mod number;
mod portable;
pub mod rsa;

pub use arch::{KERNEL, kernels_agree};
pub use number::Number;
