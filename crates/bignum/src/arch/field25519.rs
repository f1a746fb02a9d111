//! The field of 2^255 - 19.

use core::arch::naked_asm;

use pqmote_core::ct::Mask;

use crate::field25519::Element;

/// The low half plus 38 times the high one. The top word comes first, as in the twins.
macro_rules! reduce {
    () => {
        r"
            ldr   \t0, [sp, #28]
            ldr   \t1, [sp]
            ldr   \t2, [sp, #4]
            ldr   \t3, [sp, #.Lresult]
            movs  \t4, #38
            movs  \t5, #0
            umaal \t0, \t5, \h7, \t4
            adds  \t0, \t0, \t0
            adcs  \t5, \t5, \t5
            add   \h7, \t5, \t5, lsl #3
            add   \t5, \t5, \h7, lsl #1
            umaal \t1, \t5, \h0, \t4
            umaal \t2, \t5, \h1, \t4
            ldr   \h0, [sp, #8]
            ldr   \h1, [sp, #12]
            ldr   \h7, [sp, #16]
            str   \t1, [\t3]
            umaal \h0, \t5, \h2, \t4
            umaal \h1, \t5, \h3, \t4
            umaal \h7, \t5, \h4, \t4
            ldr   \h2, [sp, #20]
            ldr   \h3, [sp, #24]
            str   \t2, [\t3, #4]
            umaal \h2, \t5, \h5, \t4
            umaal \h3, \t5, \h6, \t4
            add   \t5, \t5, \t0, lsr #1
            str   \h0, [\t3, #8]
            str   \h1, [\t3, #12]
            str   \h7, [\t3, #16]
            str   \h2, [\t3, #20]
            str   \h3, [\t3, #24]
            str   \t5, [\t3, #28]
        "
    };
}

#[unsafe(naked)]
pub extern "C" fn mul(a: &Element, b: &Element) -> Element {
    product!(reduce!())
}

#[unsafe(naked)]
pub extern "C" fn square(a: &Element) -> Element {
    square!(reduce!())
}

// The compiler would have the result written elsewhere, and then copy it.

#[unsafe(naked)]
pub extern "C" fn mul_into(out: &mut Element, a: &Element, b: &Element) {
    naked_asm!("b.w {}", sym mul)
}

#[unsafe(naked)]
pub extern "C" fn square_into(out: &mut Element, a: &Element) {
    naked_asm!("b.w {}", sym square)
}

/// What is folded in is up to 57, which the flags cannot carry. So UMAAL carries the sum in r12, and
/// the difference in lr: a - b - c is the complement of !a + b + c. r7 is 1.
macro_rules! difference {
    (with_sum = $with_sum:literal) => {
        naked_asm!(
            env!("PQMOTE_ALLOW_DSP"),
            r"
                push  {{r4-r7, lr}}
                ldr   r3, [r1, #28]
                ldr   r4, [r2, #28]
                movs  r7, #19
            .if {with_sum}
                movs  r6, #0
                adds  r5, r3, r4
                adcs  r6, r6
                adds  r5, r5
                adcs  r6, r6
                mul   r12, r6, r7
            .endif
                subs  r5, r3, r4
                sbcs  r6, r6
                adds  r5, r5
                adcs  r6, r6
                mls   lr, r6, r7, r7
                movs  r7, #1

            .irp at, 0, 4, 8, 12, 16, 20, 24, 28
                ldr   r3, [r1, #\at]
                ldr   r4, [r2, #\at]
                .if \at
                    str   r6, [r0, #32 * {with_sum} + \at - 4]
                .endif
                .if \at < 28
                    mvns  r5, r3
                    umaal r5, lr, r4, r7
                    mvns  r6, r5
                    .if {with_sum}
                        umaal r3, r12, r4, r7
                        str   r3, [r0, #\at]
                    .endif
                .endif
            .endr

            .if {with_sum}
                adds  r5, r3, r4
                bic   r5, r5, #1 << 31
                add   r5, r12
                str   r5, [r0, #28]
            .endif
                subs  r5, r3, r4
                orr   r5, r5, #1 << 31
                sub   r5, r5, lr
                str   r5, [r0, #32 * {with_sum} + 28]
                pop   {{r4-r7, pc}}
            ",
            with_sum = const $with_sum,
        )
    };
}

#[unsafe(naked)]
pub extern "C" fn sub(a: &Element, b: &Element) -> Element {
    difference!(with_sum = 0)
}

#[unsafe(naked)]
#[allow(improper_ctypes_definitions, reason = "an array is returned through r0, as a struct is")]
pub extern "C" fn sum_and_difference(a: &Element, b: &Element) -> [Element; 2] {
    difference!(with_sum = 1)
}

#[unsafe(naked)]
pub extern "C" fn scale_add(a: &Element, factor: u32, b: &Element) -> Element {
    naked_asm!(
        env!("PQMOTE_ALLOW_DSP"),
        r"
        .macro scale_word at, sum, done
            ldr   r4, [r1, #\at]
            ldr   \sum, [r3, #\at]
            .if \at
                str   \done, [r0, #\at - 4]
            .endif
            umaal \sum, r12, r4, r2
        .endm

            push  {{r4-r6, lr}}
            ldr   r4, [r1, #28]
            ldr   lr, [r3, #28]
            movs  r5, #0
            umaal lr, r5, r4, r2
            adds  lr, lr, lr
            adcs  r5, r5
            add   r4, r5, r5, lsl #3
            add   r12, r5, r4, lsl #1
        .irp at, 0, 8, 16
            scale_word \at, r5, r6
            scale_word (\at+4), r6, r5
        .endr
            scale_word 24, r5, r6
            add   r6, r12, lr, lsr #1
            str   r5, [r0, #24]
            str   r6, [r0, #28]
            pop   {{r4-r6, pc}}
        .purgem scale_word
        "
    )
}

#[inline(always)]
pub fn choose(if_yes: &[Element; 2], if_no: &[Element; 2], which: Mask) -> [Element; 2] {
    select(if_yes, if_no, which.bits())
}

/// SEL takes each byte from one register or the other, by the flags that UADD8 has set.
#[unsafe(naked)]
#[allow(improper_ctypes_definitions, reason = "an array is returned through r0, as a struct is")]
extern "C" fn select(if_yes: &[Element; 2], if_no: &[Element; 2], mask: u32) -> [Element; 2] {
    naked_asm!(
        env!("PQMOTE_ALLOW_DSP"),
        r"
            push  {{r4, lr}}
            uadd8 r3, r3, r3
        .set .Lat, 0
        .rept 16
            ldr   r3, [r1, #.Lat]
            ldr   r12, [r2, #.Lat]
            .if .Lat
                str   r4, [r0, #.Lat - 4]
            .endif
            sel   r4, r3, r12
            .set .Lat, .Lat + 4
        .endr
            str   r4, [r0, #60]
            pop   {{r4, pc}}
        "
    )
}
