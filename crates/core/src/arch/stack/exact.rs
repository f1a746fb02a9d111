//! For 32-bit Arm and RISC-V, where stack is scarce: at most 32 bytes more than were asked for.
//!
//! # Safety
//!
//! The assembly writes only beneath its caller's frame, and lowers the stack pointer before each
//! write, as a function with a large array does. So interrupts and stack guards work as usual. It
//! restores the pointer, and changes only registers that the C ABI lets it change. It leaves no
//! earlier value in those of them that are integer registers, which a later call might save.

use core::arch::{asm, naked_asm};

pub(crate) use super::in_a_frame_of_its_own as call_beneath;

#[inline(always)]
pub(crate) fn pointer() -> usize {
    let pointer;
    // SAFETY: it reads a register.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    pointer
}

/// 32 bytes to a round, in instructions that Cortex-M0 has too.
#[cfg(target_arch = "arm")]
#[unsafe(naked)]
pub(crate) extern "C" fn zero_down_to(bottom: usize) {
    naked_asm!(
        "mov r12, sp",
        "movs r1, #0",
        "movs r2, #0",
        "2:",
        ".rept 4",
        "push {{r1, r2}}",
        ".endr",
        "mov r3, sp",
        "cmp r3, r0",
        "bhi 2b",
        "mov sp, r12",
        "bx lr",
    )
}

/// 32 bytes to a round.
#[cfg(target_arch = "riscv32")]
#[unsafe(naked)]
pub(crate) extern "C" fn zero_down_to(bottom: usize) {
    naked_asm!(
        "mv t0, sp",
        "2: addi sp, sp, -32",
        ".irp offset, 28, 24, 20, 16, 12, 8, 4, 0",
        r"sw zero, \offset(sp)",
        ".endr",
        "bgtu sp, a0, 2b",
        "mv sp, t0",
        ".irp register, a1, a2, a3, a4, a5, a6, a7, t1, t2, t3, t4, t5, t6",
        r"li \register, 0",
        ".endr",
        "ret",
    )
}
