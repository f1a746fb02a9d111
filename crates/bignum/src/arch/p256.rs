//! The field of P-256. With words w = 2^32, p + 1 is w^3 + w^6 + (w - 1) w^7.

use core::arch::naked_asm;

use crate::Number;

/// Takes p from the number in h0-h7 and the bit t0, and leaves the sign in t0.
macro_rules! subtract_p {
    () => {
        r"
            subs  \h0, \h0, #0xFFFFFFFF
            sbcs  \h1, \h1, #0xFFFFFFFF
            sbcs  \h2, \h2, #0xFFFFFFFF
            sbcs  \h3, \h3, #0
            sbcs  \h4, \h4, #0
            sbcs  \h5, \h5, #0
            sbcs  \h6, \h6, #1
            sbcs  \h7, \h7, #0xFFFFFFFF
            sbc   \t0, \t0, #0
        "
    };
}

/// Adds p if the mask t0 is set, and stores h0-h7 at t1.
macro_rules! restore_and_store {
    () => {
        r"
            adds  \h0, \h0, \t0
            adcs  \h1, \h1, \t0
            adcs  \h2, \h2, \t0
            adcs  \h3, \h3, #0
            adcs  \h4, \h4, #0
            adcs  \h5, \h5, #0
            adcs  \h6, \h6, \t0, lsr #31
            adcs  \h7, \h7, \t0
            .set .Lat, 0
            .irp word, \h0, \h1, \h2, \h3, \h4, \h5, \h6, \h7
                str   \word, [\t1, #.Lat]
                .set .Lat, .Lat + 4
            .endr
        "
    };
}

/// Montgomery's reduction. The factor m_k of p that clears word k is that word itself, so column k gets
/// m_(k-3), carried by the flags; m_(k-6), carried in t5; and (w - 1) m_(k-7), carried in t1.
macro_rules! reduce {
    () => {
        concat!(
            r"
            ldr   \t0, [sp]
            ldr   \t1, [sp, #12]
            ldr   \t2, [sp, #4]
            ldr   \t3, [sp, #16]
            ldr   \t4, [sp, #8]
            ldr   \t5, [sp, #20]
            adds  \t1, \t1, \t0
            adcs  \t3, \t3, \t2
            adcs  \t5, \t5, \t4
            ldr   \t4, [sp, #24]
            str   \t1, [sp, #12]
            adcs  \t1, \t1, \t4
            ldr   \t4, [sp, #28]
            str   \t3, [sp, #16]
            adcs  \t4, \t4, \t3
            str   \t5, [sp, #20]

            mov   \t3, #1
            mov   \t5, #0
            umaal \t1, \t5, \t0, \t3
            str   \t1, [sp, #24]
            umaal \t4, \t5, \t2, \t3
            mov   \t3, #0xFFFFFFFF
            mov   \t1, #0
            umaal \t4, \t1, \t0, \t3
            str   \t4, [sp, #28]
            mov   \t0, #1

            // The high half. t2 goes from m_1 to m_6, and t4 from m_5 to m_7.
            .set .Lat, 8
            .irp word, \h0, \h1, \h2, \h3, \h4
                umaal \word, \t1, \t2, \t3
                ldr   \t2, [sp, #.Lat]
                .if .Lat < 20
                    ldr   \t4, [sp, #.Lat + 12]
                    adcs  \word, \word, \t4
                .else
                    adcs  \word, \word, #0
                .endif
                umaal \word, \t5, \t2, \t0
                .set .Lat, .Lat + 4
            .endr
            umaal \h5, \t1, \t2, \t3
            umaal \h5, \t5, \t4, \t0
            adcs  \h5, \h5, #0
            umaal \h6, \t1, \t4, \t3
            adcs  \h6, \h6, \t5
            adcs  \h7, \h7, \t1
            adc   \t0, \t3, #1
            ldr   \t1, [sp, #.Lresult]
            ",
            subtract_p!(),
            restore_and_store!()
        )
    };
}

#[unsafe(naked)]
pub extern "C" fn mul(a: &Number<8>, b: &Number<8>) -> Number<8> {
    product!(reduce!())
}

#[unsafe(naked)]
pub extern "C" fn square(a: &Number<8>) -> Number<8> {
    square!(reduce!())
}

/// Combines r1's number with r2's by one chain of carries, and then runs `$settle` with r1 as t0.
macro_rules! chain {
    ($first:literal, $next:literal, $settle:expr) => {
        naked_asm!(concat!(
            ".macro settle h0, h1, h2, h3, h4, h5, h6, h7, t0, t1\n",
            $settle,
            restore_and_store!(),
            r"
            .endm
            .macro two_words op, at, low, high
                ldrd  r1, r9, [r2, #\at]
                \op   \low, \low, r1
            ",
            $next,
            r" \high, \high, r9
            .endm

                push  {{r4-r9, lr}}
                ldm   r1, {{r3-r8, r12, lr}}
                two_words ",
            $first,
            ", 0, r3, r4
                two_words ",
            $next,
            ", 8, r5, r6
                two_words ",
            $next,
            ", 16, r7, r8
                two_words ",
            $next,
            ", 24, r12, lr
                settle r3, r4, r5, r6, r7, r8, r12, lr, r1, r0
                pop   {{r4-r9, pc}}
            .purgem two_words
            .purgem settle
            "
        ))
    };
}

#[unsafe(naked)]
pub extern "C" fn add(a: &Number<8>, b: &Number<8>) -> Number<8> {
    chain!("adds", "adcs", concat!("mov r1, #0\n adc r1, r1, #0", subtract_p!()))
}

#[unsafe(naked)]
pub extern "C" fn sub(a: &Number<8>, b: &Number<8>) -> Number<8> {
    chain!("subs", "sbcs", "sbc r1, r1, r1")
}
