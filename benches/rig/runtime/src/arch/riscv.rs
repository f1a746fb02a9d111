use core::arch::{asm, naked_asm};

// Provides the logger's critical section.
use riscv as _;
pub use riscv_rt::entry;

/// Returns the stack pointer.
///
/// # Safety
///
/// `bottom` is aligned and below the stack pointer, and the memory between them is unused.
#[inline(always)]
pub(super) unsafe fn fill_up_to_stack_pointer(bottom: *const u32, value: u32) -> usize {
    let top;
    // SAFETY: promised by the caller.
    unsafe {
        asm!(
            "mv {top}, sp",
            "2: sw {value}, 0({word})",
            "addi {word}, {word}, 4",
            "bltu {word}, sp, 2b",
            word = inout(reg) bottom => _,
            value = in(reg) value,
            top = out(reg) top,
        );
    }
    top
}

/// Zeroes the registers that a callee saves, so that it saves none of the harness's secrets.
#[inline(always)]
pub fn forget_registers() {
    // SAFETY: it changes only the registers that it names.
    unsafe {
        asm!("", inout("s2") 0 => _, inout("s3") 0 => _, inout("s4") 0 => _, inout("s5") 0 => _, inout("s6") 0 => _, inout("s7") 0 => _, inout("s8") 0 => _, inout("s9") 0 => _, inout("s10") 0 => _, inout("s11") 0 => _, clobber_abi("C"));
    }
}

/// Writes the word 512 bytes below the stack pointer, for calibrating the stack meter.
#[unsafe(naked)]
pub extern "C" fn use_512_bytes_of_stack() {
    naked_asm!("addi sp, sp, -512", "sw zero, 0(sp)", "addi sp, sp, 512", "ret")
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    crate::harness::fail("exception")
}
