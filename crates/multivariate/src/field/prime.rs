use pqmote_core::ct::barrier;

use super::Field;

/// The integers modulo 31, a byte each. In a vector, 31 may stand for 0.
pub enum Gf31 {}

impl Field for Gf31 {
    const ORDER: u32 = 31;
    const PER_BYTE: usize = 1;

    type Factor = u32;

    #[inline(always)]
    fn factor(element: u8) -> u32 {
        element.into()
    }

    #[inline(always)]
    fn multiply_add(sum: u32, factor: u32, word: u32) -> u32 {
        // 32 is 1, so the high bits fold onto the low five: at most 992, then 61, then 31.
        let two_of = |shift: u32| {
            let wide = (sum >> shift & 0x00FF_00FF) + factor * (word >> shift & 0x00FF_00FF);
            (wide & 0x001F_001F) + (wide >> 5 & 0x001F_001F)
        };
        let four = two_of(0) | two_of(8) << 8;
        (four & 0x1F1F_1F1F) + (four >> 5 & 0x0101_0101)
    }

    #[inline(always)]
    fn negate(element: u8) -> u8 {
        Self::first_of(u32::from(element) ^ 31)
    }

    #[inline(always)]
    fn first_of(byte: u32) -> u8 {
        ((byte + (barrier(byte + 1) >> 5)) & 31) as u8
    }
}
