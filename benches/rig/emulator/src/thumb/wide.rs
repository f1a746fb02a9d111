//! The instructions of 32 bits (section A5.3). The first half is in the high bits of `code`.
//!
//! Of the DSP extension it has only what compilers use for plain integers.

use super::operation::{ORN, ORR};
use super::{Core, LR, Operand, PC, SP, bits, extend, reverse};
use crate::Stop;
use crate::memory::Observer;

#[inline(always)]
fn is_set(code: u32, bit: u32) -> bool {
    bits(code, bit, 1) == 1
}

/// Rn, Rt or Ra, Rd and Rm.
#[inline(always)]
fn registers(code: u32) -> [u32; 4] {
    [bits(code, 16, 4), bits(code, 12, 4), bits(code, 8, 4), bits(code, 0, 4)]
}

/// A shift's amount, or a bit field's lowest bit.
#[inline(always)]
fn five_bits(code: u32) -> u32 {
    bits(code, 12, 3) << 2 | bits(code, 6, 2)
}

#[inline(always)]
fn twelve_bits(code: u32) -> u32 {
    bits(code, 26, 1) << 11 | bits(code, 12, 3) << 8 | bits(code, 0, 8)
}

#[inline(always)]
fn offset(base: u32, distance: u32, is_up: bool) -> u32 {
    if is_up { base.wrapping_add(distance) } else { base.wrapping_sub(distance) }
}

impl<O: Observer> Core<'_, '_, O> {
    #[inline(always)]
    pub(super) fn wide(&mut self, code: u32) -> Result<(), Stop> {
        let [rn, _, rd, rm] = registers(code);
        match bits(code, 25, 4) {
            4 if is_set(code, 22) => self.dual_or_table(code),
            4 if is_set(code, 23) == is_set(code, 24) => Err(Stop::Unknown),
            4 => self.transfer_many(rn, code & 0xFFFF, [20, 24, 21].map(|bit| is_set(code, bit))),
            5 => {
                let operand =
                    self.shifted_by_immediate(self.get(rm), bits(code, 4, 2), five_bits(code));
                if bits(code, 21, 4) != 6 {
                    return self.process(code, operand);
                }
                // PKHBT and PKHTB.
                let kept = if is_set(code, 5) { 0xFFFF_0000 } else { 0xFFFF };
                self.set(rd, self.get(rn) & kept | operand.0 & !kept);
                Ok(())
            }
            8..=11 if is_set(code, 15) => self.branch_or_control(code),
            8 | 10 => self.process(code, self.modified_immediate(twelve_bits(code))),
            9 | 11 => self.plain_immediate(code).map(|value| self.set(rd, value)),
            12 => self.load_or_store(code),
            13 if !is_set(code, 24) => self.on_registers(code).map(|value| self.set(rd, value)),
            13 => self.multiply(code),
            _ => Err(Stop::Unknown),
        }
    }

    /// Section A5.3.2.
    #[inline(always)]
    fn modified_immediate(&self, twelve: u32) -> Operand {
        match twelve >> 8 {
            pattern @ 0..4 => self.unshifted(
                (twelve & 0xFF) * [1, 0x1_0001, 0x100_0100, 0x101_0101][pattern as usize],
            ),
            _ => self.shifted(0x80 | twelve & 0x7F, 3, twelve >> 7),
        }
    }

    /// Sections A5.3.1 and A5.3.11. Register 15 makes a move of ORR, and a comparison of the others.
    #[inline(always)]
    fn process(&mut self, code: u32, operand: Operand) -> Result<(), Stop> {
        let ([rn, _, rd, _], operation) = (registers(code), bits(code, 21, 4));
        let first = if rn == PC && matches!(operation, ORR | ORN) { 0 } else { self.get(rn) };
        let result = self.compute(operation, first, operand, is_set(code, 20))?;
        if rd != PC {
            self.set(rd, result);
        }
        Ok(())
    }

