//! The nRF52840-DK as it comes out of reset: 64 MHz, with the instruction cache off.
//!
//! This has been linked, and has not run on hardware.

use cortex_m::peripheral::DWT;
use defmt_rtt as _;

pub(crate) const COUNT_PER_TWO_TICKS: u64 = 2;

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    // SAFETY: nothing else uses the debug and trace units.
    let mut core = unsafe { cortex_m::Peripherals::steal() };
    core.DCB.enable_trace();
    core.DWT.enable_cycle_counter();
    DWT::cycle_count()
}

/// Wraps after 67 seconds.
#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    DWT::cycle_count().wrapping_sub(start)
}
