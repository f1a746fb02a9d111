//! RV32IMC, from the RISC-V unprivileged specification. Control registers read as 0.

use crate::memory::{Bus, Observer};
use crate::thumb::{bits, extend};
use crate::{Cpu, Stop};

const LOAD: u32 = 0x03;
const FENCE: u32 = 0x0F;
const IMMEDIATE: u32 = 0x13;
const AUIPC: u32 = 0x17;
const STORE: u32 = 0x23;
const REGISTER: u32 = 0x33;
const LUI: u32 = 0x37;
const BRANCH: u32 = 0x63;
const JALR: u32 = 0x67;
const JAL: u32 = 0x6F;
const SYSTEM: u32 = 0x73;

/// `operation` is funct3, with 8 for the alternative of bit 30 and 16 for the M extension.
struct Instruction {
    opcode: u32,
    operation: u32,
    /// rd, rs1 and rs2.
    registers: [u32; 3],
    immediate: u32,
}

/// Gathers the bits of `code` from `top` down, to these places.
#[inline(always)]
fn scatter<const N: usize>(code: u32, top: u32, places: [u32; N]) -> u32 {
    (0..N).fold(0, |value, index| value | bits(code, top - index as u32, 1) << places[index])
}

#[inline(always)]
fn decode(code: u32) -> Instruction {
    let (opcode, mut operation) = (bits(code, 0, 7), bits(code, 12, 3));
    let immediate = match opcode {
        STORE => extend(bits(code, 25, 7) << 5 | bits(code, 7, 5), 12),
        BRANCH => extend(
            scatter(code, 31, [12, 10, 9, 8, 7, 6, 5]) | scatter(code, 11, [4, 3, 2, 1, 11]),
            13,
        ),
        LUI | AUIPC => code & !0xFFF,
        JAL => extend(
            code >> 31 << 20 | bits(code, 21, 10) << 1 | bits(code, 20, 1) << 11 | code & 0xF_F000,
            21,
        ),
        _ => extend(code >> 20, 12),
    };
    if opcode == REGISTER || (opcode, operation) == (IMMEDIATE, 5) {
        operation |= bits(code, 30, 1) << 3 | bits(code, 25, 1) << 4;
    }
    Instruction { opcode, operation, registers: [7, 15, 20].map(|at| bits(code, at, 5)), immediate }
}

#[inline(always)]
fn expand(code: u32) -> Result<Instruction, Stop> {
    let (rd, rs2, high, low) =
        (bits(code, 7, 5), bits(code, 2, 5), 8 + bits(code, 7, 3), 8 + bits(code, 2, 3));
    let (small, bit_12) = (extend(bits(code, 12, 1) << 5 | rs2, 6), bits(code, 12, 1));
    let offset = || scatter(code, 12, [5, 4, 3]) | scatter(code, 6, [2, 6]);
    let jump = || extend(scatter(code, 12, [11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5]), 12);
    let (opcode, operation, registers, immediate) = match (code & 3, code >> 13) {
        (0, 0) if code >> 5 != 0 => {
            (IMMEDIATE, 0, [low, 2, 0], scatter(code, 12, [5, 4, 9, 8, 7, 6, 2, 3]))
        }
        (0, 2) => (LOAD, 2, [low, high, 0], offset()),
        (0, 6) => (STORE, 2, [0, high, low], offset()),
        (1, 0) => (IMMEDIATE, 0, [rd, rd, 0], small),
        (1, 1) => (JAL, 0, [1, 0, 0], jump()),
        (1, 2) => (IMMEDIATE, 0, [rd, 0, 0], small),
        (1, 3) if rd == 2 => {
            (IMMEDIATE, 0, [2, 2, 0], extend(bit_12 << 9 | scatter(code, 6, [4, 6, 8, 7, 5]), 10))
        }
        (1, 3) => (LUI, 0, [rd, 0, 0], small << 12),
        (1, 4) => match bits(code, 10, 2) {
            3 if bit_12 == 1 => return Err(Stop::Unknown),
            3 => (REGISTER, [8, 4, 6, 7][bits(code, 5, 2) as usize], [high, high, low], 0),
            kind => (IMMEDIATE, [5, 13, 7][kind as usize], [high, high, 0], small),
        },
        (1, 5) => (JAL, 0, [0; 3], jump()),
        (1, kind @ (6 | 7)) => {
            let offset = scatter(code, 12, [8, 4, 3]) | scatter(code, 6, [7, 6, 2, 1, 5]);
            (BRANCH, kind - 6, [0, high, 0], extend(offset, 9))
        }
        (2, 0) => (IMMEDIATE, 1, [rd, rd, 0], small),
        (2, 2) => (LOAD, 2, [rd, 2, 0], bit_12 << 5 | scatter(code, 6, [4, 3, 2, 7, 6])),
        (2, 4) if rs2 != 0 => (REGISTER, 0, [rd, rd * bit_12, rs2], 0),
        (2, 4) if rd != 0 => (JALR, 0, [bit_12, rd, 0], 0),
        (2, 6) => (STORE, 2, [0, 2, rs2], scatter(code, 12, [5, 4, 3, 2, 7, 6])),
        // All zeros, and a breakpoint.
        (0, 0) | (2, 4) => return Err(Stop::Crashed),
        _ => return Err(Stop::Unknown),
    };
    Ok(Instruction { opcode, operation, registers, immediate })
}

