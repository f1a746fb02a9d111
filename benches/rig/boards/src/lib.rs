//! The rig's boards: their table, their drivers and their linker scripts.

#![cfg_attr(target_os = "none", no_std)]

#[cfg(all(target_os = "none", feature = "drivers"))]
pub mod drivers;
#[cfg(board = "esp32c3")]
mod esp32c3_traps;
#[cfg(not(target_os = "none"))]
pub mod linker;
mod table;
pub mod update;

pub use table::*;