    /// Section A5.3.3.
    fn plain_immediate(&self, code: u32) -> Result<u32, Stop> {
        let ([rn, _, rd, _], twelve) = (registers(code), twelve_bits(code));
        let (lowest, last) = (five_bits(code), bits(code, 0, 5));
        let mask = u32::MAX >> (31 - last);
        Ok(match bits(code, 20, 5) {
            0 => self.base(rn).wrapping_add(twelve),
            4 => rn << 12 | twelve,
            10 => self.base(rn).wrapping_sub(twelve),
            12 => (rn << 12 | twelve) << 16 | self.get(rd) & 0xFFFF,
            20 => extend(self.get(rn) >> lowest, last + 1),
            22 => {
                let (field, value) =
                    (mask & u32::MAX << lowest, if rn == PC { 0 } else { self.get(rn) });
                self.get(rd) & !field | (value << lowest) & field
            }
            // SSAT and USAT.
            kind @ (16 | 18 | 24 | 26) if kind & 2 == 0 || lowest > 0 => {
                let (value, most) =
                    (self.shifted(self.get(rn), kind & 2, lowest).0 as i32, (mask >> 1) as i32);
                value.clamp(if kind < 24 { !most } else { 0 }, most) as u32
            }
            28 => (self.get(rn) >> lowest) & mask,
            _ => return Err(Stop::Unknown),
        })
    }

    /// Section A5.3.4.
    fn branch_or_control(&mut self, code: u32) -> Result<(), Stop> {
        let ([sign, j1, j2], low) =
            ([26, 13, 11].map(|bit| bits(code, bit, 1)), bits(code, 0, 11) << 1);
        match (is_set(code, 14), is_set(code, 12), bits(code, 20, 7)) {
            (links, true, _) => {
                if links {
                    self.set(LR, self.cpu.pc | 1);
                }
                let top = sign << 2 | (1 ^ j1 ^ sign) << 1 | (1 ^ j2 ^ sign);
                self.branch(extend(top << 22 | bits(code, 16, 10) << 12 | low, 25));
            }
            (false, false, _) if bits(code, 23, 3) != 7 => {
                if self.cpu.flags.hold(bits(code, 22, 4)) {
                    self.branch(extend(
                        sign << 20 | j2 << 19 | j1 << 18 | bits(code, 16, 6) << 12 | low,
                        21,
                    ));
                }
            }
            // MSR to the main stack pointer; to another register, hints and barriers; MRS.
            (false, false, 0x38) if code & 0xFF == 8 => self.set(SP, self.get(bits(code, 16, 4))),
            (false, false, 0x38..=0x3B) => {}
            (false, false, 0x3E) => self.set(bits(code, 8, 4), 0),
            _ => return Err(Stop::Unknown),
        }
        Ok(())
    }

    /// Section A5.3.6.
    fn dual_or_table(&mut self, code: u32) -> Result<(), Stop> {
        let ([rn, first, second, rm], is_load) = (registers(code), is_set(code, 20));
        let (is_indexed, writes_back) = (is_set(code, 24), is_set(code, 21));
        if !is_indexed && !writes_back {
            let len = 1 + bits(code, 4, 1);
            if code & 0x0090_FFE0 != 0x0090_F000 {
                return Err(Stop::Unknown);
            }
            let entry = self.get(rn).wrapping_add(self.get(rm).wrapping_mul(len));
            return self.bus.load(entry, len, false).map(|halves| self.branch(2 * halves));
        }
        let moved = offset(self.base(rn), 4 * bits(code, 0, 8), is_set(code, 23));
        let address = if is_indexed { moved } else { self.base(rn) };
        if address & 3 != 0 {
            return Err(Stop::Crashed);
        }
        self.transfer(first, address, 4, is_load, false)?;
        self.transfer(second, address.wrapping_add(4), 4, is_load, false)?;
        if writes_back {
            self.set(rn, moved);
        }
        Ok(())
    }

