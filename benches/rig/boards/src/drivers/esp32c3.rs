//! An ESP32-C3 of revision 3 or later, which its ROM starts straight from flash. The clock stays
//! as the ROM leaves it, and probe-rs turns the watchdogs off.
//!
//! This has been linked, and has not run on hardware.

use core::arch::asm;

use defmt_rtt as _;

use super::pin::Pin;
use crate::drivers::Register;

const TRIGGER: usize = 3;

const fn gpio(offset: usize) -> Register {
    // SAFETY: the offsets below are registers of the GPIO matrix.
    unsafe { Register::at(0x6000_4000 + offset) }
}

// SAFETY: the pin's register in IO_MUX.
const PAD: Register = unsafe { Register::at(0x6000_9004 + 4 * TRIGGER) };
const SET: Register = gpio(0x08);
const CLEAR: Register = gpio(0x0C);
const MAKE_OUTPUT: Register = gpio(0x24);
const SOURCE: Register = gpio(0x554 + 4 * TRIGGER);

pub(crate) const COUNT_PER_TWO_TICKS: u64 = 2;

/// The trigger is GPIO3.
pub(crate) fn prepare(trigger: bool) -> Option<Pin> {
    // The core has no `mcycle`, but a performance counter.
    // SAFETY: `mpcer` and `mpcmr` only choose what is counted, and turn counting on.
    unsafe { asm!("csrwi 0x7E0, 1", "csrwi 0x7E1, 1", options(nomem, nostack)) }
    trigger.then(|| {
        // Function 1 is the matrix, and its source 128 the output register.
        PAD.write(PAD.read() & !(0b111 << 12) | 1 << 12);
        SOURCE.write(128);
        MAKE_OUTPUT.write(1 << TRIGGER);
        Pin { high: (SET, 1 << TRIGGER), low: (CLEAR, 1 << TRIGGER) }
    })
}

#[inline(always)]
pub(crate) fn start_counter() -> u32 {
    let count;
    // SAFETY: reading `mpccr` has no effect.
    unsafe { asm!("csrr {}, 0x7E2", out(reg) count, options(nostack)) }
    count
}

#[inline(always)]
pub(crate) fn ticks_since(start: u32) -> u32 {
    start_counter().wrapping_sub(start)
}
