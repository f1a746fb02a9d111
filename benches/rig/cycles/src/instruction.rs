//! What an instruction's time depends on.

use anyhow::{Context, Result};
use capstone::arch::arm::ArmOperandType;
use capstone::arch::arm::ArmReg::{ARM_REG_D0, ARM_REG_D31, ARM_REG_PC};
use capstone::prelude::*;
use capstone::{Insn, RegId};

pub const PC: RegId = RegId(ARM_REG_PC as RegIdInt);

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Load,
    /// With whether a register is added to its base.
    Store {
        is_indexed: bool,
    },
    /// It moves so many words after one cycle for the address: LDRD, STRD, the multiple loads and
    /// stores, and the floating-point ones.
    Burst {
        words: u64,
    },
    TableBranch,
    DirectBranch,
    RegisterBranch,
    Division,
    IfThen,
    /// A move to or from the floating-point unit, of so many words in all its operands.
    FloatMove {
        words: u64,
    },
    Arithmetic,
}

pub struct Instruction {
    pub class: Class,
    pub address: u32,
    pub is_wide: bool,
    /// The registers that form its address.
    pub address_from: Vec<RegId>,
    /// The registers that it writes. Of a single load, only the one that it loads.
    pub results: Vec<RegId>,
    pub writes_base: bool,
}

impl Instruction {
    pub fn new(decoder: &Capstone, raw: &Insn<'_>) -> Result<Self> {
        let name = decoder.insn_name(raw.id()).context("an instruction has no name")?;
        let detail = decoder.insn_detail(raw)?;
        let (mut registers, mut address_from, mut is_indexed) = (Vec::new(), Vec::new(), false);
        for operand in detail.arch_detail().arm().context("it is no Arm code")?.operands() {
            match operand.op_type {
                ArmOperandType::Reg(register) => registers.push(register),
                ArmOperandType::Mem(memory) => {
                    is_indexed = memory.index() != RegId::INVALID_REG;
                    address_from.push(memory.base());
                    address_from.extend(is_indexed.then_some(memory.index()));
                }
                _ => {}
            }
        }
        let plain = name.strip_prefix('v').unwrap_or(&name);
        let has_list = plain.starts_with("ldm") || plain.starts_with("stm");
        if has_list {
            address_from.push(registers.remove(0));
        }
        let is_double = |it: &RegId| (ARM_REG_D0..=ARM_REG_D31).contains(&it.0.into());
        let words = registers.iter().map(|it| 1 + u64::from(is_double(it))).sum();

        let class = match &name[..] {
            "ldrd" | "strd" | "vldr" | "vstr" => Class::Burst { words },
            _ if has_list || matches!(plain, "push" | "pop") => Class::Burst { words },
            _ if name.starts_with("ldr") => Class::Load,
            _ if name.starts_with("str") => Class::Store { is_indexed },
            "tbb" | "tbh" => Class::TableBranch,
            "b" | "bl" | "cbz" | "cbnz" => Class::DirectBranch,
            "bx" | "blx" => Class::RegisterBranch,
            "sdiv" | "udiv" => Class::Division,
            "it" => Class::IfThen,
            "vmov" => Class::FloatMove { words },
            _ => Class::Arithmetic,
        };
        registers.truncate(1);
        let operands = raw.op_str().unwrap_or_default();
        Ok(Self {
            class,
            address: raw.address() as u32,
            is_wide: raw.len() == 4,
            address_from,
            results: if class == Class::Load { registers } else { detail.regs_write().into() },
            writes_base: operands.contains('!') || operands.contains("],"),
        })
    }
}
