/// Returns `value`, of which the optimiser then knows nothing. It emits no instruction on Arm,
/// RISC-V and x86; elsewhere it is `black_box`, which promises less.
#[inline(always)]
pub fn barrier(value: u32) -> u32 {
    core::cfg_select! {
        any(
            target_arch = "aarch64",
            target_arch = "arm",
            target_arch = "riscv32",
            target_arch = "riscv64",
            target_arch = "x86",
            target_arch = "x86_64",
        ) => {
            let mut register = value as usize;
            // SAFETY: the assembly is a comment.
            unsafe {
                core::arch::asm!(
                    "/* {0} */",
                    inout(reg) register,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            register as u32
        }
        _ => { core::hint::black_box(value) }
    }
}
