//! The cycle counter of a Cortex-M3, M4 or M33.

use cortex_m::peripheral::DWT;

pub(crate) const COUNT_PER_TWO_TICKS: u64 = 2;

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    // SAFETY: nothing else uses the debug and trace units.
    let mut core = unsafe { cortex_m::Peripherals::steal() };
    core.DCB.enable_trace();
    core.DWT.enable_cycle_counter();
    DWT::cycle_count()
}

/// Wraps after 2^32 cycles, which is 67 seconds at 64 MHz.
#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    DWT::cycle_count().wrapping_sub(start)
}
