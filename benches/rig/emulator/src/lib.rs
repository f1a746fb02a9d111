//! Runs firmware with one instruction skipped, many thousand times.
//!
//! QEMU and Unicorn would run each boot to its end, which takes hours for a whole campaign. Here a call
//! that starts exactly as it did in an earlier run is not run again: see [`Reference`].
//!
//! It has the integer instructions of Armv7-M and of RV32IMC, and no exceptions: a fault ends the run.

mod memory;
mod reference;
mod replay;
mod rv32;
mod thumb;

use self::memory::Observer;
pub use self::memory::{Memory, Region};
pub use self::reference::Reference;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    Thumb,
    Rv32,
}

/// Why a run has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It jumped to this address, in RAM or in the flash for data.
    Entered(u32),
    /// A branch to itself, or a wait for an interrupt.
    Halted,
    /// An address that has nothing, or an instruction that traps.
    Crashed,
    /// An instruction that is undefined, or that this emulator lacks.
    Unknown,
    /// It ran for too long.
    Hung,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Cpu {
    pc: u32,
    /// On Arm, register 15 is what an instruction reads as the program counter.
    registers: [u32; 32],
    flags: thumb::Flags,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Machine {
    architecture: Architecture,
    cpu: Cpu,
    pub memory: Memory,
}

impl Machine {
    /// At reset.
    pub fn new(architecture: Architecture, memory: Memory, [entry, stack]: [u32; 2]) -> Self {
        let mut machine =
            Self { architecture, cpu: Cpu { pc: entry & !1, ..Cpu::default() }, memory };
        machine.cpu.registers[machine.stack_and_link().0] = stack;
        machine
    }

    /// The numbers of those two registers.
    fn stack_and_link(&self) -> (usize, usize) {
        match self.architecture {
            Architecture::Thumb => (13, 14),
            Architecture::Rv32 => (2, 1),
        }
    }

    /// The next instruction, and its length.
    #[inline(always)]
    fn fetch(&self) -> Result<(u32, u32), Stop> {
        let first = self.memory.fetch(self.cpu.pc)?;
        let second = || self.memory.fetch(self.cpu.pc.wrapping_add(2));
        Ok(match self.architecture {
            Architecture::Thumb if first >= 0xE800 => (first << 16 | second()?, 4),
            Architecture::Rv32 if first & 3 == 3 => (second()? << 16 | first, 4),
            _ => (first, 2),
        })
    }

    /// Runs one instruction. Returns whether it was a call.
    #[inline(always)]
    fn step(&mut self, observer: &mut impl Observer) -> Result<bool, Stop> {
        let ((code, len), at) = (self.fetch()?, self.cpu.pc);
        let (next, link) = (at.wrapping_add(len), self.stack_and_link().1);
        self.cpu.pc = next;
        let (cpu, bus) = (&mut self.cpu, &mut self.memory.observed_by(observer));
        match self.architecture {
            Architecture::Thumb => thumb::execute(cpu, bus, at, code, len),
            Architecture::Rv32 => rv32::execute(cpu, bus, at, code, len),
        }?;
        match cpu.pc {
            pc if pc == at => Err(Stop::Halted),
            pc => Ok(pc != next && cpu.registers[link] & !1 == next),
        }
    }

    /// Passes over one instruction, as if it were a no-op.
    fn skip(&mut self) {
        let (_, len) = self.fetch().expect("the undisturbed run has fetched it");
        self.cpu.pc = self.cpu.pc.wrapping_add(len);
        self.cpu.flags.advance();
    }
}
