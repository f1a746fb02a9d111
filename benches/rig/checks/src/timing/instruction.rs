//! Arm and RISC-V instructions and registers, as QEMU prints them.

use super::decode::Slow;

/// One line of QEMU's disassembly.
#[derive(Debug, Clone)]
pub struct Instruction {
    pub pc: u32,
    mnemonic: String,
    operands: String,
}

impl Instruction {
    /// Reads `0x<pc>:  <encoding>  <mnemonic> <operands>`.
    pub fn parse(line: &str) -> Option<Self> {
        let (pc, rest) = line.strip_prefix("0x")?.split_once(':')?;
        let (_encoding, text) = rest.trim().split_once("  ")?;
        let (mnemonic, operands) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        let pc = u32::from_str_radix(pc, 16).ok()?;
        Some(Self { pc, mnemonic: mnemonic.into(), operands: operands.trim().into() })
    }

    /// By prefix, since Arm appends conditions and widths.
    fn is_any(&self, mnemonics: &[&str]) -> bool {
        mnemonics.iter().any(|mnemonic| self.mnemonic.starts_with(mnemonic))
    }

    pub fn slow(&self) -> Option<Slow> {
        Slow::of_mnemonic(&self.mnemonic)
    }

    /// The registers that make up the address of a load or a store, as a dump names them.
    /// The stack pointer and the program counter are left out: they follow from the path.
    pub fn address_registers(&self) -> Vec<&str> {
        registers_in(self.split_operands().1).filter(|name| !["sp", "pc"].contains(name)).collect()
    }

    /// Every register that this may change, but for a base that it moves on by a constant.
    pub fn touched_registers(&self) -> impl Iterator<Item = &str> {
        registers_in(self.split_operands().0)
    }

    /// The other operands, and those that form an address.
    fn split_operands(&self) -> (&str, &str) {
        let parts = match self.is_any(&["ldm", "stm", "vldm", "vstm"]) {
            true => self.operands.split_once(',').map(|(base, list)| (list, base)),
            false => self.operands.split_once(['[', '(']),
        };
        parts.unwrap_or((&self.operands, ""))
    }
}

/// QEMU writes out lists of registers in full, with no ranges.
fn registers_in(operands: &str) -> impl Iterator<Item = &str> {
    (operands.split(|letter: char| !letter.is_ascii_alphanumeric()))
        .filter(|word| word.starts_with(char::is_alphabetic) && *word != "lsl")
        .map(|name| ARM_NAMES.iter().find(|(own, _)| *own == name).map_or(name, |(_, r)| *r))
}

#[rustfmt::skip]
const ARM_NAMES: [(&str, &str); 18] = [
    ("r0", "R00"), ("r1", "R01"), ("r2", "R02"), ("r3", "R03"), ("r4", "R04"), ("r5", "R05"),
    ("r6", "R06"), ("r7", "R07"), ("r8", "R08"), ("r9", "R09"), ("r10", "R10"), ("r11", "R11"),
    ("r12", "R12"), ("sb", "R09"), ("sl", "R10"), ("fp", "R11"), ("ip", "R12"), ("lr", "R14"),
];

/// The value of a register in a dump, which has `R01=<hex>` on Arm and `x10/a0  <hex>` on RISC-V.
pub fn register(dump: &str, name: &str) -> Option<u32> {
    let label = if name.starts_with('R') { format!("{name}=") } else { format!("/{name} ") };
    u32::from_str_radix(dump.split_once(&label)?.1.trim_start().get(..8)?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_registers_of_an_address() {
        for (line, expected) in [
            ("0x000005a8:  9000       str      r0, [sp]", &[][..]),
            ("0x000005a8:  f85e 0029  ldr.w    r0, [lr, sb, lsl #2]", &["R14", "R09"]),
            ("0x000005a8:  c803       ldm      r2!, {r0, r1}", &["R02"]),
            ("0x000005a8:  e8df f001  tbb      [pc, r1]", &["R01"]),
            ("0x000005a8:  1840       adds     r0, r0, r1", &[]),
            ("0x80000004:  00452583          lw                      a1,4(a0)", &["a0"]),
        ] {
            assert_eq!(Instruction::parse(line).unwrap().address_registers(), expected);
        }
    }

    #[test]
    fn a_loaded_or_computed_register_is_touched() {
        for (line, expected) in [
            ("0x000005a8:  6800       ldr      r0, [r0]", &["R00"][..]),
            ("0x000005a8:  c803       ldm      r2!, {r0, ip}", &["R00", "R12"]),
            (
                "0x80000004:  00b50533          add                     a0,a0,a1",
                &["a0", "a0", "a1"],
            ),
        ] {
            assert!(
                Instruction::parse(line).unwrap().touched_registers().eq(expected.iter().copied())
            );
        }
    }

    #[test]
    fn reads_both_kinds_of_dump() {
        assert_eq!(register("R00=00000001 R01=2003fff4", "R01"), Some(0x2003_fff4));
        assert_eq!(register(" x26/s10  00000007 x9/s1    00000008", "s1"), Some(8));
    }
}
