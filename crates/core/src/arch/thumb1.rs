//! SHA-256 for Cortex-M0, M0+ and M23. Names follow FIPS 180-4, section 6.2.2.
//!
//! These cores compute in eight registers, rotate only by a register, and load only aligned words.
//! So the schedule and the rounds are separate passes in assembly, and Rust moves the bytes.

use core::arch::naked_asm;
use core::ops::Range;

use super::{SHA256, chain_input_bits};
use crate::bytes::keep_loop;
use crate::hash::Digest;

pub(crate) const NAME: &str = "thumb1";

#[inline(never)]
pub(crate) fn sha256_compress(state: &mut [u32; 8], blocks: &[[u8; 64]]) {
    let mut w = [0; 64];
    for block in blocks {
        read_words(&mut w, block);
        let mut working = *state;
        // SAFETY: the kernels' contract.
        unsafe { schedule(&mut w) };
        run_rounds::<0, 64>(&mut working, &w);
        add(state, &working);
    }
}

/// A step hashes one block: 22 bytes of prefix, `j`, the value and the padding. The first four
/// rounds see only the prefix, so they run once for the whole chain.
#[inline(never)]
pub(crate) fn sha256_chain<const N: usize>(
    value: &mut Digest,
    prefix: &[u8; 22],
    mut j: u8,
    last: u8,
) {
    let (mut w, mut resume, mut state) = ([0; 64], SHA256.initial, [0; 8]);
    read_words(&mut w, prefix);
    read_words(&mut state, value);
    w[15] = chain_input_bits(N) as u32;
    run_rounds::<0, 4>(&mut resume, &w);
    loop {
        // The value starts at byte 23, so each word of the block straddles two of its words.
        let mut carried = u32::from_be_bytes([prefix[20], prefix[21], j, 0]);
        for (w, word) in w[5..].iter_mut().zip(&state[..N / 4]) {
            (*w, carried) = (carried | word >> 24, word << 8);
        }
        w[5 + N / 4] = carried | 0x80;
        // SAFETY: the kernels' contract.
        unsafe { schedule(&mut w) };
        state = resume;
        run_rounds::<4, 64>(&mut state, &w);
        add(&mut state, &SHA256.initial);
        if j == last {
            break;
        }
        j = j.wrapping_add(1);
    }
    for (bytes, word) in value.as_chunks_mut().0.iter_mut().zip(&state) {
        *bytes = word.to_be_bytes();
        keep_loop();
    }
}

#[inline(never)]
fn read_words(words: &mut [u32], bytes: &[u8]) {
    for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
        *word = u32::from_be_bytes(*bytes);
    }
}

#[inline(always)]
fn add(sum: &mut [u32; 8], other: &[u32; 8]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum = sum.wrapping_add(*other));
}

#[inline(always)]
fn run_rounds<const FIRST: usize, const END: usize>(working: &mut [u32; 8], w: &[u32; 64]) {
    const { assert!(FIRST < END && (END - FIRST).is_multiple_of(4)) };
    let Range { start, end } = w[FIRST..END].as_ptr_range();
    // SAFETY: the kernels' contract. The range is whole turns of the loop, and K is as long as W.
    unsafe { rounds(working, start, end, SHA256.round[FIRST..].as_ptr()) }
}

/// Computes `W[16..64]`, four words to a turn. r0 points at `W[t-16]`.
#[unsafe(naked)]
unsafe extern "C" fn schedule(w: &mut [u32; 64]) {
    naked_asm!(
        r"
        // The second rotation is by the sum of the two registers.
        .macro sigma to, at, more, rotate, shift
            ldr   r3, [r0, #\at]
            movs  \to, r3
            rors  \to, \more
            eors  \to, r3
            rors  \to, \rotate
            lsrs  r3, #\shift
            eors  \to, r3
        .endm

            push  {{r4-r7, lr}}
            movs  r4, #18 - 7
            movs  r5, #7
            movs  r6, #19 - 17
            movs  r7, #17
            movs  r1, #4 * 48
            adds  r1, r0
            mov   r12, r1
        2:
        .rept 4
            sigma r1, 4*1, r4, r5, 3
            sigma r2, 4*14, r6, r7, 10
            adds  r1, r2
            ldr   r2, [r0, #4 * 9]
            adds  r1, r2
            ldm   r0!, {{r2}}
            adds  r1, r2
            str   r1, [r0, #4 * 15]
        .endr
            cmp   r0, r12
            bne   2b
            pop   {{r4-r7, pc}}

        .purgem sigma
        "
    )
}

/// Runs a round for each word from `w` to `end`, four to a turn.
///
/// a-d are in r0-r3, and e-h in r8-r11, with a copy of e in r4. r7 points into `W`, and lr is the
/// distance from there to `K`.
#[unsafe(naked)]
unsafe extern "C" fn rounds(working: &mut [u32; 8], w: *const u32, end: *const u32, k: *const u32) {
    naked_asm!(
        r"
        // The three rotations add up. r5 has the first.
        .macro big_sigma to, x, second, third
            movs  \to, \x
            rors  \to, r5
            eors  \to, \x
            movs  r5, #\second
            rors  \to, r5
            eors  \to, \x
            movs  r5, #\third
            rors  \to, r5
        .endm

        // The new e replaces h, and the new a replaces d.
        .macro round a, b, c, d, f, g, h
            mov   r5, lr
            ldr   r5, [r7, r5]
            ldm   r7!, {{r6}}
            add   \h, r5
            add   \h, r6
            mov   r5, \f
            mov   r6, \g
            eors  r5, r6
            ands  r5, r4
            eors  r5, r6
            add   \h, r5
            // In these orders, Σ1 ends with the rotation that Σ0 starts with.
            movs  r5, #13
            big_sigma r6, r4, 14, 11
            add   r6, \h
            adds  r4, r6, \d
            mov   \h, r4
            big_sigma \d, \a, 12, 22
            adds  \d, r6
            movs  r5, \a
            eors  r5, \b
            movs  r6, \c
            eors  r6, \b
            ands  r5, r6
            eors  r5, \b
            adds  \d, r5
        .endm

        .macro move_four a, b, c, d, from_a, from_b, from_c, from_d
            mov   \a, \from_a
            mov   \b, \from_b
            mov   \c, \from_c
            mov   \d, \from_d
        .endm

            push  {{r4-r7, lr}}
            move_four r4, r5, r6, r7, r8, r9, r10, r11
            push  {{r0, r4-r7}}
            mov   r12, r2
            subs  r3, r1
            mov   lr, r3
            adds  r0, #16
            ldm   r0!, {{r4-r7}}
            move_four r8, r9, r10, r11, r4, r5, r6, r7
            movs  r7, r1
            subs  r0, #32
            ldm   r0, {{r0-r3}}

        2:  round r0, r1, r2, r3, r9, r10, r11
            round r3, r0, r1, r2, r8, r9, r10
            round r2, r3, r0, r1, r11, r8, r9
            round r1, r2, r3, r0, r10, r11, r8
            cmp   r7, r12
            beq   3f
            b     2b

        3:  pop   {{r7}}
            stm   r7!, {{r0-r3}}
            move_four r0, r1, r2, r3, r8, r9, r10, r11
            stm   r7!, {{r0-r3}}
            pop   {{r4-r7}}
            move_four r8, r9, r10, r11, r4, r5, r6, r7
            pop   {{r4-r7, pc}}

        .irp name, big_sigma, round, move_four
            .purgem \name
        .endr
        "
    )
}
