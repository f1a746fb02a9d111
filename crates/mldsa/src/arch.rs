//! The kernels for Arm cores with the DSP extension (Cortex-M4 and M7). They keep the bounds that
//! `ntt` states, and agree modulo Q with their portable twins. No branch or address depends on a
//! secret.
//!
//! Montgomery's product is `(y w - m Q) / R`, for `m = y w / Q` modulo R. Both terms have the same
//! low word, so each can be rounded to its high word alone: the errors cancel, unless that low word
//! is 2^31. For an odd w, that would take y = -2^31. The first term can be added to another
//! coefficient as it is formed, so a forward butterfly has four instructions.
//!
//! In the transforms, eight coefficients are in r2-r9. r0 points at them and r1 at their factors, r12
//! holds Q, lr the current w, and r11 that w / Q.

#![allow(unsafe_code)]

use core::arch::naked_asm;

use crate::field::{Q, Q_INVERSE};
use crate::ntt::{LAST_ZETA, SCALE, multiply_add_singly, words_of, zeta};
use crate::poly::{N, Poly};

#[inline(always)]
pub(crate) fn forward(poly: &mut Poly) {
    // SAFETY: the kernels' contract.
    unsafe { forward_kernel(&mut poly.0, &FACTORS) }
}

#[inline(always)]
pub(crate) fn inverse(poly: &mut Poly) {
    // SAFETY: the kernels' contract.
    unsafe { inverse_kernel(&mut poly.0, &FACTORS) }
}

#[inline(always)]
pub(crate) fn multiply_add_accepted(
    sum: &mut Poly,
    factor: &Poly,
    mut done: usize,
    lanes: &[[u64; 3]],
) -> usize {
    let (fitting, rest) = lanes.split_at(lanes.len().min(N.saturating_sub(done) >> 3));
    if !fitting.is_empty() {
        let (start, lanes) = (sum.0[done..].as_mut_ptr(), fitting.as_ptr_range());
        // SAFETY: the kernels' contract. Both polynomials have room even for every candidate.
        done += unsafe {
            let end = accept_kernel(start, factor.0[done..].as_ptr(), lanes.start, lanes.end);
            end.offset_from_unsigned(start)
        };
    }
    for words in rest.iter().flat_map(words_of) {
        done = multiply_add_singly(sum, factor, done, words);
    }
    done
}

/// The odd w within ±Q that is congruent to `value`, divided by Q modulo R.
const fn factor(value: i32) -> i32 {
    let step = if value > 0 { -Q } else { Q };
    (if value & 1 == 1 { value } else { value + step }).wrapping_mul(Q_INVERSE)
}

/// The two factors of the inverse's last layer. Then, for each block of each pass, minus the zetas
/// of its three or two layers: the inverse takes the blocks and each layer's zetas backwards.
static FACTORS: [i32; N + 1] = {
    let mut factors = [factor(SCALE); N + 1];
    factors[1] = factor(-LAST_ZETA);
    let (mut at, mut root) = (2, 1);
    while root < 64 {
        let count = match root {
            1 | 32.. => 7,
            8..16 => 3,
            _ => 0,
        };
        let mut node: usize = 1;
        while node <= count {
            factors[at] = factor(-zeta(((root - 1) << node.ilog2()) + node));
            (at, node) = (at + 1, node + 1);
        }
        root += 1;
    }
    assert!(at == factors.len());
    factors
};

