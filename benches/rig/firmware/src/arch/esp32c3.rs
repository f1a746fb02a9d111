//! Where the ESP32-C3's core departs from the standard: it has no `mcycle`, and only vectored traps.

use core::arch::{asm, global_asm};

// Exceptions go to the table's first entry, and no interrupt is enabled.
global_asm!(
    ".section .trap.table, \"ax\"",
    ".global _setup_interrupts",
    "_setup_interrupts: la t0, 1f + 1",
    "csrw mtvec, t0",
    "ret",
    ".balign 256",
    "1: tail _start_trap",
);

/// Makes the performance counter count cycles.
pub fn count_cycles() {
    // SAFETY: `mpcer` and `mpcmr` only choose what is counted, and turn counting on.
    unsafe { asm!("csrwi 0x7E0, 1", "csrwi 0x7E1, 1", options(nomem, nostack)) }
}

/// Reads the performance counter.
#[inline(always)]
pub fn cycles() -> u32 {
    let count;
    // SAFETY: reading `mpccr` has no effect.
    unsafe { asm!("csrr {}, 0x7E2", out(reg) count, options(nostack)) }
    count
}
