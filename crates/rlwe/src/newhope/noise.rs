//! Sample: the centred binomial distribution with k = 8.

use pqmote_core::Secret;
use pqmote_core::keccak::Shake256;

use super::Seed;
use crate::ring::{BLOCK, Poly, bits_set_per_byte};

/// Each coefficient is the number of bits set in one byte, less that in the next.
#[inline(never)]
pub(super) fn sample<'a, const N: usize>(
    poly: &'a mut Poly<N>,
    seed: &Seed,
    nonce: u8,
) -> &'a mut Poly<N> {
    let (mut shake, mut bytes) = (Shake256::new(), Secret::<{ 2 * BLOCK }>::zeroed());
    for (number, block) in poly.0.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        shake.absorb(seed).absorb(&[nonce, number as u8]).finish(bytes.expose_mut());
        for (pair, word) in block.as_chunks_mut().0.iter_mut().zip(bytes.expose().as_chunks().0) {
            let [a0, b0, a1, b1] = bits_set_per_byte(u32::from_le_bytes(*word)).to_le_bytes();
            *pair = [i16::from(a0) - i16::from(b0), i16::from(a1) - i16::from(b1)];
        }
    }
    poly
}
