//! Arithmetic modulo p = 2^255 - 19. Any 256-bit number stands for its residue.
//!
//! Every operation first folds what lies above bit 255 of its top limb into the bottom, as
//! 2^255 = 19, so that one pass of carries cannot overflow.

use pqmote_core::ct::{Mask, barrier};
use pqmote_core::modular::multiply_add;

const LOW_31: u32 = u32::MAX >> 1;

/// Limbs of 32 bits, the lowest first.
#[derive(Clone, Copy)]
pub(super) struct Element([u32; 8]);

impl Element {
    pub const ZERO: Self = Self([0; 8]);
    pub const ONE: Self = Self([1, 0, 0, 0, 0, 0, 0, 0]);

    /// Ignores bit 255 (RFC 7748, section 5).
    pub fn decode(bytes: &[u8; 32]) -> Self {
        let mut limbs = [0; 8];
        for (limb, bytes) in limbs.iter_mut().zip(bytes.as_chunks().0) {
            *limb = u32::from_le_bytes(*bytes);
        }
        limbs[7] &= LOW_31;
        Self(limbs)
    }

    /// Writes the representative below p.
    pub fn encode(&self, bytes: &mut [u8; 32]) {
        let below_2p = self.add(&Self::ZERO);
        let exceeds_p = Mask::is_negative(below_2p.add_word(19).0[7] as i32);
        let mut reduced = below_2p.add_word(exceeds_p.select(19, 0));
        reduced.0[7] &= LOW_31;
        for (bytes, limb) in bytes.as_chunks_mut().0.iter_mut().zip(reduced.0) {
            *bytes = limb.to_le_bytes();
        }
    }

    /// Adds modulo 2^256.
    fn add_word(mut self, mut carry: u32) -> Self {
        for limb in &mut self.0 {
            let sum = u64::from(*limb) + u64::from(carry);
            (*limb, carry) = (sum as u32, (sum >> 32) as u32);
        }
        self
    }

    pub fn swap_if(&mut self, other: &mut Self, swap: Mask) {
        for (a, b) in self.0.iter_mut().zip(&mut other.0) {
            let difference = (*a ^ *b) & swap.bits();
            (*a, *b) = (*a ^ difference, *b ^ difference);
        }
    }

    /// Bounds: the output is below 2^255 + 2^226.
    #[inline(never)]
    pub fn add(&self, other: &Self) -> Self {
        let top = u64::from(self.0[7]) + u64::from(other.0[7]);
        let (mut out, mut carry) = ([0; 8], 19 * barrier((top >> 31) as u32));
        for ((out, a), b) in out[..7].iter_mut().zip(&self.0).zip(&other.0) {
            let sum = u64::from(*a) + u64::from(*b) + u64::from(carry);
            (*out, carry) = (sum as u32, (sum >> 32) as u32);
        }
        out[7] = (top as u32 & LOW_31) + carry;
        Self(out)
    }

    #[inline(never)]
    pub fn sub(&self, other: &Self) -> Self {
        // Folding one 2^255 too many leaves bit 255 set to borrow from. Carries are at most 0.
        let top = i64::from(self.0[7]) - i64::from(other.0[7]);
        let (mut out, mut carry) = ([0; 8], 19 * (barrier((top >> 31) as u32) as i32 - 1));
        for ((out, a), b) in out[..7].iter_mut().zip(&self.0).zip(&other.0) {
            let sum = i64::from(*a) - i64::from(*b) + i64::from(carry);
            (*out, carry) = (sum as u32, (sum >> 32) as i32);
        }
        out[7] = (top as u32 | !LOW_31).wrapping_add_signed(carry);
        Self(out)
    }

    #[inline(never)]
    pub fn mul(&self, other: &Self) -> Self {
        // The product's low half leaves the window one limb per row; its high half stays.
        let (mut low, mut window) = ([0; 8], [0; 8]);
        for (low, &a) in low.iter_mut().zip(&self.0) {
            let mut carry;
            (*low, carry) = multiply_add(a, other.0[0], window[0], 0);
            // Written out, so that the window stays in registers at any `opt-level`.
            macro_rules! columns {
                ($($j:literal)*) => {
                    $((window[$j - 1], carry) = multiply_add(a, other.0[$j], window[$j], carry);)*
                };
            }
            columns!(1 2 3 4 5 6 7);
            window[7] = carry;
        }
        Self(window).scale_add(38, &Self(low))
    }

    /// `self * factor + addend`. Bounds: `factor` is below 2^20.
    #[inline(always)]
    pub fn scale_add(&self, factor: u32, addend: &Self) -> Self {
        let (top, above) = multiply_add(self.0[7], factor, addend.0[7], 0);
        let (mut out, mut carry) = ([0; 8], 19 * (above << 1 | top >> 31));
        for ((out, a), b) in out[..7].iter_mut().zip(&self.0).zip(&addend.0) {
            (*out, carry) = multiply_add(*a, factor, *b, carry);
        }
        out[7] = (top & LOW_31) + carry;
        Self(out)
    }

    /// `self` to the power p - 2: its inverse, or 0 for 0.
    #[inline(always)]
    pub fn invert(&self) -> Self {
        // `ones` has the exponent 2^n - 1. The bits of 250 take n there by doubling and adding 1.
        let (mut ones, mut n) = (*self, 1);
        for bit in (0..7).rev() {
            let mut shifted = ones;
            for _ in 0..n {
                shifted = shifted.mul(&shifted);
            }
            (ones, n) = (shifted.mul(&ones), 2 * n);
            if 250 >> bit & 1 == 1 {
                (ones, n) = (ones.mul(&ones).mul(self), n + 1);
            }
        }
        // p - 2 is 250 ones, and then 01011.
        for bit in (0..5).rev() {
            ones = ones.mul(&ones);
            if 0b01011 >> bit & 1 == 1 {
                ones = ones.mul(self);
            }
        }
        ones
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: [u32; 8] = [0, 1, 18, 0xFFFF, 0x1_0000, LOW_31, !LOW_31, u32::MAX];

    fn encoded(element: Element) -> [u8; 32] {
        let mut bytes = [0; 32];
        element.encode(&mut bytes);
        bytes
    }

    /// Random inputs never reach the longest carries. These do, and an overflow would panic here.
    #[test]
    fn extreme_limbs_keep_the_laws_of_a_field() {
        let element = |index: usize| {
            let mut limbs = [EDGES[index & 7]; 8];
            (limbs[0], limbs[7]) = (!EDGES[index >> 3 & 7], EDGES[index >> 6]);
            Element(limbs)
        };
        for a in (0..512).map(element) {
            for b in (0..512).map(element) {
                assert_eq!(encoded(a.sub(&b).add(&b)), encoded(a));
                assert_eq!(encoded(a.add(&b).mul(&a.sub(&b))), encoded(a.mul(&a).sub(&b.mul(&b))));
            }
            let is_zero = encoded(a) == [0; 32];
            assert_eq!(encoded(a.mul(&a.invert())) == encoded(Element::ONE), !is_zero);
        }
    }
}
