//! The passes of the transforms for Arm cores with the DSP extension (Cortex-M4 and M7), and the
//! crate's only `unsafe` code. They agree modulo q with their portable twins in `ntt`. No branch or
//! address depends on a coefficient.
//!
//! A register holds two coefficients, each with a twiddle of its own. So every value on the way must
//! fit an `i16`, which holds 5 h.

#![allow(unsafe_code)]

use core::arch::naked_asm;

use pqmote_core::modular::q12289::ROUNDING;

use super::field::{Factor, Q};

/// Bounds: 3 h in and 5 h out, or with `REDUCE` 5 h in and 3 h out.
#[inline(always)]
pub(super) fn forward_pass<const N: usize, const D: usize, const REDUCE: bool>(
    v: &mut [i16; N],
    twiddles: &[Factor],
) {
    assert!(fits(N, D));
    // SAFETY: the kernels' contract. It reaches `v` by single loads and stores, and these twiddles.
    unsafe { forward_kernel::<N, D, REDUCE>(v, twiddles[..4 * D].as_ptr()) }
}

/// Bounds: 2 h in, 4 h on the way, 2 h out.
#[inline(always)]
pub(super) fn inverse_pass<const N: usize, const D: usize>(v: &mut [i16; N], twiddles: &[Factor]) {
    assert!(fits(N, D));
    // SAFETY: the kernels' contract. It reaches `v` by single loads and stores, and these twiddles.
    unsafe { inverse_kernel::<N, D>(v, twiddles[..4 * D].as_ptr()) }
}

/// Whether the loops end exactly at the end of the polynomial.
const fn fits(n: usize, d: usize) -> bool {
    n.is_power_of_two() && d.is_power_of_two() && n >= 8 && n >= 4 * d
}

/// A pass that runs `$butterflies` on r2-r5, which hold a pair from each quarter of a block. From
/// one pair to the next, r1 moves by `$step` bytes through the twiddles.
macro_rules! pass {
    ($step:literal, $butterflies:literal $(, $name:ident = $value:expr)*) => {
        naked_asm!(
            env!("PQMOTE_ALLOW_DSP"),
            r"
            // Plantard's product: to = each half of x times its factor. Overwrites x and spare.
            .macro times to, x, low, high, spare
            ",
            pqmote_core::plantard_pair!(r"\to", r"\x", r"\low", r"\high", r"\spare", "r12", "lr"),
            r"
            .endm

            // At distance 1, both halves have the same twiddle.
            .macro twiddled to, x, spare
                .if {d} == 1
                    times \to, \x, r6, r6, \spare
                .else
                    times \to, \x, r6, r7, \spare
                .endif
            .endm

            .macro two_twiddles first, second, index
                .if 4 * (\index) <= 1020
                    ldrd  \first, \second, [r1, #4 * (\index)]
                .else
                    ldr   \first, [r1, #4 * (\index)]
                    ldr   \second, [r1, #4 * (\index) + 4]
                .endif
            .endm

            .macro centre x
                times \x, \x, r8, r8, r10
            .endm

            // Loads or stores registers that lie `stride` bytes apart from r0.
            .macro each op, stride, registers:vararg
                .set .Lat, 0
                .irp register, \registers
                    \op   \register, [r0, #.Lat]
                    .set .Lat, .Lat + \stride
                .endr
            .endm

            // lows = the low halves of a and b, and highs = their high halves.
            .macro transpose lows, highs, a, b
                pkhbt \lows, \a, \b, lsl #16
                pkhtb \highs, \b, \a, asr #16
            .endm

                push  {{r4-r11, lr}}
                movw  r12, #{q}
                movw  lr, #{rounding}
                movw  r8, #{one} & 0xFFFF
                movt  r8, #{one} >> 16
                add   r9, r0, #2 * {n}
                add   r11, r0, #2 * {d}
            2:
            .if {d} == 1
                // A block is two words, so a pair comes from two blocks.
                each  ldr, 4, r6, r7, r10, r11
                transpose r2, r3, r6, r10
                transpose r4, r5, r7, r11
            .else
                each  ldr, (2*{d}), r2, r3, r4, r5
            .endif
            ",
            $butterflies,
            r"
            .if {d} == 1
                transpose r6, r10, r2, r3
                transpose r7, r11, r4, r5
                each  str, 4, r6, r7, r10, r11
                adds  r0, #16
                cmp   r0, r9
                blo   2b
            .else
                each  str, (2*{d}), r2, r3, r4, r5
                .if 4 * {d} < {n}
                    // The same pair of the next block, until r9.
                    add   r0, #8 * {d}
                    cmp   r0, r9
                    blo   2b
                    sub   r0, #2 * {n}
                .endif
                // The next pair, until r11.
                adds  r0, #4
                add   r1, #{step}
                cmp   r0, r11
                bne   2b
            .endif
                pop   {{r4-r11, pc}}

            .irp name, times, twiddled, two_twiddles, centre, each, transpose, twiddles, butterfly
                .purgem \name
            .endr
            ",
            n = const N,
            d = const D,
            step = const $step,
            q = const Q,
            rounding = const ROUNDING,
            one = const Factor::ONE.bits(),
            $($name = const $value,)*
        )
    };
}

#[unsafe(naked)]
unsafe extern "C" fn forward_kernel<const N: usize, const D: usize, const REDUCE: bool>(
    v: &mut [i16; N],
    twiddles: *const Factor,
) {
    pass!(
        8,
        r"
        .macro twiddles quarter
            .if {d} == 1
                ldr   r6, [r1, #4 * \quarter]
            .else
                two_twiddles r6, r7, (\quarter*{d})
            .endif
        .endm

        .macro butterfly a, b
            twiddled r10, \b, r10
            usub16 \b, \a, r10
            uadd16 \a, \a, r10
        .endm

            .if {reduce}
                centre r2
                centre r4
            .endif
            twiddles 1
            butterfly r2, r3
            butterfly r4, r5
            twiddles 2
            butterfly r2, r4
            twiddles 3
            butterfly r3, r5
        ",
        reduce = REDUCE as u8
    )
}

#[unsafe(naked)]
unsafe extern "C" fn inverse_kernel<const N: usize, const D: usize>(
    v: &mut [i16; N],
    twiddles: *const Factor,
) {
    pass!(
        -8,
        r"
        // Backwards, from the end of this quarter of the table.
        .macro twiddles quarter
            .if {d} == 1
                ldr   r6, [r1, #4 * \quarter]
            .else
                two_twiddles r7, r6, ((\quarter+1)*{d}-2)
            .endif
        .endm

        .macro butterfly a, b
            usub16 r10, \b, \a
            uadd16 \a, \a, \b
            twiddled \b, r10, \b
        .endm

            twiddles 3
            butterfly r2, r4
            twiddles 2
            butterfly r3, r5
            centre r2
            centre r3
            twiddles 1
            butterfly r2, r3
            butterfly r4, r5
        "
    )
}
