//! The instructions of 16 bits (section A5.2).

use super::operation::*;
use super::{Core, LR, Operand, PC, SP, bits, extend, reverse};
use crate::Stop;
use crate::memory::Observer;

impl<O: Observer> Core<'_, '_, O> {
    /// Most set the flags only outside an IT block.
    #[inline(always)]
    pub(super) fn narrow(&mut self, code: u32, sets_flags: bool) -> Result<(), Stop> {
        let (low, middle, high, top) =
            (bits(code, 0, 3), bits(code, 3, 3), bits(code, 6, 3), bits(code, 8, 3));
        let (five, byte, is_load) = (bits(code, 6, 5), bits(code, 0, 8), bits(code, 11, 1) == 1);
        let (to, operation, a, b): (u32, u32, u32, Operand) = match code >> 11 {
            kind @ 0..=2 => (low, ORR, 0, self.shifted_by_immediate(self.get(middle), kind, five)),
            3 => {
                let b = if bits(code, 10, 1) == 1 { high } else { self.get(high) };
                (low, [ADD, SUB][bits(code, 9, 1) as usize], self.get(middle), self.unshifted(b))
            }
            4 => (top, ORR, 0, self.unshifted(byte)),
            5 => return self.compute(SUB, self.get(top), self.unshifted(byte), true).map(drop),
            6 => (top, ADD, self.get(top), self.unshifted(byte)),
            7 => (top, SUB, self.get(top), self.unshifted(byte)),
            8 if bits(code, 10, 1) == 1 => return self.on_any_registers(code),
            8 => {
                let (a, b) = (self.get(low), self.get(middle));
                let plain = self.unshifted(b);
                match bits(code, 6, 4) {
                    0 => (low, AND, a, plain),
                    1 => (low, EOR, a, plain),
                    kind @ 2..=4 => (low, ORR, 0, self.shifted(a, kind - 2, b & 0xFF)),
                    5 => (low, ADC, a, plain),
                    6 => (low, SBC, a, plain),
                    7 => (low, ORR, 0, self.shifted(a, 3, b & 0xFF)),
                    8 => return self.compute(AND, a, plain, true).map(drop),
                    9 => (low, SUB, 0, plain),
                    10 => return self.compute(SUB, a, plain, true).map(drop),
                    11 => return self.compute(ADD, a, plain, true).map(drop),
                    12 => (low, ORR, a, plain),
                    13 => (low, ORR, 0, self.unshifted(a.wrapping_mul(b))),
                    14 => (low, BIC, a, plain),
                    _ => (low, ORN, 0, plain),
                }
            }
            9 => return self.transfer(top, self.base(PC).wrapping_add(4 * byte), 4, true, false),
            10 | 11 => {
                let (kind, address) =
                    (bits(code, 9, 3), self.get(middle).wrapping_add(self.get(high)));
                let len = [4, 2, 1, 1, 4, 2, 1, 2][kind as usize];
                return self.transfer(low, address, len, kind >= 3, kind & 3 == 3);
            }
            kind @ 12..=17 => {
                let len = [4, 1, 2][(kind as usize - 12) >> 1];
                return self.transfer(
                    low,
                    self.get(middle).wrapping_add(len * five),
                    len,
                    is_load,
                    false,
                );
            }
            18 | 19 => {
                return self.transfer(top, self.get(SP).wrapping_add(4 * byte), 4, is_load, false);
            }
            kind @ (20 | 21) => {
                self.set(top, self.base(if kind == 20 { PC } else { SP }).wrapping_add(4 * byte));
                return Ok(());
            }
            22 | 23 => return self.miscellaneous(code),
            24 | 25 => return self.transfer_many(top, byte, [is_load, false, true]),
            // UDF and SVC.
            27 if bits(code, 9, 2) == 3 => return Err(Stop::Crashed),
            kind => {
                if kind == 28 || self.cpu.flags.hold(bits(code, 8, 4)) {
                    self.branch(extend(code << 1, if kind == 28 { 12 } else { 9 }));
                }
                return Ok(());
            }
        };
        self.compute(operation, a, b, sets_flags).map(|result| self.set(to, result))
    }

    /// Section A5.2.3.
    #[inline(always)]
    fn on_any_registers(&mut self, code: u32) -> Result<(), Stop> {
        let (to, value) = (bits(code, 7, 1) << 3 | bits(code, 0, 3), self.get(bits(code, 3, 4)));
        match bits(code, 8, 2) {
            0 => self.set(to, self.get(to).wrapping_add(value)),
            1 => _ = self.compute(SUB, self.get(to), self.unshifted(value), true)?,
            2 => self.set(to, value),
            _ => {
                if bits(code, 7, 1) == 1 {
                    self.set(LR, self.cpu.pc | 1);
                }
                self.set_or_jump(PC, value)?;
            }
        }
        Ok(())
    }

    /// Section A5.2.5.
    fn miscellaneous(&mut self, code: u32) -> Result<(), Stop> {
        let (low, value, byte) = (bits(code, 0, 3), self.get(bits(code, 3, 3)), bits(code, 0, 8));
        let (kind, extra) = (bits(code, 6, 2), bits(code, 8, 1));
        match bits(code, 8, 4) {
            0 if byte < 0x80 => self.set(SP, self.get(SP).wrapping_add(4 * byte)),
            0 => self.set(SP, self.get(SP).wrapping_sub(4 * (byte - 0x80))),
            1 | 3 | 9 | 11 => {
                if (self.get(low) != 0) == (bits(code, 11, 1) == 1) {
                    self.branch(bits(code, 9, 1) << 6 | bits(code, 3, 5) << 1);
                }
            }
            2 => self.set(
                low,
                [extend(value, 16), extend(value, 8), value & 0xFFFF, value & 0xFF][kind as usize],
            ),
            4 | 5 => self.transfer_many(SP, extra << LR | byte, [false, true, true])?,
            // CPS.
            6 => {}
            10 if kind != 2 => self.set(low, reverse(kind, value)),
            12 | 13 => self.transfer_many(SP, extra << PC | byte, [true, false, true])?,
            14 => return Err(Stop::Crashed),
            15 if byte & 0xF != 0 => self.cpu.flags.block = byte as u8,
            // WFE and WFI.
            15 if matches!(byte, 0x20 | 0x30) => return Err(Stop::Halted),
            15 => {}
            _ => return Err(Stop::Unknown),
        }
        Ok(())
    }
}
