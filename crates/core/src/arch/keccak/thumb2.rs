//! Keccak-f1600 for Thumb-2 (Cortex-M3, M4, M7 and M33).
//!
//! ρ costs nothing: a word keeps owing its rotation, and each instruction that reads it rotates its
//! second operand to match the first. Such lazy rotations are from Adomnicai, "An update on Keccak
//! performance on ARMv7-M" (ePrint 2023/773).
//!
//! On Cortex-M3 and M4 a run of n single loads takes n + 1 cycles, as a multiple load does, and a store
//! straight after it takes none. So results wait in their registers for the end of the next run. Most
//! loads and stores are 16 bits wide, which keeps the loop within a flash cache of 1.5 KB.

use core::arch::naked_asm;

use super::Lanes;

pub(crate) const NAME: &str = "thumb2";

/// r6 points at the buffer that a round reads, and r7 at the one that it writes. r0-r5 are for work.
/// D of the even columns is in r8-r12 and lr, and that of the odd ones on the stack.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn keccak_f1600(lanes: &mut Lanes, constants: &[[u32; 2]; 24]) {
    naked_asm!(with_layout!(
        r"
        // The frame. The second buffer is at its bottom. Half h of D[x] is at .Lspilled + 4 (x + h).
        .set .Lspilled, 196
        .set .Lconstant, 216
        .set .Lend, 220
        .set .Lread, 224
        .set .Lframe, 228

        // to = a op (b rotated left by turn).
        .macro turned op, to, a, b, turn
            .if ((\turn) & 31) == 0
                \op\()s \to, \a, \b
            .else
                \op \to, \a, \b, ror #(32 - ((\turn) & 31))
            .endif
        .endm

        // Loads half h of lane (x, y) for column c of a row, which owes .Lowes\c.
        .macro fetch to, c, x, y, h
            .set .Lx, \x
            .set .Ly, (\y) % 5
            .set .Lh, \h
            place_of .Lx, .Ly, .Lh
            ldr   \to, [r6, #.Lat]
            source_of .Lx, .Ly, .Lh
            .set .Lowes\c, .Lturn
        .endm

        // θ: the sum of half h of column x. An even sum then owes nothing, and an odd one .Lodd_owes.
        // The register `saved` goes to the stack on the way.
        .macro sum to, x, h, saved, at
            fetch \to, 0, \x, \x, \h
            .irp term, 1, 2, 3, 4
                fetch r\term, \term, \x, (\x+\term), \h
            .endr
            .ifnb \saved
                str   \saved, [sp, #\at]
            .endif
            .irp term, 1, 2, 3, 4
                turned eor, \to, \to, r\term, (.Lowes\term-.Lowes0)
            .endr
            .if \h
                .set .Lodd_owes, .Lowes0
            .elseif .Lowes0
                ror   \to, \to, #(32 - .Lowes0)
            .endif
        .endm

        // Half h of a word of D, from the last odd sum and an even one.
        .macro effect to, h, even, odd
            turned eor, \to, \even, \odd, (.Lodd_owes+1-\h)
        .endm

        // The word of column c that ρ and π bring into half .Lrow_half of row .Lrow. It is half .Lhalf\c
        // of its lane.
        .macro fetch_for_row to, c
            .set .Lfrom, (2 * .Lrow + \c) % 5
            rho_of \c, .Lfrom
            .set .Lhalf\c, (.Lrow_half + .Lrho) % 2
            fetch \to, \c, \c, .Lfrom, .Lhalf\c
        .endm

        .macro add_effect c, word, even, odd
            .if .Lhalf\c
                turned eor, r\c, \odd, \word, .Lowes\c
            .else
                turned eor, r\c, \even, \word, .Lowes\c
            .endif
        .endm

        .macro store_waiting c
            .if .Lwaits\c >= 0
                str   r\c, [r7, #.Lwaits\c]
                .set .Lwaits\c, -1
            .endif
        .endm

        // χ: to = a ^ (~b & c), for the words from these columns. It owes what a does, and belongs at .Lat.
        .macro chi to, a, b, c
            .irp column, \c, \b, \a
                .set .Lx, (\column + 2 * .Lrow) % 5
                source_of .Lx, .Lrow, .Lrow_half
                .set .Lturn\column, .Lturn
            .endr
            turned bic, r5, r\c, r\b, (.Lturn\b-.Lturn\c)
            turned eor, r\to, r\a, r5, (.Lturn\c-.Lturn\a)
            place_of .Lx, .Lrow, .Lrow_half
            .set .Lwaits\to, .Lat
        .endm

        // The word from column c is in register c. Three results wait in r0, r2 and r4.
        .macro half_row y, h
            .set .Lrow, \y
            .set .Lrow_half, \h
            fetch_for_row r1, 1
            fetch_for_row r3, 3
            ldr   r5, [sp, #.Lspilled + 4 * (1 + .Lhalf1)]
            store_waiting 0
            add_effect 1, r1, r5, r5
            fetch_for_row r0, 0
            ldr   r5, [sp, #.Lspilled + 4 * (3 + .Lhalf3)]
            store_waiting 2
            add_effect 3, r3, r5, r5
            fetch_for_row r2, 2
            fetch_for_row r5, 4
            .if \y == 0 && \h == 1
                // These two words of D have had their last use.
                ldr   r9, [r8, #-4]
                ldr   r10, [sp, #.Lend]
            .endif
            store_waiting 4
            add_effect 0, r0, r8, r11
            add_effect 2, r2, r12, r9
            add_effect 4, r5, r10, lr
            chi 5, 2, 3, 4
            store_waiting 5
            chi 5, 3, 4, 0
            store_waiting 5
            chi 4, 4, 0, 1
            chi 0, 0, 1, 2
            chi 2, 1, 2, 3
        .endm

            push  {{r4-r11, lr}}
            sub   sp, #.Lframe
            add   r2, r1, #8 * 24
            str   r2, [sp, #.Lend]
            mov   r6, r0
            mov   r7, sp
            mov   r8, r1

        // In this order, each sum makes a word of D with the one before.
        2:  sum lr, 0, 0, r8, .Lconstant
            sum r0, 2, 1, r6, .Lread
            effect r12, 0, lr, r0
            sum r5, 4, 0, r12, (.Lspilled+4*1)
            effect r12, 1, r5, r0
            sum r0, 1, 1, r12, (.Lspilled+4*4)
            effect r8, 0, r5, r0
            sum r5, 3, 0
            effect r9, 1, r5, r0
            sum r0, 0, 1
            effect r10, 0, r5, r0
            sum r5, 2, 0
            effect r12, 1, r5, r0
            sum r0, 4, 1, r12, (.Lspilled+4*2)
            effect r12, 0, r5, r0
            sum r5, 1, 0, r12, (.Lspilled+4*3)
            effect r11, 1, r5, r0
            sum r0, 3, 1
            effect r12, 0, r5, r0
            effect lr, 1, lr, r0

            .irp c, 0, 2, 4
                .set .Lwaits\c, -1
            .endr
            .irp y, 1, 2, 3, 4
                half_row \y, 0
                half_row \y, 1
            .endr

            // Row 0 comes last, and leaves lane (0, 0) in r0 for ι.
            half_row 0, 0
            ldr   r8, [sp, #.Lconstant]
            ldr   r1, [r8], #8
            eors  r0, r1
            half_row 0, 1
            eor   r0, r0, r9
            store_waiting 0
            store_waiting 2

            // The buffers change places.
            mov   r6, r7
            ldr   r7, [sp, #.Lread]
            str   r4, [r6, #.Lwaits4]
            cmp   r8, r10
            bne   2b

            // The second buffer holds the state before the last round. Wipe it, and D.
            movs  r1, #0
            .set .Lat, 0
            .rept 54
                str   r1, [sp, #.Lat]
                .set .Lat, .Lat + 4
            .endr
            add   sp, #.Lframe
            pop   {{r4-r11, pc}}

        .irp name, turned, fetch, sum, effect, fetch_for_row, add_effect, store_waiting, chi, half_row
            .purgem \name
        .endr
        "
    ))
}
