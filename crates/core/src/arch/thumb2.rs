//! SHA-256 for Thumb-2 (Cortex-M3, M4, M7 and M33). Names follow FIPS 180-4, section 6.2.2.
//!
//! The schedule and the rounds are separate passes over `W[0..64]` on the stack, so that each has
//! every register. Both entry points share them. Neither pass expects anything in r12 on entry,
//! because a linker's veneer may overwrite it.

use core::arch::naked_asm;

use super::{SHA256, chain_input_bits, seeded_input_bits};
use crate::hash::Digest;

pub(crate) const NAME: &str = "thumb2";

/// Defines `add_sigma`, which adds σ0 or σ1 of `x` to `w`. It overwrites r12.
macro_rules! define_add_sigma {
    () => {
        r"
        .macro add_sigma w, x, rotate1, rotate2, shift
            ror   r12, \x, #\rotate1
            eor   r12, r12, \x, ror #\rotate2
            eor   r12, r12, \x, lsr #\shift
            add   \w, r12
        .endm
        "
    };
}

/// Computes `W[16..64]`. Not a C function.
///
/// In: `W` at sp, with `W[0..16]` filled, and `W[8..16]` also in r0-r7. Overwrites r0-r12.
/// The entry `_skip4` takes `W[16..20]` in r0-r3 instead, and needs only the first two stored.
#[unsafe(naked)]
unsafe extern "C" fn schedule() {
    naked_asm!(
        define_add_sigma!(),
        r"
        // W[t] replaces W[t-8]. W[t-15] is loaded, and is the next word's W[t-16]. W[t-2] is stored
        // only now, because a store straight after a load overlaps with it.
        .macro word w8, w7, w2, w16, w15, at
            ldr   \w15, [r10, #\at + 4]
            str   \w2, [r10, #\at + 56]
            add   \w8, \w7, \w16
            add_sigma \w8, \w15, 7, 18, 3
            add_sigma \w8, \w2, 17, 19, 10
        .endm

        .macro enter first
            mov   r10, sp
            ldr   r8, [sp, #4 * \first]
            add   r11, sp, #4 * 48
        .endm

            enter 0
            .p2align 2
        2:  word r0, r1, r6, r8, r9, 0
            word r1, r2, r7, r9, r8, 4
            word r2, r3, r0, r8, r9, 8
            word r3, r4, r1, r9, r8, 12
        3:  word r4, r5, r2, r8, r9, 16
            word r5, r6, r3, r9, r8, 20
            word r6, r7, r4, r8, r9, 24
            word r7, r0, r5, r9, r8, 28
            add   r10, r10, #32
            cmp   r10, r11
            bne   2b
            str   r6, [sp, #4 * 62]
            str   r7, [sp, #4 * 63]
            bx    lr

            .globl {schedule}_skip4
            .thumb_func
        {schedule}_skip4:
            enter 4
            b     3b

        .irp name, add_sigma, word, enter
            .purgem \name
        .endr
        ",
        schedule = sym schedule,
    )
}

/// Runs rounds, eight to a turn of its loop. Not a C function.
///
/// In: r10 points into `W` and r11 into `K`; r9 is where r10 stops. The working variables a-h are
/// in r0-r7, in the order of the entry's first round below. The entries `_skip2` and `_skip6`
/// leave out that many rounds of the first turn.
/// Out: a-h in r0-r7, and r11 past the last constant used. Overwrites r8-r10 and r12.
#[unsafe(naked)]
unsafe extern "C" fn rounds() {
    naked_asm!(
        r"
        .macro add_ch e, f, g, h
            eor   r12, \f, \g
            and   r12, r12, \e
            eor   r12, r12, \g
            add   \h, r12
        .endm

        // Three rotations for the price of two: the first is left to the addition.
        .macro add_big_sigma h, x, rotate1, rotate2, rotate3
            eor   r12, \x, \x, ror #\rotate2 - \rotate1
            eor   r12, r12, \x, ror #\rotate3 - \rotate1
            add   \h, \h, r12, ror #\rotate1
        .endm

        // Maj(a, b, c) = b ^ ((a ^ b) & (b ^ c)), and this round's a ^ b is the next one's b ^ c.
        .macro end_round a, b, d, e, h, bc, ab
            add_big_sigma \h, \e, 6, 11, 25
            add   \d, \h
            add_big_sigma \h, \a, 2, 13, 22
            eor   \ab, \a, \b
            and   \bc, \bc, \ab
            eor   \bc, \bc, \b
            add   \h, \bc
        .endm

        // Once Ch has read g, g is only the next round's h, so W and K are loaded in pairs.
        .macro two_rounds a, b, c, d, e, f, g, h
            add_ch \e, \f, \g, \h
            .irp table, r10, r11
            ldrd  r12, r9, [\table], #8
            add   \h, r12
            add   \g, r9
            .endr
            end_round \a, \b, \d, \e, \h, r8, r9
            add_ch \d, \e, \f, \g
            end_round \h, \a, \c, \d, \g, r9, r8
        .endm

        .macro enter b, c
            push  {{lr}}
            mov   lr, r9
            eor   r8, \b, \c
        .endm

        .macro entry name, b, c, label
            .globl \name
            .thumb_func
        \name:
            enter \b, \c
            b     \label
        .endm

            enter r1, r2
            .p2align 2
        2:  two_rounds r0, r1, r2, r3, r4, r5, r6, r7
        3:  two_rounds r6, r7, r0, r1, r2, r3, r4, r5
            two_rounds r4, r5, r6, r7, r0, r1, r2, r3
        4:  two_rounds r2, r3, r4, r5, r6, r7, r0, r1
            cmp   r10, lr
            bne   2b
            pop   {{pc}}

            entry {rounds}_skip2, r7, r0, 3b
            entry {rounds}_skip6, r3, r4, 4b

        .purgem add_ch
        .purgem add_big_sigma
        .purgem end_round
        .purgem two_rounds
        .purgem enter
        .purgem entry
        ",
        rounds = sym rounds,
    )
}

/// Loads r0-r7 with big-endian words from r12, which need not be aligned.
macro_rules! load_eight_words {
    () => {
        r"
        .set .Lat, 0
        .irp word, r0, r1, r2, r3, r4, r5, r6, r7
            ldr   \word, [r12, #.Lat]
            .set .Lat, .Lat + 4
        .endr
        .irp word, r0, r1, r2, r3, r4, r5, r6, r7
            rev   \word, \word
        .endr
        "
    };
}

/// Adds the eight words at r11 to r0-r7, and leaves r11 past them.
macro_rules! add_eight_words {
    () => {
        r"
            ldm   r11!, {{r8-r10, r12}}
            add   r0, r8
            add   r1, r9
            add   r2, r10
            add   r3, r12
            ldm   r11!, {{r8-r10, r12}}
            add   r4, r8
            add   r5, r9
            add   r6, r10
            add   r7, r12
        "
    };
}

/// Stack: `W` at 0, then `state`.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn compress(state: &mut [u32; 8], block: &[u8; 64]) {
    naked_asm!(
        r"
            push  {{r0, r4-r11, lr}}
            sub   sp, #256
            mov   r12, r1
            mov   r10, sp
            add   r9, sp, #64
        2:
        ",
        load_eight_words!(),
        r"
            add   r12, r12, #32
            stm   r10!, {{r0-r7}}
            cmp   r10, r9
            bne   2b
            bl    {schedule}

            ldr   r0, [sp, #256]
            ldm   r0, {{r0-r7}}
            mov   r10, sp
            ldr   r11, ={constants}
            add   r9, sp, #256
            bl    {rounds}

            ldr   r11, [sp, #256]
        ",
        add_eight_words!(),
        r"
            stmdb r11, {{r0-r7}}
            add   sp, #260
            pop   {{r4-r11, pc}}
            .ltorg
        ",
        constants = sym SHA256,
        schedule = sym schedule,
        rounds = sym rounds,
    )
}

/// What a chain of SLH-DSA starts from.
#[repr(C)]
struct Seeded {
    /// Its last byte is zero.
    prefix: [u8; 22],
    state: [u32; 8],
}

#[inline(never)]
pub(crate) fn sha256_seeded_chain<const N: usize>(
    state: &[u32; 8],
    address: &[u8; 22],
    steps: u8,
    value: &mut Digest,
) {
    let mut seeded = Seeded { prefix: *address, state: *state };
    let first = core::mem::take(&mut seeded.prefix[21]);
    let last = first.wrapping_add(steps).wrapping_sub(1);
    // SAFETY: the kernels' contract. With `IS_SEEDED`, it reads all of a `Seeded`.
    unsafe { walk::<N, true>(value, (&raw const seeded).cast(), first.into(), last.into()) }
}

#[inline(always)]
pub(super) unsafe fn chain<const N: usize>(
    value: &mut Digest,
    prefix: &[u8; 22],
    first: u32,
    last: u32,
) {
    // SAFETY: the kernels' contract.
    unsafe { walk::<N, false>(value, prefix.as_ptr(), first, last) }
}

/// A step hashes one block: a prefix, `j`, the value and the padding. For LMS the prefix has 22 bytes.
/// If it `IS_SEEDED` it has 21, and each step starts from the state that follows it.
///
/// `W[0..5]` is the same for every step, and round 5 only adds `W[5]` to a and e. So six rounds run
/// once, with `W[5] = 0`, and each step resumes from there. Then `W[0..4]` gives way to its share
/// of `W[16..20]`. The value stays in r0-r7.
#[unsafe(naked)]
unsafe extern "C" fn walk<const N: usize, const IS_SEEDED: bool>(
    value: &mut Digest,
    prefix: *const u8,
    first: u32,
    last: u32,
) {
    naked_asm!(
        define_add_sigma!(),
        r"
            push  {{r0, r2-r11, lr}}
            sub   sp, #{value}
        .if {seeded}
            add   r4, r1, #{state_offset}
            str   r4, [sp, #{state}]
        .endif

            // The top bytes of W[5], which replace `first`: the end of the prefix, and j.
            ldrh  r4, [r1, #20]
            rev   r4, r4
            orr   r4, r4, r2, lsl #{shift}
            str   r4, [sp, #{counter}]

            mov   r12, r1
        .irp word, r0, r1, r2, r3, r4
            ldr   \word, [r12], #4
            rev   \word, \word
        .endr
            movs  r5, #0
            mov   r10, sp
            stm   r10, {{r0-r5}}

            ldr   r11, ={constants}
        .if {seeded}
            ldr   r0, [sp, #{state}]
            ldm   r0!, {{r6, r7}}
        .else
            ldrd  r6, r7, [r11, #256]
            add   r0, r11, #264
        .endif
            ldm   r0, {{r0-r5}}
            add   r9, sp, #24
            bl    {rounds}_skip2

            // Saved in the order that `_skip6` takes them: g, h, a, b, c, d, e, f.
            add   r12, sp, #{resume}
            stm   r12!, {{r6, r7}}
            stm   r12, {{r0-r5}}

            // W[t] + σ0(W[t+1]). W[14] is 0, and σ1(W[15]) goes into W[17].
            mov   r10, sp
            add   r11, sp, #16
        2:  ldrd  r0, r1, [r10]
            add_sigma r0, r1, 7, 18, 3
            str   r0, [r10], #4
            cmp   r10, r11
            bne   2b
            ldr   r0, [sp, #4]
            ldr   r1, ={sigma_of_bits}
            add   r0, r1
            str   r0, [sp, #4]

            ldr   r12, [sp, #{value}]
        ",
        load_eight_words!(),
        r"
        // The value starts at byte 22 or 23, so each word of the block straddles two of its words.
        .macro straddle w, high, low
            lsl   \w, \high, #{shift}
            orr   \w, \w, \low, lsr #32 - {shift}
        .endm
        .macro last_word w, high
            lsl   \w, \high, #{shift}
            orr   \w, \w, #1 << ({shift} - 1)
        .endm

        2:  ldr   r8, [sp, #{counter}]
            orr   r8, r8, r0, lsr #32 - {shift}
            straddle r9, r0, r1
            straddle r10, r1, r2
            straddle r0, r2, r3
        .if {n} == 16
            last_word r1, r3
            movs  r2, #0
            movs  r3, #0
        .else
            straddle r1, r3, r4
            straddle r2, r4, r5
        .endif
        .if {n} == 32
            straddle r3, r5, r6
            straddle r4, r6, r7
            last_word r5, r7
        .else
        .if {n} == 24
            last_word r3, r5
        .endif
            movs  r4, #0
            movs  r5, #0
        .endif
            movs  r6, #0
            mov   r7, #{bits}
            add   r12, sp, #20
            stm   r12!, {{r8-r10}}
            stm   r12, {{r0-r7}}
            ldm   sp, {{r8-r11}}
            add   r0, r1, r8
            add   r1, r2, r9
            add   r2, r3, r10
            add   r3, r4, r11
            str   r0, [sp, #4 * 16]
            str   r1, [sp, #4 * 17]
            add_sigma r2, r0, 17, 19, 10
            add_sigma r3, r1, 17, 19, 10
            bl    {schedule}_skip4

            add   r9, sp, #{resume}   // Also the end of W.
            ldm   r9, {{r0-r7}}
            ldr   r8, [sp, #20]
            add   r2, r8
            add   r6, r8
            add   r10, sp, #24
            ldr   r11, ={constants} + 24
            bl    {rounds}_skip6
        .if {seeded}
            ldr   r11, [sp, #{state}]
        .endif
        ",
        add_eight_words!(),
        r"
            ldrb  r8, [sp, #{counter} + {shift} / 8]
            ldr   r9, [sp, #{last}]
            cmp   r8, r9
            add   r8, r8, #1
            strb  r8, [sp, #{counter} + {shift} / 8]
            bne   2b

            ldr   r12, [sp, #{value}]
        .irp word, r0, r1, r2, r3, r4, r5, r6, r7
            rev   \word, \word
            str   \word, [r12], #4
        .endr
            add   sp, #{last} + 4
            pop   {{r4-r11, pc}}
            .ltorg

        .irp name, add_sigma, straddle, last_word
            .purgem \name
        .endr
        ",
        // The stack, after `W` at 0.
        resume = const 256,
        state = const 288,
        value = const 288 + 8 * IS_SEEDED as usize,
        counter = const 292 + 8 * IS_SEEDED as usize,
        last = const 296 + 8 * IS_SEEDED as usize,
        n = const N,
        seeded = const IS_SEEDED as u8,
        state_offset = const core::mem::offset_of!(Seeded, state),
        shift = const if IS_SEEDED { 16 } else { 8 },
        bits = const input_bits(N, IS_SEEDED),
        sigma_of_bits = const {
            let bits = input_bits(N, IS_SEEDED) as u32;
            bits.rotate_right(17) ^ bits.rotate_right(19) ^ bits >> 10
        },
        constants = sym SHA256,
        schedule = sym schedule,
        rounds = sym rounds,
    )
}

const fn input_bits(n: usize, is_seeded: bool) -> usize {
    if is_seeded { seeded_input_bits(n) } else { chain_input_bits(n) }
}
