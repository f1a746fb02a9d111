//! The memory functions that the compiler calls, as loops over bytes.

/// Replaces the compiler's `memcpy`, `memset` and `memcmp` in this program with slow ones, which
/// saves about 2 KB of flash on Cortex-M. Write it once, in a boot loader's `main.rs`. On other
/// processors it does nothing.
#[macro_export]
macro_rules! small_memory_functions {
    () => {
        // Arm's run-time ABI gives the arguments of the `__aeabi` ones.
        #[cfg(all(target_os = "none", target_arch = "arm"))]
        ::core::arch::global_asm!(
            r#"
            .macro pqmote_entries names:vararg
            .irp name, \names
                .global \name
                .type \name, %function
                .thumb_func
                \name:
            .endr
            .endm
            .pushsection .text.pqmote_small_memory, "ax"

            2:  ldrb  r3, [r1, r2]
                strb  r3, [r0, r2]
            pqmote_entries memcpy, __aeabi_memcpy, __aeabi_memcpy4, __aeabi_memcpy8
                subs  r2, #1
                bcs   2b
                bx    lr

            pqmote_entries __aeabi_memclr, __aeabi_memclr4, __aeabi_memclr8
                movs  r2, #0
                b     3f
            2:  strb  r2, [r0, r1]
            pqmote_entries __aeabi_memset, __aeabi_memset4, __aeabi_memset8
            3:  subs  r1, #1
                bcs   2b
                bx    lr

            pqmote_entries memcmp
                push  {{r4, r5, lr}}
                movs  r3, #0
            2:  subs  r2, #1
                bcc   3f
                ldrb  r4, [r0, r2]
                ldrb  r5, [r1, r2]
                subs  r4, r5
                beq   2b
                movs  r3, r4              // It runs from the end, so the first difference is kept.
                b     2b
            3:  movs  r0, r3
                pop   {{r4, r5, pc}}
            .popsection
            "#
        );
    };
}
