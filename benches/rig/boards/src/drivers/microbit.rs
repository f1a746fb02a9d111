//! QEMU's micro:bit. With `-icount shift=0`, a tick of the 16 MHz timer is 62.5 instructions.

use defmt_semihosting as _;

use super::nrf;
use super::pin::Pin;
use crate::drivers::Register;

const fn timer0(offset: usize) -> Register {
    // SAFETY: the offsets below are registers of the nRF51's TIMER0.
    unsafe { Register::at(0x4000_8000 + offset) }
}

const START: Register = timer0(0x000);
const STOP: Register = timer0(0x004);
const CLEAR: Register = timer0(0x00C);
const CAPTURE: Register = timer0(0x040);
const BITMODE: Register = timer0(0x508);
const PRESCALER: Register = timer0(0x510);
const CAPTURED: Register = timer0(0x540);

pub(crate) const COUNT_PER_TWO_TICKS: u64 = 125;

/// The trigger is P0.03, which is pad 0.
pub(crate) fn prepare(trigger: bool) -> Option<Pin> {
    trigger.then(|| nrf::output(3))
}

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    STOP.write(1);
    BITMODE.write(3); // 32 bits
    PRESCALER.write(0);
    CLEAR.write(1);
    START.write(1);
    0
}

#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    CAPTURE.write(1);
    CAPTURED.read() - start
}
