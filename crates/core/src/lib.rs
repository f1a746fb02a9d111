//! What pqmote's schemes share: hash traits and kernels, secrets, and byte helpers.
//!
//! Applications depend on the `pqmote` crate, which re-exports the parts meant for them.

#![no_std]

mod arch;
#[doc(hidden)]
pub mod bytes;
#[doc(hidden)]
pub mod ct;
mod debug;
pub mod hash;
#[doc(hidden)]
pub mod keccak;
#[doc(hidden)]
pub mod modular;
mod secret;
#[doc(hidden)]
pub mod stack;
#[doc(hidden)]
pub mod task;

pub use secret::{Secret, wipe_stack_after};
