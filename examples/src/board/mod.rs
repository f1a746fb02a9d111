//! One small module per board. Each links a defmt logger and has a counter:
//!
//! - `start_counter()` starts it and returns a reading.
//! - `ticks_since(reading)` gives the ticks since then.
//! - `COUNT_PER_TWO_TICKS` turns those into instructions under QEMU, and cycles on hardware.
//!
//! The functions are inlined, so that they use no stack of their own.

#![allow(unsafe_code, reason = "a board names its device registers")]

#[cfg_attr(board = "microbit", path = "microbit.rs")]
#[cfg_attr(board = "mps2", path = "mps2.rs")]
#[cfg_attr(board = "netduinoplus2", path = "netduinoplus2.rs")]
#[cfg_attr(board = "nrf52840", path = "nrf52840.rs")]
#[cfg_attr(board = "virt", path = "virt.rs")]
mod this;
#[cfg(feature = "host")]
#[cfg_attr(board = "mps2", path = "uart/cmsdk.rs")]
#[cfg_attr(board = "netduinoplus2", path = "uart/stm32.rs")]
#[cfg_attr(board = "virt", path = "uart/ns16550.rs")]
pub(crate) mod uart;

pub(crate) use this::{COUNT_PER_TWO_TICKS, start_counter, ticks_since};
