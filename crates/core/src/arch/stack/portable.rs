//! For every other processor.

use zeroize::optimization_barrier;

#[inline(always)]
pub(crate) fn pointer() -> usize {
    let local = 0_u8;
    core::ptr::from_ref(core::hint::black_box(&local)).addr()
}

/// The frames that lead to the zeroed array may have padding, which nothing writes. The
/// gap keeps the operation beneath those.
#[inline(never)]
pub(crate) fn call_beneath<A, T>(operation: impl FnOnce(A) -> T, argument: A) -> T {
    struct Gap([usize; 32]);

    impl Drop for Gap {
        fn drop(&mut self) {
            optimization_barrier(&self.0);
        }
    }

    let _gap = Gap([0; _]);
    super::in_a_frame_of_its_own(operation, argument)
}

/// 64 bytes to a round. A function in Rust would first save registers, above the zeros, and one of
/// them can hold what the operation left in the unused half of its result.
///
/// It lowers the stack pointer before each write, restores it, and changes only scratch registers.
#[cfg(kernel = "x86_64")]
#[unsafe(naked)]
pub(crate) extern "sysv64" fn zero_down_to(bottom: usize) {
    core::arch::naked_asm!(
        "mov rdx, rsp",
        "xor eax, eax",
        "2:",
        ".rept 8",
        "push rax",
        ".endr",
        "cmp rsp, rdi",
        "ja 2b",
        "mov rsp, rdx",
        "ret",
    )
}

#[cfg(not(kernel = "x86_64"))]
#[inline(always)]
pub(crate) fn zero_down_to(bottom: usize) {
    // A function aligns its frame by pushing this register, with what the operation left there.
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!("", inout("rax") 0_u64 => _, options(nostack, preserves_flags));
    }
    zero_an_array(bottom);
}

/// Rust has no array of a length chosen at run time, so this rounds up to one of a few.
#[cfg(not(kernel = "x86_64"))]
#[inline(never)]
fn zero_an_array(bottom: usize) {
    use zeroize::zeroize_stack;

    macro_rules! sizes {
        ($($kib:literal)*) => { [$(($kib << 10, zeroize_stack::<{ $kib << 10 }> as fn())),*] };
    }
    static SIZES: [(usize, fn()); 20] =
        sizes!(1 2 3 4 6 8 12 16 24 32 48 64 96 128 192 256 384 512 640 768);

    let (len, [.., largest]) = (pointer().saturating_sub(bottom), &SIZES);
    SIZES.iter().find(|(size, _)| *size >= len).unwrap_or(largest).1();
}
