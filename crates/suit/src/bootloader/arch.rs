//! What safe Rust cannot say: the envelope's buffer, the tokens of the two passes, and the jump that needs both.

#![allow(unsafe_code)]

use crate::header::HEADER_LEN;
use crate::storage::WORD_LEN;

/// Room for a header, an envelope, and the rest of its last word.
#[repr(C, align(4))]
pub(super) struct Stored<const ENVELOPE_LEN: usize>(
    [u8; HEADER_LEN as usize],
    [u8; ENVELOPE_LEN],
    [u8; WORD_LEN],
);

impl<const ENVELOPE_LEN: usize> Stored<ENVELOPE_LEN> {
    pub(super) const EMPTY: Self = Self([0; _], [0; _], [0; _]);

    #[inline(always)]
    pub(super) fn bytes(&mut self) -> &mut [u8] {
        let len = HEADER_LEN as usize + ENVELOPE_LEN + WORD_LEN;
        // SAFETY: with `repr(C)`, arrays of bytes follow each other with no padding between them.
        unsafe { core::slice::from_raw_parts_mut((&raw mut *self).cast(), len) }
    }
}

/// Returns `value`. The optimiser does not know that, and computes it nowhere but here.
#[inline(always)]
pub(super) fn opaque(value: u32) -> u32 {
    core::cfg_select! {
        any(target_arch = "arm", target_arch = "riscv32") => {
            let mut value = value;
            // SAFETY: the assembly is a comment. It is not `pure`, so it is neither merged nor hoisted.
            unsafe { core::arch::asm!("/* {0} */", inout(reg) value, options(nostack, preserves_flags)) };
            value
        }
        _ => { core::hint::black_box(value) }
    }
}

#[cfg(any(doc, all(target_os = "none", any(target_arch = "arm", target_arch = "riscv32"))))]
impl super::Verified {
    /// Starts the image, much as a reset would. If the two checks disagree, it halts.
    ///
    /// On Cortex-M it stops SysTick, disables and clears every interrupt, and sets VTOR and the stack
    /// pointer. On RISC-V it disables interrupts. Peripherals stay as they are.
    ///
    /// # Safety
    ///
    /// The caller runs privileged and in no handler. The layout gives the true address of the image,
    /// and no peripheral goes on writing to memory.
    #[inline(always)]
    pub unsafe fn start(self) -> ! {
        // SAFETY: promised by the caller.
        unsafe { jump(self.tokens[0], self.tokens[1]) }
    }
}

#[cfg(all(target_os = "none", target_arch = "arm"))]
#[unsafe(naked)]
unsafe extern "C" fn jump(address: u32, complement: u32) -> ! {
    core::arch::naked_asm!(
        r"
            cpsid i
            ldr   r3, =0xE000E010
            movs  r2, #0
            str   r2, [r3]            // SYST_CSR
            msr   control, r2
            mvns  r2, r2
            ldr   r3, =0xE000E180
            ldr   r4, =0xE000E280
            movs  r5, #60
        2:  str   r2, [r3, r5]        // NVIC_ICER
            str   r2, [r4, r5]        // NVIC_ICPR
            subs  r5, #4
            bpl   2b
            ldr   r3, =0xE000ED04
            ldr   r2, =0x0A000000
            str   r2, [r3]            // ICSR: PENDSVCLR and PENDSTCLR

            mvns  r1, r1
        .rept 2
            cmp   r0, r1
            bne   3f
        .endr
            str   r0, [r3, #4]        // VTOR
            dsb
            isb
            ldr   r2, [r0]
            ldr   r3, [r1, #4]
            msr   msp, r2
            cpsie i
            bx    r3
        3:  b     3b
            b     3b
            .ltorg
        "
    )
}

#[cfg(all(target_os = "none", target_arch = "riscv32"))]
#[unsafe(naked)]
unsafe extern "C" fn jump(address: u32, complement: u32) -> ! {
    core::arch::naked_asm!(
        r"
            csrci mstatus, 8
            not   a1, a1
            bne   a0, a1, 3f
            bne   a0, a1, 3f
            .insn i MISC_MEM, 1, zero, zero, 0  // fence.i
            jr    a0
        3:  j     3b
            j     3b
        "
    )
}