#[inline(always)]
fn compute(operation: u32, a: u32, b: u32) -> Result<u32, Stop> {
    let (signed_a, signed_b) = (a as i32, b as i32);
    Ok(match operation {
        0 => a.wrapping_add(b),
        1 => a << (b & 31),
        2 => (signed_a < signed_b).into(),
        3 => (a < b).into(),
        4 => a ^ b,
        5 => a >> (b & 31),
        6 => a | b,
        7 => a & b,
        8 => a.wrapping_sub(b),
        13 => (signed_a >> (b & 31)) as u32,
        16 => a.wrapping_mul(b),
        17 => ((i64::from(signed_a) * i64::from(signed_b)) >> 32) as u32,
        18 => ((i64::from(signed_a) * i64::from(b)) >> 32) as u32,
        19 => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        20 | 21 if b == 0 => u32::MAX,
        22 | 23 if b == 0 => a,
        20 => signed_a.wrapping_div(signed_b) as u32,
        21 => a / b,
        22 => signed_a.wrapping_rem(signed_b) as u32,
        23 => a % b,
        _ => return Err(Stop::Unknown),
    })
}

/// The program counter has moved past the instruction, which lies at `at`.
#[inline(always)]
pub(crate) fn execute(
    cpu: &mut Cpu,
    bus: &mut Bus<'_, impl Observer>,
    at: u32,
    code: u32,
    len: u32,
) -> Result<(), Stop> {
    let Instruction { opcode, operation, registers: [rd, rs1, rs2], immediate } =
        if len == 2 { expand(code)? } else { decode(code) };
    let (a, b) = (cpu.registers[rs1 as usize], cpu.registers[rs2 as usize]);
    let (address, relative) = (a.wrapping_add(immediate), at.wrapping_add(immediate));
    cpu.registers[rd as usize] = match (opcode, operation) {
        (IMMEDIATE, _) => compute(operation, a, immediate)?,
        (REGISTER, _) => compute(operation, a, b)?,
        (LOAD, 0..=2 | 4 | 5) => bus.load(address, 1 << (operation & 3), operation < 2)?,
        (STORE, 0..=2) => return bus.store(address, 1 << operation, b),
        (LUI, _) => immediate,
        (AUIPC, _) => relative,
        (JAL, _) => std::mem::replace(&mut cpu.pc, relative),
        (JALR, 0) => std::mem::replace(&mut cpu.pc, address & !1),
        (BRANCH, 0 | 1 | 4..) => {
            let holds = [a == b, false, (a as i32) < b as i32, a < b][operation as usize >> 1];
            if holds != (operation & 1 == 1) {
                cpu.pc = relative;
            }
            return Ok(());
        }
        (FENCE, _) => return Ok(()),
        (SYSTEM, 0) => return Err(if immediate == 0x105 { Stop::Halted } else { Stop::Crashed }),
        (SYSTEM, _) => 0,
        _ => return Err(Stop::Unknown),
    };
    cpu.registers[0] = 0;
    Ok(())
}
