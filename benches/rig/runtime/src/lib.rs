//! What the rig's programs share: their input, start-up, the log, the meters and the host's services.
//!
//! Nothing here or in a program defines an allocator, so firmware that needed one would not link.

#![cfg_attr(target_os = "none", no_std)]

#[cfg(target_os = "none")]
pub mod arch;
pub mod array_flash;
#[cfg(target_os = "none")]
pub mod exchange;
#[cfg(target_os = "none")]
pub mod expect;
#[cfg(target_os = "none")]
#[cfg_attr(not(feature = "harness"), path = "footprint.rs")]
pub mod harness;
#[cfg(all(target_os = "none", feature = "host"))]
pub mod host;
pub mod input;
pub mod inputs;
#[cfg(all(target_os = "none", feature = "harness"))]
pub mod meter;
#[cfg(all(target_os = "none", feature = "harness"))]
mod region;
pub mod residue;
#[cfg(target_os = "none")]
pub mod unknown;
#[cfg(not(target_os = "none"))]
pub mod valgrind;

// Some boards have start-up code of their own.
#[cfg(target_os = "none")]
use pqmote_boards as _;
