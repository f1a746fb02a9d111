//! Keccak-f1600 for Cortex-M0, M0+ and M23, which compute in eight registers.

use core::arch::naked_asm;

use super::Lanes;

pub(crate) const NAME: &str = "thumb1";

/// r6 points into the buffer that a round reads, and r7 into the one that it writes. A half row of
/// χ is in r0-r4, and D is on the stack.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn keccak_f1600(lanes: &mut Lanes, constants: &[[u32; 2]; 24]) {
    naked_asm!(with_layout!(
        r"
        // The frame. The second buffer is at its bottom. C and D are indexed by 2 * x + h.
        .set .Lsums, 200
        .set .Leffects, 240
        .set .Lconstant, 280
        .set .Lend, 284
        .set .Lframe, 292

        // An offset reaches only 124 bytes, so r5 points 100 bytes past r6.
        .macro load to, x, y, h
            place_of \x, \y, \h
            .if .Lat < 100
                ldr   \to, [r6, #.Lat]
            .else
                ldr   \to, [r5, #.Lat - 100]
            .endif
        .endm

        .macro sum_column x, h
            load  r0, \x, 0, \h
            .irp y, 1, 2, 3, 4
                load  r1, \x, \y, \h
                eors  r0, r1
            .endr
            str   r0, [sp, #.Lsums + 8 * \x + 4 * \h]
        .endm

        // r2 is 31, for a left rotation by 1.
        .macro effect x, h
            ldr   r0, [sp, #.Lsums + 8 * ((\x + 4) % 5) + 4 * \h]
            ldr   r1, [sp, #.Lsums + 8 * ((\x + 1) % 5) + 4 * (1 - \h)]
            .if \h == 0
                rors  r1, r2
            .endif
            eors  r0, r1
            str   r0, [sp, #.Leffects + 8 * \x + 4 * \h]
        .endm

        .macro theta_rho word, x, y, h
            source_of \x, \y, \h
            ldr   r5, [sp, #.Leffects + 8 * .Lcolumn + 4 * .Lhalf]
            eors  \word, r5
            .if .Lturn
                movs  r5, #32 - .Lturn
                rors  \word, r5
            .endif
        .endm

        // Moves r7 to this many bytes into its buffer.
        .macro rebase bias
            .if \bias > .Lbias
                adds  r7, #\bias
            .elseif \bias < .Lbias
                subs  r7, #.Lbias
            .endif
            .set .Lbias, \bias
        .endm

        // Half h of lane (x, y) = b0 ^ (~b1 & b2).
        .macro chi x, y, h, b0, b1, b2
            movs  r5, \b2
            bics  r5, \b1
            eors  r5, \b0
            .if \x + \y == 0
                // Lane (0, 0) comes last, so b1 is free for ι.
                ldr   \b1, [sp, #.Lconstant]
                ldr   \b1, [\b1, #4 * \h]
                eors  r5, \b1
            .endif
            place_of \x, \y, \h
            .if .Lat < 72
                rebase 0
            .elseif .Lat > 124
                rebase 72
            .endif
            str   r5, [r7, #.Lat - .Lbias]
        .endm

        // b0-b4 are r0-r4, from the column that π brings to x = 0.
        .macro row y, b0, b1, b2, b3, b4
            .irp h, 0, 1
                ldm   r6!, {{r0-r4}}
                theta_rho \b0, 0, \y, \h
                theta_rho \b1, 1, \y, \h
                theta_rho \b2, 2, \y, \h
                theta_rho \b3, 3, \y, \h
                theta_rho \b4, 4, \y, \h
                chi 2, \y, \h, \b2, \b3, \b4
                chi 4, \y, \h, \b4, \b0, \b1
                chi 1, \y, \h, \b1, \b2, \b3
                chi 3, \y, \h, \b3, \b4, \b0
                chi 0, \y, \h, \b0, \b1, \b2
            .endr
        .endm

            push  {{r4-r7, lr}}
            sub   sp, #.Lframe
            movs  r6, r0
            mov   r7, sp
            movs  r2, #8 * 24
            adds  r2, r1
            str   r2, [sp, #.Lend]

        2:  str   r1, [sp, #.Lconstant]
            movs  r5, #100
            adds  r5, r6
            movs  r2, #31
            .irp step, sum_column, effect
                .irp x, 0, 1, 2, 3, 4
                    \step \x, 0
                    \step \x, 1
                .endr
            .endr

            .set .Lbias, 0
            row 0, r0, r1, r2, r3, r4
            row 1, r3, r4, r0, r1, r2
            row 2, r1, r2, r3, r4, r0
            row 3, r4, r0, r1, r2, r3
            row 4, r2, r3, r4, r0, r1
            rebase 0

            movs  r0, r7
            subs  r6, #200
            movs  r7, r6
            movs  r6, r0
            ldr   r1, [sp, #.Lconstant]
            ldr   r2, [sp, #.Lend]
            adds  r1, #8
            cmp   r1, r2
            beq   3f
            b     2b

            // The second buffer, now at r7, holds the state before the last round. Wipe it, C and D.
        3:  .irp zero, r0, r1, r2, r3, r4, r5, r6
                movs  \zero, #0
            .endr
            .rept 10
                stm   r7!, {{r0-r6}}
            .endr
            add   sp, #.Lframe
            pop   {{r4-r7, pc}}

        .irp name, load, sum_column, effect, theta_rho, rebase, chi, row
            .purgem \name
        .endr
        "
    ))
}
