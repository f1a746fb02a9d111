//! RSA's public operation. Every value here is public.

use crate::montgomery::{Block, multiply, negated_inverse};
use crate::number::{add_masked, read_be_bytes, subtract, write_be_bytes};

/// Writes `base` to the power `exponent`, modulo `modulus`. All three slices are big-endian and of
/// one length, which fits `BLOCKS` of 16 bytes.
///
/// Bounds: `modulus` is odd, has no leading zero and is over 128 bytes. `base` is below it.
/// `exponent` is odd, and at least 3.
#[inline(never)]
pub fn raise<const BLOCKS: usize>(
    base: &[u8],
    exponent: u32,
    modulus: &[u8],
    out: &mut [u8],
) -> Option<()> {
    raise_in([[[0; 4]; BLOCKS]; 5].as_flattened_mut(), base, exponent, modulus, out)
}

#[inline(never)]
fn raise_in(
    room: &mut [Block],
    base: &[u8],
    exponent: u32,
    modulus: &[u8],
    out: &mut [u8],
) -> Option<()> {
    let len = modulus.len().div_ceil(16);
    let (words, room) = room.split_at_mut_checked(len)?;
    let (factor, room) = room.split_at_mut_checked(len)?;
    let (power, room) = room.split_at_mut_checked(len)?;
    read_be_bytes(words.as_flattened_mut(), modulus);
    let mut ring = Ring {
        modulus: words,
        inverse: negated_inverse(*words.first()?),
        wide: room.get_mut(..2 * len)?,
    };

    // With n words, doubling gives the Montgomery form of 2^n, and five squarings that of R.
    let start = 8 * modulus.len().checked_sub(1)?;
    *power.as_flattened_mut().get_mut(start >> 5)? = 1 << (start & 31);
    (start..132 * len).for_each(|_| ring.double(power));
    (0..5).for_each(|_| ring.mul(power, None));

    read_be_bytes(factor.as_flattened_mut(), base);
    ring.mul(factor, Some(power));
    power.iter_mut().zip(&*factor).for_each(|(to, from)| *to = *from);
    for bit in (0..exponent.checked_ilog2()?).rev() {
        ring.mul(power, None);
        if bit == 0 {
            // A plain last factor takes the power out of Montgomery form.
            factor.fill([0; 4]);
            read_be_bytes(factor.as_flattened_mut(), base);
        }
        if exponent >> bit & 1 == 1 {
            ring.mul(power, Some(factor));
        }
    }
    write_be_bytes(power.as_flattened(), out);
    Some(())
}

struct Ring<'r> {
    modulus: &'r [Block],
    inverse: Block,
    wide: &'r mut [Block],
}

impl Ring<'_> {
    /// Multiplies `number` by `other` or by itself, and divides by R.
    #[inline(never)]
    fn mul(&mut self, number: &mut [Block], other: Option<&[Block]>) {
        self.wide.fill([0; 4]);
        multiply(self.wide, [number, other.unwrap_or(number), self.modulus], &self.inverse);
        let Some((low, high)) = self.wide.split_at_checked(number.len()) else { return };
        number.iter_mut().zip(low).for_each(|(to, from)| *to = *from);
        let top = add_masked(number.as_flattened_mut(), high.as_flattened(), u32::MAX);
        self.reduce(number, top);
    }

    fn double(&self, number: &mut [Block]) {
        let mut top = 0;
        for word in number.as_flattened_mut() {
            (*word, top) = (*word << 1 | top, *word >> 31);
        }
        self.reduce(number, top);
    }

    /// Bounds: with the bit `top` above it, `number` is below twice the modulus.
    #[inline(never)]
    fn reduce(&self, number: &mut [Block], top: u32) {
        let (number, modulus) = (number.as_flattened_mut(), self.modulus.as_flattened());
        if top == 1 || number.iter().rev().ge(modulus.iter().rev()) {
            subtract(number, modulus);
        }
    }
}
