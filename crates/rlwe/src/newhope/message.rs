//! The ciphertext's second part: the message, spread over a polynomial and cut to three bits a
//! coefficient. Bit i of the message is in every coefficient i + 256 j.

use pqmote_core::Secret;
use pqmote_core::ct::barrier;

use super::Seed;
use crate::ring::field::{HALF_Q, Q, distance_from_zero};
use crate::ring::{Output, Poly, four};

/// Eight coefficients.
type Compressed = [u8; 3];

pub(super) const fn compressed_len(n: usize) -> usize {
    (3 * n) >> 3
}

/// round(8 x / q) mod 8. Bounds: |x| <= 8 q.
///
/// The product is x / q mod 1, in 32 bits. It is off by less than 0.11 |x|, and no x comes within
/// 2^28 / q of a tie.
#[inline(always)]
fn compress(x: i32) -> u32 {
    const RECIPROCAL: i32 = ((1 << 32) + HALF_Q as i64).div_euclid(Q as i64) as i32;
    x.wrapping_mul(RECIPROCAL).wrapping_add(1 << 28) as u32 >> 29
}

/// round(q x / 8) for the lowest three bits of `x`.
#[inline(always)]
fn decompress(x: u32) -> i32 {
    ((x & 7) as i32 * Q + 4) >> 3
}

/// One compressed coefficient, which carries the lowest of `bits`.
#[inline(always)]
fn field(mask: i16, error: i16, bits: u32) -> u32 {
    compress(i32::from(mask) + i32::from(error) + barrier(bits & 1) as i32 * HALF_Q)
}

/// Writes Compress(mask + error + Encode(message)).
#[inline(never)]
pub(super) fn hide<const N: usize>(
    message: &Seed,
    mask: &Poly<N>,
    error: &Poly<N>,
    out: &mut Output<'_>,
) {
    let mut piece = Secret::<{ compressed_len(256) }>::zeroed();
    for (mask, error) in mask.0.as_chunks::<256>().0.iter().zip(error.0.as_chunks::<256>().0) {
        let groups: &mut [Compressed] = piece.expose_mut().as_chunks_mut().0;
        let inputs = mask.as_chunks::<8>().0.iter().zip(error.as_chunks::<8>().0).zip(message);
        for (compressed, ((mask, error), byte)) in groups.iter_mut().zip(inputs) {
            let [p0, p1, p2, p3] = four(
                #[inline(always)]
                |pair| {
                    let (low, high, byte) = (2 * pair, 2 * pair + 1, u32::from(*byte));
                    field(mask[low], error[low], byte >> low)
                        | field(mask[high], error[high], byte >> high) << 3
                },
            );
            let [b0, b1, b2, _] = (p0 | p1 << 6 | p2 << 12 | p3 << 18).to_le_bytes();
            *compressed = [b0, b1, b2];
        }
        out.put(piece.expose());
    }
}

/// Decode(mask - Decompress(compressed)): a bit is 1 if its coefficients lie, on average, within
/// q / 4 of q / 2. It overwrites `mask`.
#[inline(never)]
pub(super) fn recover<const N: usize>(compressed: &[u8], mask: &mut Poly<N>, message: &mut Seed) {
    let groups: &[Compressed] = compressed.as_chunks().0;
    for (eight, [b0, b1, b2]) in mask.0.as_chunks_mut::<8>().0.iter_mut().zip(groups) {
        let mut fields = u32::from_le_bytes([*b0, *b1, *b2, 0]);
        for coefficient in eight {
            let difference = i32::from(*coefficient) - decompress(fields);
            *coefficient = distance_from_zero(difference - HALF_Q) as i16;
            fields >>= 3;
        }
    }
    let threshold = (Q * N as i32) >> 10;
    for (group, byte) in message.iter_mut().enumerate() {
        let mut bits = 0;
        for offset in (0..8).rev() {
            let copies = mask.0.as_chunks::<256>().0.iter();
            let distance: i32 = copies.map(|copy| i32::from(copy[8 * group + offset])).sum();
            bits = bits << 1 | barrier((distance - threshold) as u32) >> 31;
        }
        *byte = bits as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compression_is_exact_for_every_input() {
        for x in -8 * Q..=8 * Q {
            assert_eq!(compress(x) as i32, (8 * x.rem_euclid(Q) + HALF_Q) / Q % 8);
        }
    }

    /// The failure probability rests on this bound.
    #[test]
    fn compression_moves_a_coefficient_by_at_most_768() {
        let moved = |x| distance_from_zero(decompress(compress(x)) - x);
        assert_eq!((0..Q).map(moved).max(), Some(768));
    }

    fn first_bit<const N: usize>(distances: &[i32]) -> u8 {
        let (mut mask, mut message) = (Poly::<N>::ZERO, [0xFF; 32]);
        for (copy, distance) in distances.iter().enumerate() {
            mask.0[256 * copy] = (HALF_Q + distance) as i16;
        }
        recover(&[0; 384][..compressed_len(N)], &mut mask, &mut message);
        assert_eq!(message[1..], [0; 31]);
        message[0]
    }

    #[test]
    fn a_bit_flips_at_its_threshold() {
        assert_eq!(first_bit::<512>(&[3000, -3143]), 1);
        assert_eq!(first_bit::<512>(&[3000, -3144]), 0);
        assert_eq!(first_bit::<1024>(&[6144, -6000, 0, 144]), 1);
        assert_eq!(first_bit::<1024>(&[6144, -6000, -1, 144]), 0);
    }
}
