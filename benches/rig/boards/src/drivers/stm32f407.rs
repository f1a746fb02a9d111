//! The STM32F4 Discovery as it comes out of reset: 16 MHz, where flash has no wait states.
//!
//! This has been linked, and has not run on hardware.

use defmt_rtt as _;

pub(crate) use super::dwt::{COUNT_PER_TWO_TICKS, start_counter, ticks_since};
use super::pin::Pin;
use crate::drivers::Register;

// SAFETY: RCC_AHB1ENR, then MODER and BSRR of port D.
const PORT_D: [Register; 3] =
    unsafe { [Register::at(0x4002_3830), Register::at(0x4002_0C00), Register::at(0x4002_0C18)] };

/// The trigger is PD11, which drives nothing on the board.
pub(crate) fn prepare(trigger: bool) -> Option<Pin> {
    let [clocks, mode, set_or_reset] = PORT_D;
    trigger.then(|| {
        clocks.write(clocks.read() | 1 << 3);
        // The port answers two cycles after its clock starts.
        clocks.read();
        mode.write(mode.read() | 0b01 << 22);
        Pin { high: (set_or_reset, 1 << 11), low: (set_or_reset, 1 << 27) }
    })
}
