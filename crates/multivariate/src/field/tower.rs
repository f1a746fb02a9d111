//! The binary fields of round-3 Rainbow. Each level of the tower adds a root X of X^2 = X + c, whose
//! coefficient is the high half of the bits.

use pqmote_core::ct::barrier;
use pqmote_core::modular::both_halves;

use super::Field;

/// GF(2^BITS), for 4 or 8 bits.
pub enum Tower<const BITS: usize> {}

pub type Gf16 = Tower<4>;
pub type Gf256 = Tower<8>;

/// It branches, so it is for constants only.
pub(super) const fn by_definition(a: u8, b: u8, bits: usize) -> u8 {
    if bits == 1 {
        return a & b;
    }
    let half = bits / 2;
    // c is 1, 2 and 8 in turn: the top bit of the level below.
    let (c, low_bits) = (1 << (half - 1), (1 << half) - 1);
    let (a0, a1, b0, b1) = (a & low_bits, a >> half, b & low_bits, b >> half);
    let top = by_definition(a1, b1, half);
    let low = by_definition(a0, b0, half) ^ by_definition(top, c, half);
    let high = by_definition(a0, b1, half) ^ by_definition(a1, b0, half) ^ top;
    low | high << half
}

impl<const BITS: usize> Tower<BITS> {
    /// Byte j of entry i is the product of bit i and bit j.
    const BIT_PRODUCTS: [u64; BITS] = {
        let mut products = [0; BITS];
        let mut at = 0;
        while at < BITS * BITS {
            let (i, j) = (at / BITS, at % BITS);
            products[i] |= (by_definition(1 << i, 1 << j, BITS) as u64) << (8 * j);
            at += 1;
        }
        products
    };

    /// The lowest bit of each element of a word.
    const ONES: u32 = u32::MAX / (Self::ORDER - 1);
}

impl<const BITS: usize> Field for Tower<BITS> {
    const ORDER: u32 = 1 << BITS;
    const PER_BYTE: usize = 8 / BITS;

    /// The element times each bit.
    type Factor = [u8; 8];

    #[inline(always)]
    fn factor(element: u8) -> [u8; 8] {
        let add = |sum, (bit, products): (usize, &u64)| {
            let mask = barrier(u32::from(element) >> bit & 1).wrapping_neg();
            sum ^ products & both_halves(mask)
        };
        u64::to_le_bytes(Self::BIT_PRODUCTS.iter().enumerate().fold(0, add))
    }

    #[inline(always)]
    fn multiply_add(sum: u32, factor: [u8; 8], word: u32) -> u32 {
        // Each integer product is at most one element wide, so none carries into its neighbour.
        (0..BITS).fold(sum, |sum, bit| sum ^ ((word >> bit & Self::ONES) * u32::from(factor[bit])))
    }

    #[inline(always)]
    fn negate(element: u8) -> u8 {
        element
    }

    #[inline(always)]
    fn first_of(byte: u32) -> u8 {
        (byte % Self::ORDER) as u8
    }
}
