//! The multiplication's loop for Thumb-2 (Cortex-M3, M4, M7 and M33), and the crate's only `unsafe`
//! code. The compiler's own keeps only half of a block in registers.

#![allow(unsafe_code)]

use core::arch::naked_asm;

use crate::params::ParameterSet;
use crate::ring::convolve::{Distances, bias, blocks};
use crate::ring::{BLOCK, reduce};

/// Does what its twin `convolve::portable` does.
#[inline(never)]
pub(crate) fn convolve<P: ParameterSet>(
    sum: &mut P::Words,
    table: &P::Table,
    distances: &Distances,
) {
    const { assert!(BLOCK == 8 && 2 * P::D <= size_of::<Distances>() / 2) };
    let margin = |all, &distance| all | (P::N as i32 - 1 - i32::from(distance));
    let table = table.as_ref();
    if distances.as_flattened().iter().fold(0, margin) < 0 || table.len() < P::N + BLOCK {
        return;
    }
    for (first, block) in blocks::<P>(sum) {
        *block = block.map(|word| word.wrapping_add(bias::<P>()));
        // SAFETY: `first` and the distances are below N, so each run starts below N, and the table
        // has a block more than that.
        unsafe { add_runs::<P>(distances, first, table.as_ptr(), block) };
        *block = block.map(reduce);
    }
}

/// r4-r11: the block. r3: a run. r12, lr: its words. The stack has `block` and the last distance's end.
///
/// # Safety
///
/// For each distance, `table` has eight words from `(first - distance) mod N` on.
#[unsafe(naked)]
unsafe extern "C" fn add_runs<P: ParameterSet>(
    distances: &Distances,
    first: usize,
    table: *const u32,
    block: &mut [u32; BLOCK],
) {
    naked_asm!(
        r"
        .macro two_words operation, a, b
            ldm   r3!, {{r12, lr}}
            \operation \a, \a, r12
            \operation \b, \b, lr
        .endm

        .macro run operation
            ldrh  r3, [r0], #2
            subs  r3, r1, r3
            it    mi
            addwmi r3, r3, #{n}
            add   r3, r2, r3, lsl #2
            two_words \operation, r4, r5
            two_words \operation, r6, r7
            two_words \operation, r8, r9
            two_words \operation, r10, r11
        .endm

            push  {{r2-r11, lr}}
            ldm   r3, {{r4-r11}}
            addw  r3, r0, #{distances_len}
            str   r3, [sp]
        2:  run   add
            run   sub
            ldr   r3, [sp]
            cmp   r0, r3
            bne   2b
            pop   {{r2, r3}}
            stm   r3, {{r4-r11}}
            pop   {{r4-r11, pc}}

        .purgem run
        .purgem two_words
        ",
        n = const P::N,
        distances_len = const 4 * P::D,
    )
}
