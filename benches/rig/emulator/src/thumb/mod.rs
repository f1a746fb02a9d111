//! Thumb-2, from the Armv7-M Architecture Reference Manual, whose sections the comments name.

mod narrow;
mod wide;

use crate::memory::{Bus, Observer};
use crate::{Cpu, Stop};

const SP: u32 = 13;
const LR: u32 = 14;
const PC: u32 = 15;

/// `len` bits, from bit `at` up.
#[inline(always)]
pub(crate) fn bits(code: u32, at: u32, len: u32) -> u32 {
    (code >> at) & ((1 << len) - 1)
}

/// The low `len` bits, as a signed number.
#[inline(always)]
pub(crate) fn extend(value: u32, len: u32) -> u32 {
    ((value << (32 - len)) as i32 >> (32 - len)) as u32
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Flags {
    negative: bool,
    zero: bool,
    carry: bool,
    overflow: bool,
    /// ITSTATE.
    block: u8,
}

impl Flags {
    /// Moves to the next instruction of an IT block.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.block =
            if self.block & 7 == 0 { 0 } else { self.block & 0xE0 | (self.block << 1) & 0x1F };
    }

    /// Section A7.3.
    #[inline(always)]
    fn hold(self, condition: u32) -> bool {
        let holds = match condition >> 1 {
            0 => self.zero,
            1 => self.carry,
            2 => self.negative,
            3 => self.overflow,
            4 => self.carry && !self.zero,
            5 => self.negative == self.overflow,
            6 => self.negative == self.overflow && !self.zero,
            _ => return true,
        };
        holds != (condition & 1 == 1)
    }
}

/// The operations of data processing, by their numbers in section A5.3.1.
mod operation {
    pub const AND: u32 = 0;
    pub const BIC: u32 = 1;
    pub const ORR: u32 = 2;
    pub const ORN: u32 = 3;
    pub const EOR: u32 = 4;
    pub const ADD: u32 = 8;
    pub const ADC: u32 = 10;
    pub const SBC: u32 = 11;
    pub const SUB: u32 = 13;
    pub const RSB: u32 = 14;
}

/// A second operand, and the carry out of its shift.
type Operand = (u32, bool);

struct Core<'a, 'b, O> {
    cpu: &'a mut Cpu,
    bus: &'a mut Bus<'b, O>,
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
    let block = cpu.flags.block;
    if block != 0 {
        cpu.flags.advance();
        if !cpu.flags.hold(u32::from(block >> 4)) {
            return Ok(());
        }
    }
    cpu.registers[PC as usize] = at.wrapping_add(4);
    let mut core = Core { cpu, bus };
    if len == 2 { core.narrow(code, block == 0) } else { core.wide(code) }
}

impl<O: Observer> Core<'_, '_, O> {
    #[inline(always)]
    fn get(&self, register: u32) -> u32 {
        self.cpu.registers[register as usize & 15]
    }

    #[inline(always)]
    fn set(&mut self, register: u32, value: u32) {
        match register {
            PC => self.cpu.pc = value & !1,
            SP => self.cpu.registers[SP as usize] = value & !3,
            _ => self.cpu.registers[register as usize & 15] = value,
        }
    }

    /// As `set`, for a load or a branch that needs the Thumb bit.
    #[inline(always)]
    fn set_or_jump(&mut self, register: u32, value: u32) -> Result<(), Stop> {
        self.set(register, value);
        if register == PC && value & 1 == 0 { Err(Stop::Crashed) } else { Ok(()) }
    }

    /// A base register. The program counter is rounded down to a word.
    #[inline(always)]
    fn base(&self, register: u32) -> u32 {
        if register == PC { self.get(PC) & !3 } else { self.get(register) }
    }

    #[inline(always)]
    fn branch(&mut self, offset: u32) {
        self.cpu.pc = self.get(PC).wrapping_add(offset);
    }

    #[inline(always)]
    fn unshifted(&self, value: u32) -> Operand {
        (value, self.cpu.flags.carry)
    }

