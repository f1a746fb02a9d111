//! Kernels for numbers of any length.

use core::arch::naked_asm;

use crate::Number;
use crate::montgomery::Block;

#[inline(always)]
pub fn add_product(sum: &mut [Block], a: &[Block], b: &Block) -> Block {
    let (mut block, blocks) = (*b, sum.len().min(a.len()));
    // SAFETY: the kernels' contract. Both slices have that many blocks.
    unsafe { add_product_kernel(sum.as_mut_ptr(), a.as_ptr(), blocks, &mut block) };
    block
}

/// `block` is the factor, and then what comes out above. The factor is in r9-r12, and the window in r2-r5.
#[unsafe(naked)]
unsafe extern "C" fn add_product_kernel(
    sum: *mut Block,
    a: *const Block,
    blocks: usize,
    block: &mut Block,
) {
    naked_asm!(
        env!("PQMOTE_ALLOW_DSP"),
        r"
        // The word of the sum comes in and goes out in one register, so the window stays in place.
        .macro row at, word, done
            ldr   r8, [r1, #\at]
            ldr   \word, [r0, #\at]
            .if \at
                str   \done, [r0, #\at - 4]
            .endif
            umaal \word, r2, r8, r9
            umaal r2, r3, r8, r10
            umaal r3, r4, r8, r11
            umaal r4, r5, r8, r12
        .endm

            push  {{r3-r11, lr}}
            add   lr, r0, r2, lsl #4
            ldm   r3, {{r9-r12}}
        .irp zero, r2, r3, r4, r5
            movs  \zero, #0
        .endr
            cmp   r0, lr
            beq   3f
        2:  row 0, r6, r7
            row 4, r7, r6
            row 8, r6, r7
            row 12, r7, r6
            str   r7, [r0, #12]
            adds  r0, #16
            adds  r1, #16
            cmp   r0, lr
            bne   2b
        3:  ldr   r0, [sp], #4
            stm   r0!, {{r2-r5}}
            pop   {{r4-r11, pc}}
        .purgem row
        "
    )
}

/// The first pass takes r2's number from r1's, or takes the modulus from their sum, which UMAAL
/// carries in r12. The second adds the modulus if that was negative.
macro_rules! two_passes {
    (is_sum = $is_sum:literal) => {
        naked_asm!(
            env!("PQMOTE_ALLOW_DSP"),
            r"
                push  {{r4-r7, lr}}
                mov   lr, #1
                subs  r12, lr, lr
            .set .Lat, 0
            .rept {words}
                ldr   r4, [r1, #.Lat]
                ldr   r5, [r2, #.Lat]
                .if {is_sum}
                    ldr   r6, [r3, #.Lat]
                .endif
                .if .Lat
                    str   r7, [r0, #.Lat - 4]
                .endif
                .if {is_sum}
                    umaal r4, r12, r5, lr
                    sbcs  r7, r4, r6
                .else
                    sbcs  r7, r4, r5
                .endif
                .set .Lat, .Lat + 4
            .endr
                sbc   r12, r12, #0
                movs  r6, #0

            // The mask's lowest bit is the factor of the modulus, and r6 carries.
                and   r12, r12, #1
            .set .Lat, 0
            .rept {words} / 2
                ldr   r1, [r3, #.Lat]
                ldr   r2, [r3, #.Lat + 4]
                ldr   r4, [r0, #.Lat]
                .if .Lat + 8 < 4 * {words}
                    ldr   r5, [r0, #.Lat + 4]
                .else
                    mov   r5, r7
                .endif
                umaal r4, r6, r1, r12
                umaal r5, r6, r2, r12
                str   r4, [r0, #.Lat]
                str   r5, [r0, #.Lat + 4]
                .set .Lat, .Lat + 8
            .endr
                pop   {{r4-r7, pc}}
            ",
            is_sum = const $is_sum,
            words = const {
                assert!(N >= 2 && N.is_multiple_of(2));
                N
            },
        )
    };
}

#[unsafe(naked)]
pub extern "C" fn add_modulo<const N: usize>(
    a: &Number<N>,
    b: &Number<N>,
    modulus: &Number<N>,
) -> Number<N> {
    two_passes!(is_sum = 1)
}

#[unsafe(naked)]
pub extern "C" fn sub_modulo<const N: usize>(
    a: &Number<N>,
    b: &Number<N>,
    modulus: &Number<N>,
) -> Number<N> {
    two_passes!(is_sum = 0)
}
