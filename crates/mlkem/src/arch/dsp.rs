//! The transforms for Arm cores with the DSP extension (Cortex-M4 and M7).
//!
//! A register holds two neighbouring coefficients, which every layer treats alike. Each kernel
//! takes the bounds of its portable twin in `ntt`, and gives the same numbers. No branch or address
//! depends on a coefficient. Throughout, r12 holds q and lr holds Plantard's offset times q.

use core::arch::naked_asm;

use crate::field::{Factor, OFFSET, Q, Q_INVERSE};
use crate::ntt::{LAST_ZETA, Part, SCALE, ZETAS, part_zetas};
use crate::poly::Poly;

#[inline(always)]
pub(crate) fn forward(poly: &mut Poly) {
    // SAFETY: the kernels' contract. A `Poly` is aligned for word access.
    unsafe { forward_kernel(&mut poly.0, &ZETAS) }
}

#[inline(always)]
pub(crate) fn inverse(poly: &mut Poly) {
    // SAFETY: the kernels' contract.
    unsafe { inverse_kernel(&mut poly.0, &ZETAS) }
}

#[inline(always)]
pub(crate) fn multiply_add(sum: &mut Poly, index: usize, a: &Part, b: &Poly) {
    let (sum, b) = (&mut sum.0.as_chunks_mut().0[index], &b.0.as_chunks().0[index]);
    // SAFETY: the kernels' contract. It reaches `a` by single loads, which may be unaligned.
    unsafe { multiply_add_kernel(sum, a, b, part_zetas(index)) }
}

