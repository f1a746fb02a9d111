//! A scalar in signed digits, from the top down, by Booth's recoding.

use crate::Number;

/// The digit for the `width` bits from `low`: their value with a negative top bit, plus the bit
/// beneath them. Bounds: at most 2^(width - 1) in magnitude.
pub(crate) fn window<const N: usize>(scalar: &Number<N>, low: i32, width: i32) -> i32 {
    let bits = (low..low + width).rev().fold(0, |bits, at| bits << 1 | scalar.bit(at)) as i32;
    (bits << (32 - width) >> (32 - width)) + scalar.bit(low - 1) as i32
}

/// The odd digits of a public scalar. A window starts only where two neighbouring bits differ, so one
/// position in `width + 1` has a digit.
pub(crate) struct PublicDigits<'s, const N: usize> {
    scalar: &'s Number<N>,
    width: i32,
    /// The lowest position of the last window.
    low: i32,
    /// That window's digit.
    value: i32,
}

/// The multiple at `index` of a table that has 1, 3, 5 and so on.
pub(crate) struct Digit {
    pub index: usize,
    pub is_negative: bool,
}

impl<'s, const N: usize> PublicDigits<'s, N> {
    /// For a table of `multiples`, which is a power of two.
    pub fn new(scalar: &'s Number<N>, multiples: usize) -> Self {
        Self { scalar, width: multiples.trailing_zeros() as i32 + 2, low: i32::MAX, value: 0 }
    }

    /// The positions to call [`at`](Self::at) for, in this order.
    pub fn positions() -> impl Iterator<Item = i32> {
        (0..32 * N as i32 + 1).rev()
    }

    #[inline(never)]
    pub fn at(&mut self, position: i32) -> Option<Digit> {
        if position < self.low && self.scalar.bit(position) != self.scalar.bit(position - 1) {
            self.low = (position + 1 - self.width).max(0);
            self.value = window(self.scalar, self.low, position + 1 - self.low);
        }
        let zeros = self.value.trailing_zeros();
        (self.value != 0 && position == self.low + zeros as i32).then(|| Digit {
            index: (self.value.unsigned_abs() >> zeros >> 1) as usize,
            is_negative: self.value < 0,
        })
    }
}
