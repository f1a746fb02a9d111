//! Keccak-f1600 for Thumb-2 (Cortex-M3, M4, M7 and M33).
//!
//! ρ costs nothing: a word keeps owing its rotation, and each instruction that reads it rotates its
//! second operand to match the first. Such lazy rotations are from Adomnicai, "An update on Keccak
//! performance on ARMv7-M" (ePrint 2023/773). Consecutive slots are read with multiple loads.

use core::arch::naked_asm;

use super::Lanes;

pub(crate) const NAME: &str = "thumb2";

/// lr points into the buffer that a round reads, and r12 at the one that it writes.
///
/// θ sums the columns in r0-r9, in the order of slots 0-9. Then six words of D replace their sums,
/// and the other four go to the stack, which frees five registers for a half row of χ.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn keccak_f1600(lanes: &mut Lanes, constants: &[[u32; 2]; 24]) {
    naked_asm!(with_layout!(
        r"
        // The frame. The second buffer is at its bottom.
        .set .Lspilled, 200
        .set .Lconstant, 216
        .set .Lend, 220
        .set .Lwritten, 224
        .set .Lframe, 228

        // to = a op (b rotated left by turn).
        .macro turned op, to, a, b, turn
            .if ((\turn) & 31) == 0
                \op \to, \a, \b
            .else
                \op \to, \a, \b, ror #(32 - ((\turn) & 31))
            .endif
        .endm

        // .Lsum: the register of the sum of half h of column x. .Lsum_owes: what that sum owes,
        // which is what its first term does, from lane (x, x).
        .macro sum_of x, h
            rho_of \x, \x
            .set .Lsum, \x + 5 * ((\h + .Lrho) % 2)
            source_of \x, \x, \h
            .set .Lsum_owes, .Lturn
        .endm

        // The word in a slot is half .Lh of lane (.Lx, .Ly), and owes .Lowes.
        .macro word_in slot
            .set .Lx, \slot % 5
            .set .Ly, (2 * (\slot / 10) + .Lx) % 5
            rho_of .Lx, .Ly
            .set .Lh, (\slot / 5 + .Lrho) % 2
            source_of .Lx, .Ly, .Lh
            .set .Lowes, .Lturn
        .endm

        .macro add_to_sums words:vararg
            ldm   lr!, {{\words}}
            .irp word, \words
                word_in .Lslot
                sum_of .Lx, .Lh
                .irp sum, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
                    .if \sum == .Lsum
                        turned eor, r\sum, r\sum, \word, (.Lowes-.Lsum_owes)
                    .endif
                .endr
                .set .Lslot, .Lslot + 1
            .endr
        .endm

        .macro pay_even_sum sum, x
            sum_of \x, 0
            ror   \sum, \sum, #(32 - .Lsum_owes)
        .endm

        // Half h of D[x], from an even sum that owes nothing and an odd sum: that of column x + 1
        // for h = 0, and of x - 1 for h = 1.
        .macro effect to, x, h, even, odd
            .set .Lx, (\x + 1 + 3 * \h) % 5
            sum_of .Lx, 1
            turned eor, \to, \even, \odd, (.Lsum_owes+1-\h)
        .endm

        .macro spill_effect index, x, h, even, odd
            effect r11, \x, \h, \even, \odd
            str   r11, [sp, #.Lspilled + 4 * \index]
        .endm

        // Adds D to the next word, given where each half of D is: a register, or a spill index.
        .macro add_effect word, even, odd
            word_in .Lslot
            .if .Lh == 0
                add_effect_from \word, \even
            .else
                add_effect_from \word, \odd
            .endif
            .set .Lslot, .Lslot + 1
        .endm

        .macro add_effect_from word, place
            .set .Lis_spilled, 0
            .irp index, 0, 1, 2, 3
                .ifc \place,\index
                    .set .Lis_spilled, 1
                .endif
            .endr
            .if .Lis_spilled
                ldr   r11, [sp, #.Lspilled + 4 * \place]
                turned eor, \word, r11, \word, .Lowes
            .else
                turned eor, \word, \place, \word, .Lowes
            .endif
        .endm

        // Half h of lane (x, y) = b0 ^ (~b1 & b2). It owes what b0 does.
        .macro chi x, y, h, b0, b1, b2
            .irp step, 0, 1, 2
                .set .Lx, (\x + \step) % 5
                source_of .Lx, \y, \h
                .set .Lturn\step, .Lturn
            .endr
            turned bic, r11, \b2, \b1, (.Lturn1-.Lturn2)
            turned eor, r11, \b0, r11, (.Lturn2-.Lturn0)
            .if \x + \y == 0
                // Lane (0, 0) comes last, so b1 is free for ι.
                ldr   \b1, [sp, #.Lconstant]
                ldr   \b1, [\b1, #4 * \h]
                eor   r11, r11, \b1
            .endif
            place_of \x, \y, \h
            str   r11, [r12, #.Lat]
        .endm

        // b0-b4 are r1, r3, r7, r9 and r10, from the column that π brings to x = 0.
        .macro row y, b0, b1, b2, b3, b4
            .irp h, 0, 1
                ldm   lr!, {{r1, r3, r7, r9, r10}}
                add_effect r1, r4, 1
                add_effect r3, r0, r5
                add_effect r7, 2, r6
                add_effect r9, 0, r2
                add_effect r10, r8, 3
                chi 4, \y, \h, \b4, \b0, \b1
                chi 3, \y, \h, \b3, \b4, \b0
                chi 2, \y, \h, \b2, \b3, \b4
                chi 1, \y, \h, \b1, \b2, \b3
                chi 0, \y, \h, \b0, \b1, \b2
            .endr
        .endm

            push  {{r4-r11, lr}}
            sub   sp, #.Lframe
            add   r2, r1, #8 * 24
            str   r2, [sp, #.Lend]
            mov   lr, r0
            mov   r0, sp

        2:  str   r1, [sp, #.Lconstant]
            str   r0, [sp, #.Lwritten]
            ldm   lr!, {{r0-r9}}
            .set .Lslot, 10
            .rept 12
                add_to_sums r10, r11, r12
            .endr
            add_to_sums r10, r11
            add_to_sums r10, r11
            sub   lr, lr, #200
            ldr   r12, [sp, #.Lwritten]

            // Even sums: r0, r1, r7, r8, r4. Odd sums: r5, r6, r2, r3, r9. Column 0 owes nothing.
            pay_even_sum r1, 1
            pay_even_sum r7, 2
            pay_even_sum r8, 3
            pay_even_sum r4, 4
            spill_effect 0, 3, 0, r7, r9
            spill_effect 1, 0, 1, r1, r9
            spill_effect 2, 2, 0, r1, r3
            spill_effect 3, 4, 1, r0, r3
            effect r0, 1, 0, r0, r2
            effect r2, 3, 1, r4, r2
            effect r4, 0, 0, r4, r6
            effect r6, 2, 1, r8, r6
            effect r8, 4, 0, r8, r5
            effect r5, 1, 1, r7, r5

            .set .Lslot, 0
            row 0, r1, r3, r7, r9, r10
            row 1, r9, r10, r1, r3, r7
            row 2, r3, r7, r9, r10, r1
            row 3, r10, r1, r3, r7, r9
            row 4, r7, r9, r10, r1, r3

            sub   r0, lr, #200
            mov   lr, r12
            ldr   r1, [sp, #.Lconstant]
            ldr   r2, [sp, #.Lend]
            adds  r1, #8
            cmp   r1, r2
            bne   2b

            // The second buffer, now at r0, holds the state before the last round. Wipe it, and D.
            .irp zero, r1, r2, r3, r4, r5, r6
                movs  \zero, #0
            .endr
            .rept 9
                stm   r0!, {{r1-r6}}
            .endr
            add   sp, #.Lframe
            pop   {{r4-r11, pc}}

        .irp name, turned, sum_of, word_in, add_to_sums, pay_even_sum, effect, spill_effect
            .purgem \name
        .endr
        .irp name, add_effect, add_effect_from, chi, row
            .purgem \name
        .endr
        "
    ))
}