/// A naked function's body, between saving and restoring registers, with the shared macros.
macro_rules! kernel {
    ($body:literal $(, $name:ident = $value:expr)*) => {
        naked_asm!(
            env!("PQMOTE_ALLOW_DSP"),
            r"
            .macro constant to, value
                movw  \to, #(\value) & 0xFFFF
                movt  \to, #((\value) >> 16) & 0xFFFF
            .endm

            // to = both halves of x, times the factor w. Overwrites x and spare.
            .macro times to, x, w, spare
            ",
            pqmote_core::plantard_pair!(r"\to", r"\x", r"\w", r"\w", r"\spare", "r12", "lr"),
            r"
            .endm

            .macro cooley_tukey a, b, w
                times r10, \b, \w, r10
                usub16 \b, \a, r10
                uadd16 \a, \a, r10
            .endm

            .macro gentleman_sande a, b, w
                usub16 r10, \b, \a
                uadd16 \a, \a, \b
                times \b, r10, \w, \b
            .endm

            // Loads or stores registers that lie `stride` bytes apart from r0.
            .macro each op, stride, registers:vararg
                .set .Lat, 0
                .irp register, \registers
                    \op   \register, [r0, #.Lat]
                    .set .Lat, .Lat + \stride
                .endr
            .endm

            // ZETAS[r9] into r6, and the two of the next layer into r7 and r8.
            .macro three_zetas
                ldr   r6, [r1, r9, lsl #2]
                add   r7, r1, r9, lsl #3
                ldrd  r7, r8, [r7]
            .endm

                push  {{r4-r11, lr}}
                movw  r12, #{q}
                movw  lr, #{offset}
            ",
            $body,
            r"
                pop   {{r4-r11, pc}}

            .irp name, constant, times, cooley_tukey, gentleman_sande, each, three_zetas
                .purgem \name
            .endr
            ",
            q = const Q,
            offset = const OFFSET * Q,
            $($name = const $value,)*
        )
    };
}

#[unsafe(naked)]
unsafe extern "C" fn forward_kernel(poly: &mut [i16; 256], zetas: &[Factor; 128]) {
    kernel!(
        r"
        .macro cooley_tukey_by index, pairs:vararg
            ldr   r11, [r1, #4 * \index]
            cooley_tukey_pairs \pairs
        .endm

        .macro cooley_tukey_pairs a, b, rest:vararg
            cooley_tukey \a, \b, r11
            .ifnb \rest
                cooley_tukey_pairs \rest
            .endif
        .endm

        .macro cooley_tukey_twice
            cooley_tukey r2, r4, r6
            cooley_tukey r3, r5, r6
            cooley_tukey r2, r3, r7
            cooley_tukey r4, r5, r8
        .endm

            // Distances 128, 64 and 32. No register is left for the end of the loop.
            add   r10, r0, #64
            push  {{r10}}
        2:  each  ldr, 64, r2, r3, r4, r5, r6, r7, r8, r9
            cooley_tukey_by 1, r2, r6, r3, r7, r4, r8, r5, r9
            cooley_tukey_by 2, r2, r4, r3, r5
            cooley_tukey_by 3, r6, r8, r7, r9
            cooley_tukey_by 4, r2, r3
            cooley_tukey_by 5, r4, r5
            cooley_tukey_by 6, r6, r7
            cooley_tukey_by 7, r8, r9
            each  str, 64, r2, r3, r4, r5, r6, r7, r8, r9
            ldr   r10, [sp]
            adds  r0, #4
            cmp   r0, r10
            bne   2b
            add   sp, #4
            subs  r0, #64

            // Distances 16 and 8.
            mov   r9, #8
        3:  three_zetas
            add   r11, r0, #16
        4:  each  ldr, 16, r2, r3, r4, r5
            cooley_tukey_twice
            each  str, 16, r2, r3, r4, r5
            adds  r0, #4
            cmp   r0, r11
            bne   4b
            adds  r0, #48
            add   r9, #1
            cmp   r9, #16
            bne   3b
            sub   r0, #512

            // Distances 4 and 2.
            mov   r9, #32
        5:  three_zetas
            ldm   r0, {{r2-r5}}
            cooley_tukey_twice
            stm   r0!, {{r2-r5}}
            add   r9, #1
            cmp   r9, #64
            bne   5b

        .irp name, cooley_tukey_by, cooley_tukey_pairs, cooley_tukey_twice
            .purgem \name
        .endr
        "
    )
}

/// Sums have only 16 bits here. So the sum of four is reduced after each of the first two passes,
/// which leaves everything within ±3328, and three more layers within ±26,624.
#[unsafe(naked)]
unsafe extern "C" fn inverse_kernel(poly: &mut [i16; 256], zetas: &[Factor; 128]) {
    kernel!(
        r"
        .macro gentleman_sande_by index, a, b, c, d
            ldr   r11, [r1, #4 * \index]
            gentleman_sande \a, \b, r11
            .ifnb \c
                gentleman_sande \c, \d, r11
            .endif
        .endm

        // r11 is the factor 1.
        .macro gentleman_sande_twice
            gentleman_sande r2, r3, r8
            gentleman_sande r4, r5, r7
            gentleman_sande r2, r4, r6
            gentleman_sande r3, r5, r6
            times r2, r2, r11, r10
        .endm

            // Distances 2 and 4.
            constant r11, {one}
            mov   r9, #63
        2:  three_zetas
            ldm   r0, {{r2-r5}}
            gentleman_sande_twice
            stm   r0!, {{r2-r5}}
            sub   r9, #1
            cmp   r9, #31
            bne   2b
            sub   r0, #512

            // Distances 8 and 16. The end of each inner loop is on the stack.
            sub   sp, #4
            mov   r9, #15
        3:  three_zetas
            add   r10, r0, #16
            str   r10, [sp]
        4:  each  ldr, 16, r2, r3, r4, r5
            gentleman_sande_twice
            each  str, 16, r2, r3, r4, r5
            ldr   r10, [sp]
            adds  r0, #4
            cmp   r0, r10
            bne   4b
            adds  r0, #48
            sub   r9, #1
            cmp   r9, #7
            bne   3b
            sub   r0, #512

            // Distances 32, 64 and 128, and the scale.
            add   r10, r0, #64
            str   r10, [sp]
        5:  each  ldr, 64, r2, r3, r4, r5, r6, r7, r8, r9
            gentleman_sande_by 7, r2, r3
            gentleman_sande_by 6, r4, r5
            gentleman_sande_by 5, r6, r7
            gentleman_sande_by 4, r8, r9
            gentleman_sande_by 3, r2, r4, r3, r5
            gentleman_sande_by 2, r6, r8, r7, r9
            constant r11, {last_zeta}
            gentleman_sande r2, r6, r11
            gentleman_sande r3, r7, r11
            gentleman_sande r4, r8, r11
            gentleman_sande r5, r9, r11
            constant r11, {scale}
            .irp sum, r2, r3, r4, r5
                times \sum, \sum, r11, r10
            .endr
            each  str, 64, r2, r3, r4, r5, r6, r7, r8, r9
            ldr   r10, [sp]
            adds  r0, #4
            cmp   r0, r10
            bne   5b
            add   sp, #4

        .purgem gentleman_sande_by
        .purgem gentleman_sande_twice
        ",
        one = Factor::ONE.bits(),
        last_zeta = LAST_ZETA.bits(),
        scale = SCALE.bits()
    )
}

#[unsafe(naked)]
unsafe extern "C" fn multiply_add_kernel(sum: &mut Part, a: &Part, b: &Part, zetas: &[Factor; 16]) {
    kernel!(
        r"
        // a = a * b modulo X^2 - r10 with `smuad`, and modulo X^2 + r10 with `smusd`.
        .macro pair a, b, combine
            smulwt r8, r10, \b
            smlabb r8, r8, r12, lr
            pkhbt r8, \b, r8
            \combine r8, \a, r8
            smuadx \a, \a, \b
            .irp product, r8, \a
                mul   \product, \product, r11
                smlatb \product, \product, r12, lr
            .endr
            pkhtb \a, \a, r8, asr #16
        .endm

            constant r11, {q_inverse}
            add   r9, r0, #128
        2:  .rept 4
                ldr   r10, [r3], #4
                ldr   r5, [r1, #4]
                ldr   r4, [r1], #8
                ldm   r2!, {{r6, r7}}
                pair  r4, r6, smuad
                pair  r5, r7, smusd
                ldm   r0, {{r6, r7}}
                uadd16 r6, r6, r4
                uadd16 r7, r7, r5
                stm   r0!, {{r6, r7}}
            .endr
            cmp   r0, r9
            bne   2b

        .purgem pair
        ",
        q_inverse = Q_INVERSE as u32
    )
}