/// A naked function's body, between saving and restoring registers, with the shared macros.
macro_rules! kernel {
    ($body:literal) => {
        naked_asm!(
            env!("PQMOTE_ALLOW_DSP"),
            r"
            .macro load_factor node
                ldr   r11, [r1, #4 * (\node - 1)]
                mul   lr, r11, r12
            .endm

            // Applies a butterfly to pairs of registers, with the factor of a node of this block.
            .macro with butterfly, node, pairs:vararg
                load_factor \node
                on_pairs \butterfly, \pairs
            .endm

            .macro on_pairs butterfly, a, b, rest:vararg
                \butterfly \a, \b
                .ifnb \rest
                    on_pairs \butterfly, \rest
                .endif
            .endm

            // Loads or stores coefficients that lie 32 apart.
            .macro far op
                .irp n, 2, 3, 4, 5, 6, 7, 8, 9
                    \op   r\n, [r0, #128 * (\n - 2)]
                .endr
            .endm

            // Loads or stores four pairs of neighbours that lie 8 apart.
            .macro near op
                \op   r2, r3, [r0]
                \op   r4, r5, [r0, #32]
                \op   r6, r7, [r0, #64]
                \op   r8, r9, [r0, #96]
            .endm

            // No register is left for the end of a loop, so it is in one of two slots on the stack.
            .macro for_bytes bytes, slot
                add   r10, r0, #\bytes
                str   r10, [sp, #4 * \slot]
            .endm

            .macro again label, slot
                ldr   r10, [sp, #4 * \slot]
                cmp   r0, r10
                bne   \label
            .endm

                push  {{r2-r11, lr}}
                movw  r12, #{q} & 0xFFFF
                movt  r12, #{q} >> 16
            ",
            $body,
            r"
                pop   {{r2-r11, pc}}

            .irp name, load_factor, with, on_pairs, far, near, for_bytes, again
                .purgem \name
            .endr
            ",
            q = const Q,
        )
    };
}

/// Each layer adds under 0.52 Q.
#[unsafe(naked)]
unsafe extern "C" fn forward_kernel(poly: &mut [i32; N], factors: &[i32; N + 1]) {
    kernel!(
        r"
        // The factor is negated, so b becomes the difference. The sum is 2 a less that.
        .macro cooley_tukey a, b
            mul   r10, \b, r11
            smmlar \b, \b, lr, \a
            smmlsr \b, r10, r12, \b
            rsb   \a, \b, \a, lsl #1
        .endm

        .macro cooley_tukey_thrice
            with  cooley_tukey, 1, r2, r6, r3, r7, r4, r8, r5, r9
            with  cooley_tukey, 2, r2, r4, r3, r5
            with  cooley_tukey, 3, r6, r8, r7, r9
            with  cooley_tukey, 4, r2, r3
            with  cooley_tukey, 5, r4, r5
            with  cooley_tukey, 6, r6, r7
            with  cooley_tukey, 7, r8, r9
        .endm

            // Distances 128, 64 and 32.
            adds  r1, #4 * 2
            for_bytes 128, 0
        2:  far   ldr
            cooley_tukey_thrice
            far   str
            adds  r0, #4
            again 2b, 0
            subs  r0, #128
            adds  r1, #4 * 7

            // Distances 16 and 8.
            for_bytes 1024, 0
        3:  for_bytes 32, 1
        4:  near  ldrd
            with  cooley_tukey, 1, r2, r6, r3, r7, r4, r8, r5, r9
            with  cooley_tukey, 2, r2, r4, r3, r5
            with  cooley_tukey, 3, r6, r8, r7, r9
            near  strd
            adds  r0, #8
            again 4b, 1
            adds  r0, #96
            adds  r1, #4 * 3
            again 3b, 0
            sub   r0, #1024

            // Distances 4, 2 and 1.
        5:  ldm   r0, {{r2-r9}}
            cooley_tukey_thrice
            stm   r0!, {{r2-r9}}
            adds  r1, #4 * 7
            again 5b, 0

        .purgem cooley_tukey
        .purgem cooley_tukey_thrice
        "
    )
}

/// With the sum of eight reduced, the first pass leaves everything within ±2.25 Q. Each further
/// layer at most doubles that, so the last one multiplies values within ±72 Q.
#[unsafe(naked)]
unsafe extern "C" fn inverse_kernel(poly: &mut [i32; N], factors: &[i32; N + 1]) {
    kernel!(
        r"
        .macro gentleman_sande a, b
            sub   r10, \a, \b
            add   \a, \b
            smmulr \b, r10, lr
            mul   r10, r10, r11
            smmlsr \b, r10, r12, \b
        .endm

        .macro gentleman_sande_twice
            with  gentleman_sande, 7, r2, r3
            with  gentleman_sande, 6, r4, r5
            with  gentleman_sande, 5, r6, r7
            with  gentleman_sande, 4, r8, r9
            with  gentleman_sande, 3, r2, r4, r3, r5
            with  gentleman_sande, 2, r6, r8, r7, r9
        .endm

            // Distances 1, 2 and 4.
            addw  r1, r1, #4 * 257
            for_bytes 1024, 0
        2:  subs  r1, #4 * 7
            ldm   r0, {{r2-r9}}
            gentleman_sande_twice
            with  gentleman_sande, 1, r2, r6, r3, r7, r4, r8, r5, r9
            asr   r10, r2, #23
            mls   r2, r10, r12, r2
            stm   r0!, {{r2-r9}}
            again 2b, 0
            sub   r0, #1024

            // Distances 8 and 16.
        3:  subs  r1, #4 * 3
            for_bytes 32, 1
        4:  near  ldrd
            with  gentleman_sande, 3, r2, r4, r3, r5
            with  gentleman_sande, 2, r6, r8, r7, r9
            with  gentleman_sande, 1, r2, r6, r3, r7, r4, r8, r5, r9
            near  strd
            adds  r0, #8
            again 4b, 1
            adds  r0, #96
            again 3b, 0
            sub   r0, #1024

            // Distances 32, 64 and 128, and the scale. Their two factors come before node 1.
            subs  r1, #4 * 7
            for_bytes 128, 0
        5:  far   ldr
            gentleman_sande_twice
            with  gentleman_sande, 0, r2, r6, r3, r7, r4, r8, r5, r9
            load_factor -1
            .irp sum, r2, r3, r4, r5
                mul   r10, \sum, r11
                smmulr \sum, \sum, lr
                smmlsr \sum, r10, r12, \sum
            .endr
            far   str
            adds  r0, #4
            again 5b, 0

        .purgem gentleman_sande
        .purgem gentleman_sande_twice
        "
    )
}

/// Returns the place after the last sum. There must be some lanes. It branches on the candidates.
#[unsafe(naked)]
unsafe extern "C" fn accept_kernel(
    sum: *mut i32,
    factor: *const i32,
    lanes: *const [u64; 3],
    end: *const [u64; 3],
) -> *mut i32 {
    naked_asm!(
        env!("PQMOTE_ALLOW_DSP"),
        r"
        // The candidate is in r7.
        .macro consider
            cmp   r7, r12
            bhs   3f
            ldr   r8, [r1], #4
            ldr   r9, [r0]
            smull r7, r8, r7, r8
            mul   r10, r7, lr
            smlal r7, r8, r10, r12
            add   r9, r8
            str   r9, [r0], #4
        3:
        .endm

            push  {{r4-r10, lr}}
            movw  r12, #{q} & 0xFFFF
            movt  r12, #{q} >> 16
            movw  lr, #{minus_inverse} & 0xFFFF
            movt  lr, #{minus_inverse} >> 16
        2:  .rept 2
                ldm   r2!, {{r4-r6}}
                ubfx  r7, r4, #0, #23
                consider
                lsrs  r7, r4, #24
                bfi   r7, r5, #8, #15
                consider
                lsrs  r7, r5, #16
                bfi   r7, r6, #16, #7
                consider
                ubfx  r7, r6, #8, #23
                consider
            .endr
            cmp   r2, r3
            bne   2b
            pop   {{r4-r10, pc}}

        .purgem consider
        ",
        q = const Q,
        minus_inverse = const -Q_INVERSE as u32,
    )
}
