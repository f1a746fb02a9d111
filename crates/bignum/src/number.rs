//! Unsigned numbers of a fixed length.

use pqmote_core::ct::Mask;

/// Words of 32 bits, the lowest first. `==` is for public numbers.
#[derive(Debug, Clone, Copy, Eq)]
#[repr(C)]
pub struct Number<const N: usize>(pub [u32; N]);

impl<const N: usize> PartialEq for Number<N> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().eq(&other.0)
    }
}

impl<const N: usize> Number<N> {
    pub const ZERO: Self = Self([0; N]);
    pub const ONE: Self = Self::of(1);

    pub const fn of(word: u32) -> Self {
        let mut number = Self::ZERO;
        number.0[0] = word;
        number
    }

    /// For constants, in lower case.
    pub const fn from_hex(digits: &str) -> Self {
        let (mut number, mut place) = (Self::ZERO, 0);
        while place < digits.len() {
            let digit = (digits.as_bytes()[digits.len() - 1 - place] as char).to_digit(16);
            number.0[place >> 3] |= digit.expect("a hex digit") << (4 * (place & 7));
            place += 1;
        }
        number
    }

    /// Of more bytes than fit, the last ones count.
    pub fn from_be_bytes(bytes: &[u8]) -> Self {
        let mut number = Self::ZERO;
        read_be_bytes(&mut number.0, bytes);
        number
    }

    pub fn write_be_bytes(&self, out: &mut [u8]) {
        write_be_bytes(&self.0, out);
    }

    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        let mut number = Self::ZERO;
        for (word, bytes) in number.0.iter_mut().zip(bytes.as_chunks().0) {
            *word = u32::from_le_bytes(*bytes);
        }
        number
    }

    pub fn is_zero(&self) -> Mask {
        Mask::is_zero(self.0.iter().fold(0, |any, word| any | word))
    }

    pub fn is_below(&self, other: &Self) -> Mask {
        Mask::from_bit(subtract(&mut { self.0 }, &other.0))
    }

    pub fn assign_if(&mut self, is_wanted: Mask, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word = is_wanted.select(*other, *word);
        }
    }

    /// 0 outside the number. `position` is public.
    #[inline(always)]
    pub(crate) fn bit(&self, position: i32) -> u32 {
        self.0.get(position as usize >> 5).map_or(0, |word| word >> (position & 31) & 1)
    }

    /// Shifts right by one bit, and `top` in.
    pub(crate) fn halve(&mut self, mut top: u32) {
        for word in self.0.iter_mut().rev() {
            (*word, top) = (top << 31 | *word >> 1, *word);
        }
    }
}

/// `words` are zero at first.
#[inline(never)]
pub(crate) fn read_be_bytes(words: &mut [u32], bytes: &[u8]) {
    for (place, &byte) in bytes.iter().rev().enumerate() {
        if let Some(word) = words.get_mut(place >> 2) {
            *word |= u32::from(byte) << (8 * (place & 3));
        }
    }
}

#[inline(never)]
pub(crate) fn write_be_bytes(words: &[u32], out: &mut [u8]) {
    for (place, byte) in out.iter_mut().rev().enumerate() {
        *byte = words.get(place >> 2).map_or(0, |word| word >> (8 * (place & 3))) as u8;
    }
}

/// Adds `addend & mask`, and returns the carry.
#[inline]
pub(crate) fn add_masked(sum: &mut [u32], addend: &[u32], mask: u32) -> u32 {
    let mut carry = 0;
    for (sum, addend) in sum.iter_mut().zip(addend) {
        let wide = u64::from(*sum) + u64::from(addend & mask) + u64::from(carry);
        (*sum, carry) = (wide as u32, (wide >> 32) as u32);
    }
    carry
}

/// Returns the borrow, as 0 or 1.
#[inline]
pub(crate) fn subtract(rest: &mut [u32], taken: &[u32]) -> u32 {
    let mut carry = 1;
    for (rest, taken) in rest.iter_mut().zip(taken) {
        let wide = u64::from(*rest) + u64::from(!taken) + u64::from(carry);
        (*rest, carry) = (wide as u32, (wide >> 32) as u32);
    }
    carry ^ 1
}
