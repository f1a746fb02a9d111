//! Finds divisions, long multiplies and references to addresses in Thumb and RV32 machine code.
//! Capstone decodes it, and every trace compares the outcome with QEMU's disassembler.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use capstone::arch::arm::ArmOperandType;
use capstone::arch::riscv::RiscVOperand;
use capstone::arch::{ArchOperand, arm, riscv};
use capstone::prelude::*;

/// An operation whose time may depend on its operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slow {
    Division,
    /// A product of more than 32 bits, or its top part.
    LongMultiply,
}

impl Slow {
    /// By prefix, since Arm appends conditions and widths.
    pub fn of_mnemonic(mnemonic: &str) -> Option<Self> {
        let is_any = |list: &str| list.split(' ').any(|start| mnemonic.starts_with(start));
        if is_any("udiv sdiv vdiv div rem") {
            return Some(Self::Division);
        }
        is_any("umull smull umlal smlal smlsld umaal smulw smlaw smmul smmla smmls mulh")
            .then_some(Self::LongMultiply)
    }

    /// What a routine of the compiler's library does, by its name.
    pub fn of_routine(name: &str) -> Option<Self> {
        let is_builtin = name.starts_with("__") || name.contains("compiler_builtins");
        let parts = [("div", Self::Division), ("mod", Self::Division), ("mul", Self::LongMultiply)];
        parts.into_iter().find(|(part, _)| is_builtin && name.contains(part)).map(|(_, slow)| slow)
    }
}

impl std::fmt::Display for Slow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Division => "a division",
            Self::LongMultiply => "a long multiply",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    Slow(Slow),
    /// It calls this address or jumps to it, or has it as a constant.
    Refers(u32),
    Other,
}

#[derive(Clone, Copy)]
pub enum Encoding {
    Thumb,
    Rv32,
}

pub struct Decoder(Capstone);

impl Decoder {
    pub fn new(encoding: Encoding) -> Result<Self> {
        Ok(Self(match encoding {
            Encoding::Thumb => {
                let profile = [arm::ArchExtraMode::MClass, arm::ArchExtraMode::V8].into_iter();
                let thumb = Capstone::new().arm().mode(arm::ArchMode::Thumb);
                thumb.extra_mode(profile).detail(true).build()?
            }
            Encoding::Rv32 => {
                let rv32 = Capstone::new().riscv().mode(riscv::ArchMode::RiscV32);
                rv32.extra_mode([riscv::ArchExtraMode::RiscVC].into_iter()).detail(true).build()?
            }
        }))
    }

    /// Each instruction of `code`, with its address. All of it must be instructions.
    pub fn decode(&self, start: u32, code: &[u8]) -> Result<Vec<(u32, Effect)>> {
        // The first part of a constant that takes two instructions, by register. One that is stale
        // can only cause a false alarm.
        let (mut parts, mut effects, mut len) = (HashMap::new(), Vec::new(), 0);
        for instruction in self.0.disasm_all(code, start.into())?.iter() {
            let (registers, number) = operands(self.0.insn_detail(instruction)?.arch_detail());
            let (pc, mnemonic) =
                (instruction.address() as u32, instruction.mnemonic().unwrap_or(""));
            let part = parts.get(&registers.last().copied()).copied().unwrap_or(0_u32);
            let mut begin = |part| {
                parts.insert(registers.first().copied(), part);
                Effect::Other
            };
            let name = self.0.insn_name(instruction.id()).unwrap_or_default();
            let effect = match (Slow::of_mnemonic(mnemonic), &name[..]) {
                (Some(slow), _) => Effect::Slow(slow),
                (_, "b" | "bl") => Effect::Refers(number),
                // Capstone counts it as a `mov`.
                _ if mnemonic.starts_with("movw") => begin(number),
                (_, "movt") => Effect::Refers(number << 16 | part),
                (_, "jal" | "c.j" | "c.jal") => Effect::Refers(pc.wrapping_add(number)),
                (_, "lui" | "c.lui") => begin(number << 12),
                (_, "auipc") => begin(pc.wrapping_add(number << 12)),
                (_, "jalr" | "addi" | "c.addi") => Effect::Refers(part.wrapping_add(number)),
                _ => Effect::Other,
            };
            effects.push((pc, effect));
            len += instruction.len();
        }
        ensure!(len == code.len(), "cannot decode the code at {:#x}", start as usize + len);
        Ok(effects)
    }
}

