//! The ESP32-C3's core has only vectored traps.

#![allow(unsafe_code, reason = "the start-up code calls this routine by its name")]

// Exceptions go to the table's first entry, and no interrupt is enabled.
core::arch::global_asm!(
    ".section .trap.table, \"ax\"",
    ".global _setup_interrupts",
    "_setup_interrupts: la t0, 1f + 1",
    "csrw mtvec, t0",
    "ret",
    ".balign 256",
    "1: tail _start_trap",
);
