//! From the bytes of a hash to elements.

use pqmote_core::hash::Digest;

/// Divides a little-endian number by 31 and returns the remainder, with no division instruction.
fn next_digit(number: &mut [u8]) -> u8 {
    number.iter_mut().rev().fold(0, |remainder, byte| {
        // The dividend is below 31 * 256, where the rounded reciprocal is still exact.
        let dividend = u32::from(remainder) << 8 | u32::from(*byte);
        let quotient = (dividend * const { (1_u32 << 18).div_ceil(31) }) >> 18;
        *byte = quotient as u8;
        (dividend - 31 * quotient) as u8
    })
}

/// Moves the lowest base-31 digits of `number` to `digits`.
#[inline(never)]
pub(super) fn take_digits(number: &mut [u8], digits: &mut [u8]) {
    digits.iter_mut().for_each(|digit| *digit = next_digit(number));
}

/// What TTS and Rainbow sign, from the first 24 bytes of a digest.
pub(crate) fn small_target(digest: &Digest) -> [u8; 40] {
    let mut target = [0; 40];
    for (digits, half) in target.as_chunks_mut::<20>().0.iter_mut().zip(digest.as_chunks::<12>().0)
    {
        let [a, b, c, d, e, f, g, h, i, j, k, l] = *half;
        let numbers = [[a, b, c], [e, f, g], [i, j, k], [d, h, l]];
        for (digits, mut number) in digits.as_chunks_mut::<5>().0.iter_mut().zip(numbers) {
            take_digits(&mut number, digits);
        }
    }
    target
}

/// What TTS2 and Rainbow2 sign.
pub(crate) fn large_target(digest: &Digest) -> [u8; 52] {
    let mut target = [0; 52];
    let pairs = digest.as_chunks::<4>().0.as_chunks::<2>().0;
    for (digits, &[mut a, mut b]) in target.as_chunks_mut::<13>().0.iter_mut().zip(pairs) {
        take_digits(&mut a, &mut digits[..6]);
        take_digits(&mut b, &mut digits[6..12]);
        // What is left of each is below 5.
        digits[12] = a[0] + 5 * b[0];
    }
    target
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_step_of_a_division_is_exact() {
        for number in 0..=u16::MAX {
            let mut bytes = number.to_le_bytes();
            let digit = super::next_digit(&mut bytes);
            assert_eq!((u16::from_le_bytes(bytes), digit.into()), (number / 31, number % 31));
        }
    }
}
