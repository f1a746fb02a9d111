//! One small module per board. Each links a defmt logger and has a counter:
//!
//! - `prepare(trigger)` sets up clocks, and if asked for it, the pin that frames a measurement.
//! - `start_counter()` starts the counter and returns a reading.
//! - `ticks_since(reading)` gives the ticks since then.
//! - `COUNT_PER_TWO_TICKS` turns those into instructions under QEMU, and cycles on hardware.
//!
//! The functions are inlined, so that they use no stack of their own.

#![allow(unsafe_code, reason = "a board names its device registers")]

#[cfg(any(board = "nrf52840", board = "rp2350", board = "stm32f407"))]
mod dwt;
#[cfg(any(board = "microbit", board = "nrf52840"))]
mod nrf;
mod pin;
#[cfg(any(board = "rp2040", board = "rp2350"))]
mod rp;
#[cfg_attr(board = "esp32c3", path = "esp32c3.rs")]
#[cfg_attr(board = "gd32vf103", path = "gd32vf103.rs")]
#[cfg_attr(board = "microbit", path = "microbit.rs")]
#[cfg_attr(any(board = "mps2", board = "mps2_an505"), path = "mps2.rs")]
#[cfg_attr(board = "netduinoplus2", path = "netduinoplus2.rs")]
#[cfg_attr(board = "nrf52840", path = "nrf52840.rs")]
#[cfg_attr(board = "rp2040", path = "rp2040.rs")]
#[cfg_attr(board = "rp2350", path = "rp2350.rs")]
#[cfg_attr(board = "stm32f407", path = "stm32f407.rs")]
#[cfg_attr(board = "virt", path = "virt.rs")]
mod this;
#[cfg(feature = "host")]
#[cfg_attr(board = "mps2", path = "uart/cmsdk.rs")]
#[cfg_attr(board = "netduinoplus2", path = "uart/stm32.rs")]
#[cfg_attr(board = "virt", path = "uart/ns16550.rs")]
pub(crate) mod uart;

pub(crate) use this::{COUNT_PER_TWO_TICKS, prepare, start_counter, ticks_since};
