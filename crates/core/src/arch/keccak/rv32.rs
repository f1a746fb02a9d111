//! Keccak-f1600 for RV32I.
//!
//! Each result is added to its column's sum while it is still in a register, so a round loads and
//! stores every word once. RV32I has no AND-NOT: six lanes are kept complemented during the rounds,
//! which leaves χ with one NOT per half row, and an AND or an OR per word.

use core::arch::naked_asm;

use super::Lanes;

pub(crate) const NAME: &str = "rv32";

/// a0 points at the buffer that a round reads, and a1 at the one that it writes. Half h of `C[x]`
/// is in register `12 + 5 * h + x`, and of `D[x]` in `22 + 5 * h + x`. A half row of χ is in x5-x9.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn keccak_f1600(lanes: &mut Lanes, constants: &[[u32; 2]; 24]) {
    naked_asm!(with_layout!(
        r"
        // The frame. The second buffer is at its bottom.
        .set .Lconstant, 200
        .set .Lend, 204
        .set .Lsaved, 208
        .set .Lframe, 272

        .macro each_saved op
            .set .Lat, .Lsaved
            .irp saved, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
                \op   \saved, .Lat(sp)
                .set .Lat, .Lat + 4
            .endr
        .endm

        // Runs `op register, operands` on the register with this number.
        .macro on number, op, operands:vararg
            .irp n, 12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
                .if \n == \number
                    \op   x\n, \operands
                .endif
            .endr
        .endm

        .macro add_into to, from
            xor   \to, \to, \from
        .endm

        .macro add_from from, to
            xor   \to, \to, \from
        .endm

        .macro complement x, y
            .irp h, 0, 1
                place_of \x, \y, \h
                lw    ra, .Lat(a0)
                not   ra, ra
                sw    ra, .Lat(a0)
            .endr
        .endm

        .macro complement_six_lanes
            complement 1, 0
            complement 2, 0
            complement 3, 1
            complement 2, 2
            complement 2, 3
            complement 0, 4
        .endm

        .macro sum_column x, h
            place_of \x, 0, \h
            on    (12+5*\h+\x), lw, .Lat(a0)
            .irp y, 1, 2, 3, 4
                place_of \x, \y, \h
                lw    ra, .Lat(a0)
                on    (12+5*\h+\x), add_into, ra
            .endr
        .endm

        // Both halves of D[x], from those of C[x - 1] and C[x + 1].
        .macro effect even, odd, left_even, left_odd, right_even, right_odd
            slli  \even, \right_odd, 1
            srli  ra, \right_odd, 31
            or    \even, \even, ra
            xor   \even, \even, \left_even
            xor   \odd, \left_odd, \right_even
        .endm

        .macro theta_rho word, x, y, h
            source_of \x, \y, \h
            lw    \word, 4 * (10 * \y + 5 * \h + .Lcolumn)(a0)
            on    (22+5*.Lhalf+.Lcolumn), add_from, \word
            .if .Lturn
                srli  ra, \word, 32 - .Lturn
                slli  \word, \word, .Lturn
                or    \word, \word, ra
            .endif
        .endm

        .macro load_row y, h
            theta_rho x5, 0, \y, \h
            theta_rho x6, 1, \y, \h
            theta_rho x7, 2, \y, \h
            theta_rho x8, 3, \y, \h
            theta_rho x9, 4, \y, \h
        .endm

        // Half h of lane (x, y) = b0 ^ (b1 op b2). Row 0 starts the sums.
        .macro chi x, y, h, op, b0, b1, b2
            \op   ra, \b1, \b2
            place_of \x, \y, \h
            .if \y == 0
                on    (12+5*\h+\x), xor, ra, \b0
                .if \x == 0
                    lw    ra, .Lconstant(sp)
                    lw    ra, 4 * \h(ra)
                    on    (12+5*\h), add_into, ra
                .endif
                on    (12+5*\h+\x), sw, .Lat(a1)
            .else
                xor   ra, ra, \b0
                sw    ra, .Lat(a1)
                on    (12+5*\h+\x), add_into, ra
            .endif
        .endm

            addi  sp, sp, -.Lframe
            each_saved sw
            addi  ra, a1, 8 * 24
            sw    ra, .Lend(sp)
            mv    x5, a1
            mv    a1, sp
            complement_six_lanes
            .irp x, 0, 1, 2, 3, 4
                sum_column \x, 0
                sum_column \x, 1
            .endr

        2:  sw    x5, .Lconstant(sp)
            effect x22, x27, x16, x21, x13, x18
            effect x23, x28, x12, x17, x14, x19
            effect x24, x29, x13, x18, x15, x20
            effect x25, x30, x14, x19, x16, x21
            effect x26, x31, x15, x20, x12, x17

            // After each load, the comment shows which of x5-x9 are complemented.
            .irp h, 0, 1
                load_row 0, \h // 1 0 1 1 0
                chi 0, 0, \h, or, x5, x6, x7
                chi 2, 0, \h, and, x7, x8, x9
                chi 3, 0, \h, or, x8, x9, x5
                chi 4, 0, \h, and, x9, x5, x6
                not   x7, x7
                chi 1, 0, \h, or, x6, x7, x8

                load_row 1, \h // 1 0 1 0 0
                chi 0, 1, \h, or, x5, x6, x7
                chi 1, 1, \h, and, x6, x7, x8
                chi 3, 1, \h, or, x8, x9, x5
                chi 4, 1, \h, and, x9, x5, x6
                not   x9, x9
                chi 2, 1, \h, or, x7, x8, x9

                load_row 2, \h // 1 0 1 0 0
                chi 0, 2, \h, or, x5, x6, x7
                chi 1, 2, \h, and, x6, x7, x8
                chi 4, 2, \h, and, x9, x5, x6
                not   x8, x8
                chi 2, 2, \h, and, x7, x8, x9
                chi 3, 2, \h, or, x8, x9, x5

                load_row 3, \h // 0 1 0 1 1
                chi 0, 3, \h, and, x5, x6, x7
                chi 1, 3, \h, or, x6, x7, x8
                chi 4, 3, \h, or, x9, x5, x6
                not   x8, x8
                chi 2, 3, \h, or, x7, x8, x9
                chi 3, 3, \h, and, x8, x9, x5

                load_row 4, \h // 1 0 0 1 0
                chi 2, 4, \h, and, x7, x8, x9
                chi 3, 4, \h, or, x8, x9, x5
                chi 4, 4, \h, and, x9, x5, x6
                not   x6, x6
                chi 0, 4, \h, and, x5, x6, x7
                chi 1, 4, \h, or, x6, x7, x8
            .endr

            mv    ra, a0
            mv    a0, a1
            mv    a1, ra
            lw    x5, .Lconstant(sp)
            lw    ra, .Lend(sp)
            addi  x5, x5, 8
            bne   x5, ra, 2b

            complement_six_lanes
            // The second buffer holds the state before the last round. Wipe it.
            .set .Lat, 0
            .rept 50
                sw    zero, .Lat(sp)
                .set .Lat, .Lat + 4
            .endr
            each_saved lw
            addi  sp, sp, .Lframe
            ret

        .irp name, each_saved, on, add_into, add_from, complement, complement_six_lanes
            .purgem \name
        .endr
        .irp name, sum_column, effect, theta_rho, load_row, chi
            .purgem \name
        .endr
        "
    ))
}
