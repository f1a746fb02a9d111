//! GF(16), GF(256) and GF(31). An element is a `u8`, and a vector is bytes as a private key has them.
//!
//! Nearly all the work of signing is adding a multiple of one vector to another, which goes a word
//! at a time. No branch or address here depends on an element.

mod prime;
mod tower;

use pqmote_core::ct::barrier;
pub use prime::Gf31;
pub use tower::{Gf16, Gf256, Tower};

pub trait Field {
    const ORDER: u32;
    /// The elements in a byte of a vector: 1, or 2 with the low nibble first.
    const PER_BYTE: usize;

    /// An element, made ready to multiply many words.
    type Factor: Copy;

    fn factor(element: u8) -> Self::Factor;

    /// `sum + factor * word`, for each element of the words.
    fn multiply_add(sum: u32, factor: Self::Factor, word: u32) -> u32;

    fn negate(element: u8) -> u8;

    /// The element that a vector's byte starts with, in its one form.
    fn first_of(byte: u32) -> u8;

    /// The bytes in a vector of so many elements.
    #[inline(always)]
    fn len(elements: usize) -> usize {
        elements.div_ceil(Self::PER_BYTE)
    }

    #[inline(always)]
    fn get(vector: &[u8], at: usize) -> u8 {
        Self::first_of(u32::from(vector[at / Self::PER_BYTE]) >> (4 * (at % Self::PER_BYTE)))
    }

    /// Sets an element that was zero.
    #[inline(always)]
    fn put(vector: &mut [u8], at: usize, element: u8) {
        vector[at / Self::PER_BYTE] |= element << (4 * (at % Self::PER_BYTE));
    }

    #[inline]
    fn multiply(a: u8, b: u8) -> u8 {
        Self::first_of(Self::multiply_add(0, Self::factor(a), barrier(b.into())))
    }

    /// `element^(ORDER - 2)`: the inverse, or zero for zero.
    fn invert(element: u8) -> u8 {
        let exponent = Self::ORDER - 2;
        (0..exponent.ilog2()).rev().fold(element, |power, bit| {
            let square = Self::multiply(power, power);
            if exponent >> bit & 1 == 1 { Self::multiply(square, element) } else { square }
        })
    }

    /// Adds `scalar * vector` to the front of `sum`, which is at least as long.
    #[inline(never)]
    fn add_multiple(sum: &mut [u8], scalar: u8, vector: &[u8]) {
        let factor = Self::factor(scalar);
        let (sums, last_sums) = sum[..vector.len()].as_chunks_mut();
        let (words, last_bytes) = vector.as_chunks();
        for (sum, word) in sums.iter_mut().zip(words) {
            let (old, word) = (u32::from_le_bytes(*sum), u32::from_le_bytes(*word));
            *sum = Self::multiply_add(old, factor, word).to_le_bytes();
        }
        for (sum, &byte) in last_sums.iter_mut().zip(last_bytes) {
            *sum = Self::multiply_add((*sum).into(), factor, barrier(byte.into())) as u8;
        }
    }

    /// Adds `matrix * vector` to `sum`. The matrix is column-major, with columns as long as `sum`.
    fn add_product(sum: &mut [u8], matrix: &[u8], vector: &[u8]) {
        for (at, column) in matrix.chunks(sum.len()).enumerate() {
            Self::add_multiple(sum, Self::get(vector, at), column);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every product, in every place of a word, onto a sum that is not zero.
    fn agrees_with<F: Field>(multiply_add: fn(u8, u8, u8) -> u8) {
        let elements = || (0..F::ORDER).map(|element| element as u8);
        for (a, b) in elements().flat_map(|a| elements().map(move |b| (a, b))) {
            let (mut sum, mut vector) = ([0; 5], [0; 5]);
            let other = |at: usize| ((usize::from(b) + 7 * at) % F::ORDER as usize) as u8;
            for at in 0..5 * F::PER_BYTE {
                F::put(&mut sum, at, other(at + 1));
                F::put(&mut vector, at, other(at));
            }
            F::add_multiple(&mut sum, a, &vector);
            for at in 0..5 * F::PER_BYTE {
                assert_eq!(F::get(&sum, at), multiply_add(other(at + 1), a, other(at)));
            }
        }
        for element in elements() {
            assert_eq!(F::multiply(element, F::invert(element)), u8::from(element != 0));
            assert_eq!(multiply_add(element, 1, F::negate(element)), 0);
        }
    }

    #[test]
    fn words_of_elements_follow_the_definitions() {
        agrees_with::<Gf16>(|sum, a, b| sum ^ tower::by_definition(a, b, 4));
        agrees_with::<Gf256>(|sum, a, b| sum ^ tower::by_definition(a, b, 8));
        agrees_with::<Gf31>(|sum, a, b| {
            ((u32::from(sum) + u32::from(a) * u32::from(b)) % 31) as u8
        });
    }

    #[test]
    fn thirty_one_stands_for_zero() {
        let mut sum = [31, 31, 30, 0, 31];
        Gf31::add_multiple(&mut sum, 30, &[31, 1, 31, 31, 30]);
        assert_eq!([0, 1, 2, 3, 4].map(|at| Gf31::get(&sum, at)), [0, 30, 30, 0, 1]);
    }
}
