use core::arch::{asm, naked_asm};

// Provides the logger's critical section.
use cortex_m as _;
pub use cortex_m_rt::entry;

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
            "mov r2, sp",
            "2: stm r0!, {{r1}}",
            "cmp r0, r2",
            "blo 2b",
            inout("r0") bottom => _,
            in("r1") value,
            out("r2") top,
        );
    }
    top
}

/// Zeroes the registers that a callee saves, so that it saves none of the harness's secrets.
#[inline(always)]
pub fn forget_registers() {
    // SAFETY: it changes only the registers that it names.
    unsafe {
        asm!(".irp register, r8, r9, r10, r11, r12", r"mov \register, r0", ".endr", inout("r0") 0 => _, inout("r1") 0 => _, inout("r2") 0 => _, inout("r3") 0 => _, inout("r4") 0 => _, inout("r5") 0 => _, out("r8") _, out("r9") _, out("r10") _, out("r11") _, out("r12") _, );
    }
}

/// Writes the word 512 bytes below the stack pointer, for calibrating the stack meter.
#[unsafe(naked)]
pub extern "C" fn use_512_bytes_of_stack() {
    naked_asm!(
        "sub sp, #256",
        "sub sp, #256",
        "movs r0, #0",
        "str r0, [sp]",
        "add sp, #256",
        "add sp, #256",
        "bx lr"
    )
}

#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    crate::harness::fail("hard fault")
}
