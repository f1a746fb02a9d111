//! Products of 256-bit numbers, which both fields of that size share.
//!
//! Each leaves the low half at the bottom of its frame and the high half in registers. It then calls
//! the field's assembler macro `reduce`, with those eight registers and the six that are free.
//! The address of the result is at `.Lresult`.
//!
//! A load takes two cycles, but one straight after another takes one, and a store straight after a
//! load takes none. So each result waits in its register for the next load.

macro_rules! with_frame {
    ($reduce:expr, $body:literal) => {
        core::arch::naked_asm!(concat!(
            env!("PQMOTE_ALLOW_DSP"),
            ".set .Lresult, 36
            .macro reduce h0, h1, h2, h3, h4, h5, h6, h7, t0, t1, t2, t3, t4, t5\n",
            $reduce,
            "\n.endm
                push  {{r0, r2, r4-r11, lr}}
                sub   sp, #36
            ",
            $body,
            "
                add   sp, #44
                pop   {{r4-r11, pc}}
            .purgem reduce"
        ))
    };
}

/// r1 times r2, in two passes that each hold four words of r2's number in r9-r12.
macro_rules! product {
    ($reduce:expr) => {
        with_frame!(
            $reduce,
            r"
            // Adds lr times the four words, and `in`, to a window. Word w0 is then done, and the
            // window is w1, w2, w3 and `in`.
            .macro row w0, w1, w2, w3, in
                umaal \w0, \in, lr, r9
                umaal \w1, \in, lr, r10
                umaal \w2, \in, lr, r11
                umaal \w3, \in, lr, r12
            .endm

            // The row of word `index`, with nothing coming in. `in` may first go to word `done`.
            .macro fresh_row index, w0, w1, w2, w3, in, done
                ldr   lr, [r1, #4 * \index]
                .ifnb \done
                    str   \in, [sp, #4 * \done]
                .endif
                movs  \in, #0
                row \w0, \w1, \w2, \w3, \in
            .endm

                ldr   r9, [r2]
                ldr   r10, [r2, #4]
                ldr   r11, [r2, #8]
                ldr   r12, [r2, #12]
                ldr   lr, [r1]
                movs  r2, #0
                movs  r3, #0
                movs  r4, #0
                umull r0, r5, lr, r9
                umaal r2, r5, lr, r10
                umaal r3, r5, lr, r11
                umaal r4, r5, lr, r12
                fresh_row 1, r2, r3, r4, r5, r0, 0
                fresh_row 2, r3, r4, r5, r0, r2, 1
                fresh_row 3, r4, r5, r0, r2, r3, 2
                fresh_row 4, r5, r0, r2, r3, r4, 3
                fresh_row 5, r0, r2, r3, r4, r6
                fresh_row 6, r2, r3, r4, r6, r7
                fresh_row 7, r3, r4, r6, r7, r8

                // Words 4 to 7 are the next window. Words 8 to 11 come in at its last four rows.
                ldr   lr, [sp, #.Lresult + 4]
                str   r8, [sp, #32]
                ldr   r9, [lr, #16]
                ldr   r10, [lr, #20]
                ldr   r11, [lr, #24]
                ldr   r12, [lr, #28]
                fresh_row 0, r5, r0, r2, r3, r8
                fresh_row 1, r0, r2, r3, r8, r5, 4
                fresh_row 2, r2, r3, r8, r5, r0, 5
                fresh_row 3, r3, r8, r5, r0, r2, 6
                ldr   lr, [r1, #16]
                str   r3, [sp, #28]
                row r8, r5, r0, r2, r4
                ldr   lr, [r1, #20]
                ldr   r3, [sp, #32]
                row r5, r0, r2, r4, r6
                ldr   lr, [r1, #24]
                ldr   r1, [r1, #28]
                row r0, r2, r4, r6, r7
                umaal r2, r3, r1, r9
                umaal r4, r3, r1, r10
                umaal r6, r3, r1, r11
                umaal r7, r3, r1, r12
                reduce r8, r5, r0, r2, r4, r6, r7, r3, r1, r9, r10, r11, r12, lr
            .purgem row
            .purgem fresh_row
            "
        )
    };
}

/// The square of r1, whose words are in r0-r7, column by column.
///
/// Each product of two different words takes in one carry from the column before, and gives one. The
/// flags carry the doubling of their sum, and lr carries the squares of single words.
macro_rules! square {
    ($reduce:expr) => {
        with_frame!(
            $reduce,
            r"
            // Doubles a column, and adds the square of `word`, which is a zero in odd columns.
            .macro finish sum, word, index
                adcs  \sum, \sum, \sum
                umaal \sum, lr, \word, \word
                .ifnb \index
                    str   \sum, [sp, #4 * \index]
                .endif
            .endm

                ldm   r1, {{r0-r7}}
                umull r8, lr, r0, r0
                str   r8, [sp]

                umull r8, r9, r0, r1
                mov   r12, #0
                cmn   r12, #0
                finish r8, r12, 1

                umaal r9, r12, r0, r2
                finish r9, r1, 2

                umull r8, r9, r0, r3
                umaal r8, r12, r1, r2
                mov   r10, #0
                finish r8, r10, 3

                umaal r9, r12, r0, r4
                umaal r9, r10, r1, r3
                finish r9, r2, 4

                umull r8, r9, r0, r5
                umaal r8, r12, r1, r4
                umaal r8, r10, r2, r3
                mov   r11, #0
                finish r8, r11, 5

                umaal r9, r12, r0, r6
                umaal r9, r10, r1, r5
                umaal r9, r11, r2, r4
                finish r9, r3, 6

                umull r8, r9, r0, r7
                umaal r8, r12, r1, r6
                umaal r8, r10, r2, r5
                umaal r8, r11, r3, r4
                mov   r0, #0
                finish r8, r0, 7

                umaal r9, r12, r1, r7
                umaal r9, r10, r2, r6
                umaal r9, r11, r3, r5
                finish r9, r4

                mov   r8, #0
                umaal r12, r10, r2, r7
                umaal r12, r11, r3, r6
                umaal r12, r8, r4, r5
                finish r12, r0

                umaal r10, r11, r3, r7
                umaal r10, r8, r4, r6
                finish r10, r5

                mov   r1, #0
                umaal r11, r8, r4, r7
                umaal r11, r1, r5, r6
                finish r11, r0

                umaal r8, r1, r5, r7
                finish r8, r6

                mov   r2, #0
                umaal r1, r2, r6, r7
                finish r1, r0

                finish r2, r7
                adc   lr, lr, #0
                reduce r9, r12, r10, r11, r8, r1, r2, lr, r0, r3, r4, r5, r6, r7
            .purgem finish
            "
        )
    };
}
