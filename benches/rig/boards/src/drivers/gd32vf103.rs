//! The Longan Nano with a GD32VF103CB, as it comes out of reset: 8 MHz.
//!
//! This has been linked, and has not run on hardware.

use defmt_rtt as _;
use riscv::register::mcycle;

use super::pin::Pin;
use crate::drivers::Register;

// SAFETY: RCU_APB2EN, then CTL0 and BOP of port A.
const PORT_A: [Register; 3] =
    unsafe { [Register::at(0x4002_1018), Register::at(0x4001_0800), Register::at(0x4001_0810)] };

pub(crate) const COUNT_PER_TWO_TICKS: u64 = 2;

/// The trigger is PA3.
pub(crate) fn prepare(trigger: bool) -> Option<Pin> {
    let [clocks, mode, set_or_clear] = PORT_A;
    trigger.then(|| {
        clocks.write(clocks.read() | 1 << 2);
        // Push-pull, for up to 10 MHz.
        mode.write(mode.read() & !(0xF << 12) | 0b0001 << 12);
        Pin { high: (set_or_clear, 1 << 3), low: (set_or_clear, 1 << 19) }
    })
}

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    mcycle::read() as u32
}

#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    (mcycle::read() as u32).wrapping_sub(start)
}
