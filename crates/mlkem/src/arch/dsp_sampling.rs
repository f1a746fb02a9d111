//! The samplers for Arm cores with the DSP extension. Each gives the same numbers as its portable
//! twin in `sample`.

use core::arch::naked_asm;

use crate::field::Q;
use crate::ntt::PART;
use crate::poly::Poly;
use crate::sample::BATCH;

#[inline(always)]
pub(crate) fn accept(
    values: &mut [i16; PART + BATCH],
    len: usize,
    batches: &[[u64; 3]],
) -> (usize, usize) {
    if len >= PART || batches.is_empty() {
        return (len, batches.len());
    }
    // SAFETY: the kernels' contract. It starts a batch only while there is
    // one, and while `values` has room for all of it.
    let both = unsafe { accept_kernel(values, len, batches.as_ptr(), batches.len()) };
    (both as u32 as usize, (both >> 32) as usize)
}

#[inline(always)]
pub(crate) fn add_centred_nibbles(poly: &mut Poly, lanes: &[u64; 16]) {
    // SAFETY: the kernels' contract. A `Poly` is aligned for word access.
    unsafe { noise_kernel(&mut poly.0, lanes) }
}

/// Every candidate is stored, and one that is too large is overwritten by the next. Returns the
/// length in the low word, and the batches left in the high one.
#[unsafe(naked)]
unsafe extern "C" fn accept_kernel(
    values: &mut [i16; PART + BATCH],
    len: usize,
    batches: *const [u64; 3],
    count: usize,
) -> u64 {
    naked_asm!(
        env!("PQMOTE_ALLOW_DSP"),
        r"
        // The candidate in the 12 bits from `at` on, which may run on into the next word.
        .macro consider word, at, next
            .if \at <= 20
                ubfx  r7, \word, #\at, #12
            .else
                lsrs  r7, \word, #\at
                bfi   r7, \next, #32 - \at, #\at - 20
            .endif
            strh  r7, [r0, r1, lsl #1]
            cmp   r12, r7
            adc   r1, r1, #0
        .endm

            push  {{r4-r7, lr}}
            movw  r12, #{q} - 1
        2:  .rept 2
                ldm   r2!, {{r4-r6}}
                .irp at, 0, 12, 24
                    consider r4, \at, r5
                .endr
                .irp at, 4, 16, 28
                    consider r5, \at, r6
                .endr
                consider r6, 8
                consider r6, 20
            .endr
            subs  r3, #1
            beq   3f
            cmp   r1, #{part}
            blo   2b
        3:  mov   r0, r1
            mov   r1, r3
            pop   {{r4-r7, pc}}

        .purgem consider
        ",
        q = const Q,
        part = const PART,
    )
}

/// A word gives eight samples. They are formed as signed bytes, which widen as they are added.
/// No branch or address depends on them.
#[unsafe(naked)]
unsafe extern "C" fn noise_kernel(poly: &mut [i16; 256], lanes: &[u64; 16]) {
    naked_asm!(
        env!("PQMOTE_ALLOW_DSP"),
        r"
            push  {{r4-r10, lr}}
            add   r12, r0, #512
            mov   r10, #0x55555555
            mov   lr, #0x03030303
        2:  .rept 2
                // The number of ones in every two bits.
                ldr   r2, [r1], #4
                and   r3, r10, r2, lsr #1
                subs  r2, r3
                // Samples 0, 2, 4 and 6 in r8, and the odd ones in r9.
                and   r8, lr, r2
                and   r3, lr, r2, lsr #2
                ssub8 r8, r8, r3
                and   r9, lr, r2, lsr #4
                and   r3, lr, r2, lsr #6
                ssub8 r9, r9, r3
                // Samples 0, 2, 1 and 3 in r2, and 4, 6, 5 and 7 in r3.
                pkhbt r2, r8, r9, lsl #16
                pkhtb r3, r9, r8, asr #16
                ldm   r0, {{r4-r7}}
                sxtab16 r4, r4, r2
                sxtab16 r5, r5, r2, ror #8
                sxtab16 r6, r6, r3
                sxtab16 r7, r7, r3, ror #8
                stm   r0!, {{r4-r7}}
            .endr
            cmp   r0, r12
            bne   2b
            pop   {{r4-r10, pc}}
        "
    )
}