    /// LSL, LSR, ASR or ROR by up to 255 (section A7.4.2).
    #[inline(always)]
    fn shifted(&self, value: u32, kind: u32, amount: u32) -> Operand {
        let low_bit_and_rest = |wide: u64| ((wide >> 1) as u32, wide & 1 == 1);
        match kind {
            _ if amount == 0 => self.unshifted(value),
            0 => {
                let wide = u64::from(value) << amount.min(33);
                (wide as u32, (wide >> 32) & 1 == 1)
            }
            1 => low_bit_and_rest(u64::from(value) << 1 >> amount.min(33)),
            2 => low_bit_and_rest((i64::from(value as i32) << 1 >> amount.min(33)) as u64),
            _ => (value.rotate_right(amount), value.rotate_right(amount) >> 31 == 1),
        }
    }

    /// The same, with an amount from the instruction, where 0 has other meanings.
    #[inline(always)]
    fn shifted_by_immediate(&self, value: u32, kind: u32, amount: u32) -> Operand {
        match (kind, amount) {
            (1 | 2, 0) => self.shifted(value, kind, 32),
            (3, 0) => (u32::from(self.cpu.flags.carry) << 31 | value >> 1, value & 1 == 1),
            _ => self.shifted(value, kind, amount),
        }
    }

    #[inline(always)]
    fn compute(
        &mut self,
        operation: u32,
        a: u32,
        (b, carry): Operand,
        sets_flags: bool,
    ) -> Result<u32, Stop> {
        use self::operation::*;
        let flags = &mut self.cpu.flags;
        let logical = |result| (result, carry, flags.overflow);
        let sum = |a: u32, b: u32, carry: bool| {
            let (result, carry) = a.carrying_add(b, carry);
            (result, carry, ((a ^ result) & (b ^ result)) >> 31 == 1)
        };
        let (result, carry, overflow) = match operation {
            AND => logical(a & b),
            BIC => logical(a & !b),
            ORR => logical(a | b),
            ORN => logical(a | !b),
            EOR => logical(a ^ b),
            ADD => sum(a, b, false),
            ADC => sum(a, b, flags.carry),
            SBC => sum(a, !b, flags.carry),
            SUB => sum(a, !b, true),
            RSB => sum(!a, b, true),
            _ => return Err(Stop::Unknown),
        };
        if sets_flags {
            *flags =
                Flags { negative: result >> 31 == 1, zero: result == 0, carry, overflow, ..*flags };
        }
        Ok(result)
    }

    #[inline(always)]
    fn transfer(
        &mut self,
        register: u32,
        address: u32,
        len: u32,
        is_load: bool,
        is_signed: bool,
    ) -> Result<(), Stop> {
        if !is_load {
            return self.bus.store(address, len, self.get(register));
        }
        let value = self.bus.load(address, len, is_signed)?;
        self.set_or_jump(register, value)
    }

    /// Loads or stores a `list` of registers, upwards from `base` or just beneath it.
    fn transfer_many(
        &mut self,
        base: u32,
        mut list: u32,
        [is_load, is_beneath, writes_back]: [bool; 3],
    ) -> Result<(), Stop> {
        let (start, len) = (self.get(base), 4 * list.count_ones());
        let end = if is_beneath { start.wrapping_sub(len) } else { start.wrapping_add(len) };
        let (mut address, keeps_base) =
            (if is_beneath { end } else { start }, is_load && bits(list, base, 1) == 1);
        if address & 3 != 0 {
            return Err(Stop::Crashed);
        }
        while list != 0 {
            self.transfer(list.trailing_zeros(), address, 4, is_load, false)?;
            (list, address) = (list & (list - 1), address.wrapping_add(4));
        }
        if writes_back && !keeps_base {
            self.set(base, end);
        }
        Ok(())
    }
}

/// REV, REV16, RBIT or REVSH.
fn reverse(kind: u32, value: u32) -> u32 {
    match kind {
        0 => value.swap_bytes(),
        1 => value.swap_bytes().rotate_right(16),
        2 => value.reverse_bits(),
        _ => extend(value.swap_bytes() >> 16, 16),
    }
}
