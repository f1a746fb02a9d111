//! A model of the cycles that Thumb code takes on a Cortex-M4 with no wait states. The timings are
//! those of the core's Technical Reference Manual.
//!
//! An instruction that an `IT` block skips is priced as if it ran, unless it is a branch. The model
//! does not see unaligned accesses, which take one or two cycles more.

mod instruction;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result, ensure};
use capstone::arch::arm::{ArchExtraMode, ArchMode};
use capstone::prelude::*;

use self::instruction::{Class, Instruction, PC};

/// The middle of the 2 to 12 cycles that the operands decide.
const DIVISION: u64 = 7;

/// A straight run of code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block {
    /// Where it starts.
    pub address: u32,
    /// How many instructions it has.
    pub instructions: usize,
}

/// What some code takes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Cost {
    /// Counted.
    pub instructions: u64,
    /// Modelled.
    pub cycles: u64,
}

/// The model, for one firmware.
pub struct Model<'a> {
    decoder: Capstone,
    segments: Vec<(u32, &'a [u8])>,
    blocks: HashMap<Block, Vec<Instruction>>,
}

impl<'a> Model<'a> {
    /// For the firmware that has these bytes at these addresses.
    pub fn new(segments: Vec<(u32, &'a [u8])>) -> Result<Self> {
        let profile = [ArchExtraMode::MClass, ArchExtraMode::V8].into_iter();
        let decoder = Capstone::new().arm().mode(ArchMode::Thumb).extra_mode(profile).detail(true);
        Ok(Self { decoder: decoder.build()?, segments, blocks: HashMap::new() })
    }

    /// What `block` takes when it runs straight after `previous`, the jump between them included.
    pub fn step(&mut self, previous: Block, block: Block) -> Result<Cost> {
        self.decode(previous)?;
        self.decode(block)?;
        let (last, code) =
            (self.blocks[&previous].last().context("no code")?, &self.blocks[&block]);
        let befores = [last].into_iter().chain(code);
        let own: u64 = befores.zip(code).map(|(before, this)| issue(before, this)).sum();
        let cycles = match last.class {
            _ if last.address + if last.is_wide { 4 } else { 2 } != block.address => {
                own + refill(last, &code[0])
            }
            // A conditional return was skipped, and has been priced with its loads.
            Class::Burst { words } if last.results.contains(&PC) => own.saturating_sub(words),
            _ => own,
        };
        Ok(Cost { instructions: code.len() as u64, cycles })
    }

    fn decode(&mut self, block: Block) -> Result<()> {
        let Entry::Vacant(place) = self.blocks.entry(block) else { return Ok(()) };
        let bytes = self.segments.iter().find_map(|(start, bytes)| {
            bytes.get(block.address.checked_sub(*start)? as usize..).filter(|rest| !rest.is_empty())
        });
        let bytes =
            bytes.with_context(|| format!("{:#x} is not in the firmware", block.address))?;
        let code = self.decoder.disasm_count(bytes, block.address.into(), block.instructions)?;
        ensure!(code.len() == block.instructions, "cannot decode the code at {:#x}", block.address);
        place.insert(
            code.iter().map(|raw| Instruction::new(&self.decoder, raw)).collect::<Result<_>>()?,
        );
        Ok(())
    }
}

/// The cycles of `this` straight after `before`, without a refill of the pipeline.
fn issue(before: &Instruction, this: &Instruction) -> u64 {
    let needs_result = this.address_from.iter().any(|register| before.results.contains(register));
    // A computed value reaches the address unit a cycle late.
    let wait = u64::from(needs_result && before.class == Class::Arithmetic);
    // The address phase of a single access hides in the data phase of a load before it.
    let hidden = u64::from(before.class == Class::Load && !before.writes_base && !needs_result);
    match this.class {
        // A literal contends with the fetching of code.
        Class::Load => 2 + wait + u64::from(this.address_from.contains(&PC)) - hidden,
        Class::Store { is_indexed } => 1 + wait + u64::from(is_indexed) - hidden,
        Class::Burst { words } => 1 + wait + words,
        Class::TableBranch => 3,
        Class::Division => DIVISION,
        // It folds into a narrow instruction.
        Class::IfThen => before.is_wide.into(),
        Class::FloatMove { words } => 1 + u64::from(words > 2),
        Class::DirectBranch | Class::RegisterBranch | Class::Arithmetic => 1,
    }
}

/// The 1 to 3 cycles in which the pipeline refills at `target`.
fn refill(branch: &Instruction, target: &Instruction) -> u64 {
    let straddles_words = u64::from(target.is_wide && target.address % 4 == 2);
    match branch.class {
        Class::DirectBranch => 1 + straddles_words,
        Class::RegisterBranch | Class::Arithmetic => 2 + straddles_words,
        _ => 3,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cycles of `code` after `before`. It follows on, or is jumped to at `address`.
    fn cycles(before: &str, code: &str, address: Option<u32>) -> u64 {
        let [before, code] = [before, code].map(|text| hex::decode(text.replace(' ', "")).unwrap());
        let address = address.unwrap_or(before.len() as u32);
        let mut model = Model::new(vec![(0, &before), (address, &code)]).unwrap();
        let instructions = model.decoder.disasm_all(&code, 0).unwrap().len();
        let (previous, block) =
            (Block { address: 0, instructions: 1 }, Block { address, instructions });
        model.step(previous, block).unwrap().cycles
    }

    const NOP: &str = "00bf";

    #[test]
    fn straight_code_takes_the_manuals_cycles() {
        for (what, code, expected) in [
            ("adds; umull", "4018 a2fb0301", 2),
            ("ldr r0, [r1]", "0868", 2),
            ("three loads in a run", "0868 4a68 8b68", 4),
            ("a load from what was just loaded", "0868 0268", 4),
            ("a load from what was just computed", "0131 0868", 4),
            ("a load with write-back, and another", "51f8040b 1a68", 4),
            ("a store after a load", "0868 1060", 2),
            ("str r0, [r1, r2]", "8850", 2),
            ("a literal", "0048", 3),
            ("ldrd", "d2e90001", 3),
            ("ldm r0!, {r1-r4}", "1ec8", 5),
            ("vpush {d8, d9}", "2ded048b", 5),
            ("vmov r0, s0; vmov r0, r1, d0", "10ee100a 51ec100b", 3),
            ("udiv", "b1fbf2f0", 7),
            ("cmp; it eq; moveq", "0028 08bf 0120", 2),
            ("cmp.w; it eq; moveq", "b8f1000f 08bf 0120", 3),
        ] {
            assert_eq!(cycles(NOP, code, None), expected, "{what}");
        }
    }

    #[test]
    fn a_taken_branch_refills_the_pipeline() {
        let (branch, bx, pop, wide) = ("7ed0", "7047", "10bd", "aff30080");
        assert_eq!(cycles(branch, NOP, None), 1);
        assert_eq!([branch, bx, pop].map(|it| cycles(it, NOP, Some(0x102))), [2, 3, 4]);
        assert_eq!([branch, bx, pop].map(|it| cycles(it, wide, Some(0x102))), [3, 4, 4]);
        // A skipped return gets its two loads back.
        assert_eq!(cycles(pop, "00bf 00bf 00bf", None), 1);
    }
}