/// An instruction's registers in their order, and its immediate value or 0.
fn operands(detail: arch::ArchDetail<'_>) -> (Vec<RegId>, u32) {
    let (mut registers, mut number) = (Vec::new(), 0);
    for operand in detail.operands() {
        match operand {
            ArchOperand::ArmOperand(operand) => match operand.op_type {
                ArmOperandType::Reg(register) => registers.push(register),
                ArmOperandType::Imm(value) => number = value as u32,
                _ => {}
            },
            ArchOperand::RiscVOperand(RiscVOperand::Reg(register)) => registers.push(register),
            ArchOperand::RiscVOperand(RiscVOperand::Imm(value)) => number = value as u32,
            _ => {}
        }
    }
    (registers, number)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DIVISION: Effect = Effect::Slow(Slow::Division);
    const MULTIPLY: Effect = Effect::Slow(Slow::LongMultiply);

    /// The last instruction of some code at 0x1000. LLVM assembled all of it.
    fn last(encoding: Encoding, code: &str) -> Effect {
        let code = hex::decode(code).unwrap();
        Decoder::new(encoding).unwrap().decode(0x1000, &code).unwrap().last().unwrap().1
    }

    #[test]
    fn reads_thumb() {
        for (name, code, expected) in [
            ("udiv", "b1fbf2f0", DIVISION),
            ("sdiv", "9afbfbf9", DIVISION),
            ("vdiv", "c1eea20a", DIVISION),
            ("umull", "a2fb0301", MULTIPLY),
            ("smlal", "c2fb0301", MULTIPLY),
            ("smulwb", "31fb02f0", MULTIPLY),
            ("smmul", "51fb02f0", MULTIPLY),
            ("smulbb", "11fb02f0", Effect::Other),
            ("mla", "01fb0230", Effect::Other),
            ("nop; bl", "00bf12f0a0f9", Effect::Refers(0x13346)),
            ("b.w", "fff7fdbb", Effect::Refers(0x7FE)),
            ("bne.w", "45f03aa3", Effect::Refers(0x46678)),
            ("movw; movt", "4af6cd39c1f63409", Effect::Refers(0x1834ABCD)),
        ] {
            assert_eq!(last(Encoding::Thumb, code), expected, "{name}");
        }
    }

    #[test]
    fn what_is_no_instruction_is_not_passed_over() {
        for encoding in [Encoding::Thumb, Encoding::Rv32] {
            assert!(Decoder::new(encoding).unwrap().decode(0, &[0xFF; 4]).is_err());
        }
    }

    #[test]
    fn reads_rv32() {
        for (name, code, expected) in [
            ("div", "33c5c502", DIVISION),
            ("remu", "33f5c502", DIVISION),
            ("mulh", "3395c502", MULTIPLY),
            ("mulhu", "33b5c502", MULTIPLY),
            ("mul", "3385c502", Effect::Other),
            ("xor", "b3427300", Effect::Other),
            ("jal", "ef207134", Effect::Refers(0x13B46)),
            ("c.j", "a9b3", Effect::Refers(0xD4A)),
            ("c.jal", "a923", Effect::Refers(0x154A)),
            ("auipc; jalr", "97300000e78080ff", Effect::Refers(0x3FF8)),
            ("lui; addi", "37750080130545ed", Effect::Refers(0x80006ED4)),
        ] {
            assert_eq!(last(Encoding::Rv32, code), expected, "{name}");
        }
    }
}
