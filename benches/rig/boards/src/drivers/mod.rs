//! One small module for each board, which links a defmt logger and has a counter.
//!
//! The functions are inlined, so that they use no stack of their own.

#![allow(unsafe_code, reason = "a board names its device registers")]

#[cfg(any(board = "nrf52840", board = "rp2350", board = "stm32f407"))]
mod dwt;
#[cfg(any(board = "microbit", board = "nrf52840"))]
mod nrf;
mod pin;
mod register;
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
#[cfg(feature = "uart")]
pub mod uart;

use embedded_hal::digital::OutputPin;
pub use register::Register;

/// Turns ticks into instructions under QEMU, and into cycles on hardware.
pub const COUNT_PER_TWO_TICKS: u64 = this::COUNT_PER_TWO_TICKS;

/// Sets up the clocks and, if asked for it, the pin that frames a measurement.
#[inline(always)]
pub fn prepare(trigger: bool) -> Option<impl OutputPin> {
    this::prepare(trigger)
}

/// Starts the counter, and returns a reading.
#[inline(always)]
pub fn start_counter() -> u32 {
    this::start_counter()
}

/// The ticks since that reading.
#[inline(always)]
pub fn ticks_since(start: u32) -> u32 {
    this::ticks_since(start)
}