    /// Sections A5.3.7 to A5.3.10.
    #[inline(always)]
    fn load_or_store(&mut self, code: u32) -> Result<(), Stop> {
        let ([rn, rt, _, rm], len) = (registers(code), 1 << bits(code, 21, 2));
        let (base, mut moved) = (self.base(rn), None);
        let address = if rn == PC || is_set(code, 23) {
            offset(base, bits(code, 0, 12), is_set(code, 23))
        } else if is_set(code, 11) {
            let other = offset(base, bits(code, 0, 8), is_set(code, 9));
            moved = is_set(code, 8).then_some(other);
            if is_set(code, 10) { other } else { base }
        } else {
            base.wrapping_add(self.get(rm) << bits(code, 4, 2))
        };
        match (len, rt) {
            (8, _) => return Err(Stop::Unknown),
            // A hint to preload.
            (1 | 2, PC) => {}
            _ => self.transfer(rt, address, len, is_set(code, 20), is_set(code, 24))?,
        }
        moved.into_iter().for_each(|moved| self.set(rn, moved));
        Ok(())
    }

    /// Section A5.3.12.
    fn on_registers(&mut self, code: u32) -> Result<u32, Stop> {
        let [rn, _, _, rm] = registers(code);
        let (value, kind) = (self.get(rm), bits(code, 20, 4));
        let (addend, rotated) =
            (if rn == PC { 0 } else { self.get(rn) }, value.rotate_right(8 * bits(code, 4, 2)));
        Ok(match (kind, bits(code, 4, 4)) {
            (0..=7, 0) => self.compute(
                ORR,
                0,
                self.shifted(self.get(rn), kind >> 1, value & 0xFF),
                kind & 1 == 1,
            )?,
            (0, 8..) => addend.wrapping_add(extend(rotated, 16)),
            (1, 8..) => addend.wrapping_add(rotated & 0xFFFF),
            (3, 8..) if rn == PC => rotated & 0x00FF_00FF,
            (4, 8..) => addend.wrapping_add(extend(rotated, 8)),
            (5, 8..) => addend.wrapping_add(rotated & 0xFF),
            (9, which @ 8..12) => reverse(which - 8, value),
            // UQSUB8.
            (12, 5) => u32::from_le_bytes(
                [0, 8, 16, 24]
                    .map(|at| ((self.get(rn) >> at) as u8).saturating_sub((value >> at) as u8)),
            ),
            (11, 8) => value.leading_zeros(),
            _ => return Err(Stop::Unknown),
        })
    }

    /// Sections A5.3.16 and A5.3.17.
    fn multiply(&mut self, code: u32) -> Result<(), Stop> {
        let [rn, ra, rd, rm] = registers(code);
        let (a, b, addend) = (self.get(rn), self.get(rm), if ra == PC { 0 } else { self.get(ra) });
        let signed = (i64::from(a as i32) * i64::from(b as i32)) as u64;
        let (unsigned, pair) =
            (u64::from(a) * u64::from(b), u64::from(self.get(rd)) << 32 | u64::from(addend));
        let half = |value: u32, bit: u32| extend(value >> (16 * bits(code, bit, 1)), 16);
        let mut long = |product: u64| {
            self.set(ra, product as u32);
            (product >> 32) as u32
        };
        let result = match (bits(code, 20, 4), bits(code, 4, 4)) {
            (0, 0) => addend.wrapping_add(signed as u32),
            (0, 1) => addend.wrapping_sub(signed as u32),
            (1, 0..4) => addend.wrapping_add(half(a, 5).wrapping_mul(half(b, 4))),
            (5, 0) => addend.wrapping_add((signed >> 32) as u32),
            (8, 0) => long(signed),
            (10, 0) => long(unsigned),
            (12, 0) => long(signed.wrapping_add(pair)),
            (14, 0) => long(unsigned.wrapping_add(pair)),
            (14, 6) => long(unsigned + (pair >> 32) + u64::from(addend)),
            (9 | 11, 15) if b == 0 => 0,
            (9, 15) => (a as i32).wrapping_div(b as i32) as u32,
            (11, 15) => a / b,
            _ => return Err(Stop::Unknown),
        };
        self.set(rd, result);
        Ok(())
    }
}
