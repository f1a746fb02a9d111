//! What is derived from seeds: indices (IGF), the blinding polynomial (BPGM) and the mask (MGF).
//!
//! Each skips some of its stream. How much would show in the time, so they take a fixed number of
//! blocks without a branch, and go on only if those were too few: less than once in 2^128.

use pqmote_core::ct::Mask;
use pqmote_core::hash::{Digest, Hash, Hasher, Sha256};
use pqmote_core::{Secret, bytes};
use zeroize::Zeroize;

use crate::params::{Ees1499Ep1, Internals, MAX_N, MAX_SALT_LEN, ParameterSet};
use crate::ring::{IndexSet, Poly, Sparse, halves};
use crate::trits::{Trits, div_rem_3, factor};

const DRAW_BITS: u32 = 13;
/// A byte below this gives five trits.
const MASK_LIMIT: i32 = 243;

/// The bytes of SHA-256(Z || counter), where Z is the hash of a seed.
pub(crate) struct Stream {
    /// Z, and the big-endian counter.
    input: Secret<36>,
    block: Secret<32>,
    blocks: u32,
}

impl Stream {
    pub(crate) const UNSEEDED: Self =
        Self { input: Secret::zeroed(), block: Secret::zeroed(), blocks: 0 };

    pub(crate) fn seed(&mut self, parts: &[&[u8]]) -> &mut Self {
        sha256(parts, self.block.expose_mut());
        bytes::copy(self.input.expose_mut(), self.block.expose());
        self
    }

    fn next_block(&mut self) -> &Digest {
        self.input.expose_mut()[32..].copy_from_slice(&self.blocks.to_be_bytes());
        self.blocks += 1;
        sha256(&[self.input.expose()], self.block.expose_mut());
        self.block.expose()
    }
}

#[inline(never)]
fn sha256(parts: &[&[u8]], digest: &mut Digest) {
    // The software hash cannot fail.
    let mut hasher = Sha256.hasher();
    parts.iter().for_each(|part| _ = hasher.update(part));
    _ = hasher.finish(digest);
}

/// IGF: fills all but the last of `out` with distinct indices, and leaves the last zero.
#[inline(never)]
pub(crate) fn indices<P: ParameterSet>(stream: &mut Stream, out: &mut [u16]) {
    let n = P::N as u32;
    let (limit, reciprocal) = ((1 << DRAW_BITS) / n * n, (1_u32 << 26).div_ceil(n));
    let wanted = out.len().saturating_sub(1);
    let (mut seen, mut count) = (IndexSet::EMPTY, 0);
    let (mut pool, mut pool_bits) = (0_u32, 0);
    while stream.blocks < P::INDEX_BLOCKS || count < wanted {
        for &byte in stream.next_block() {
            (pool, pool_bits) = (pool << 8 | u32::from(byte), pool_bits + 8);
            if pool_bits >= DRAW_BITS {
                pool_bits -= DRAW_BITS;
                let draw = (pool >> pool_bits) % (1 << DRAW_BITS);
                // Rounding the reciprocal adds less than 2^-13 < 1 / N, so the quotient is exact.
                let index = draw - ((factor(draw) * reciprocal) >> 26) * n;
                let is_usable = Mask::is_negative(draw as i32 - limit as i32)
                    & Mask::is_negative(count as i32 - wanted as i32);
                if let Some(next) = out.get_mut(count) {
                    *next = index as u16;
                }
                count += (seen.insert_if(is_usable, index).bits() & 1) as usize;
            }
        }
    }
    if let Some(spare) = out.last_mut() {
        *spare = 0;
    }
}

impl Sparse {
    pub(crate) fn sample<P: ParameterSet>(&mut self, stream: &mut Stream) {
        indices::<P>(stream, &mut self.0[..=2 * P::D]);
    }

    /// BPGM: r for a message whose length is public.
    pub(crate) fn blind<P: ParameterSet>(&mut self, message: &[u8], salt: &[u8], h: &[u8]) {
        let (mut stream, h) = (Stream::UNSEEDED, h.get(..P::SALT_LEN).unwrap_or_default());
        self.sample::<P>(stream.seed(&[&P::OID, message, salt, h]));
    }

    /// BPGM: r for the first `len` bytes of `padded`, in a time that does not show `len`.
    ///
    /// That length is decrypted, so it would tell whether an altered ciphertext still decrypts to
    /// the same bytes. `padded` has the longest message's length. If it is not zero after `len`
    /// bytes, r is useless.
    #[inline(never)]
    pub(crate) fn blind_hiding_len<P: ParameterSet>(
        &mut self,
        padded: &[u8],
        len: usize,
        salt: &[u8],
        h: &[u8],
    ) {
        /// The blocks of a padded SHA-256 input (FIPS 180-4, section 5.1.1).
        const fn blocks_for(message_len: usize, salt_len: usize) -> usize {
            (3 + message_len + 2 * salt_len + 8) / 64 + 1
        }
        let mut input =
            Secret::<{ 64 * blocks_for(Ees1499Ep1::MAX_MESSAGE_LEN, MAX_SALT_LEN) }>::zeroed();
        let (last, total) = (blocks_for(len, P::SALT_LEN) - 1, 3 + len + 2 * P::SALT_LEN);
        for (at, part) in [
            (0, &P::OID[..]),
            (3, padded),
            (3 + len, salt),
            (3 + len + P::SALT_LEN, h.get(..P::SALT_LEN).unwrap_or_default()),
            (total, &[0x80]),
            (64 * last + 62, &(8 * total as u16).to_be_bytes()),
        ] {
            if let Some(room) = input.expose_mut().get_mut(at..at + part.len()) {
                bytes::copy(room, part);
            }
        }

        let (mut stream, mut state) = (Stream::UNSEEDED, SHA256_INITIAL);
        let blocks = &input.expose().as_chunks().0[..blocks_for(P::MAX_MESSAGE_LEN, P::SALT_LEN)];
        for (number, block) in blocks.iter().enumerate() {
            sha2::block_api::compress256(&mut state, core::slice::from_ref(block));
            let is_last = Mask::is_zero((number ^ last) as u32);
            for (bytes, word) in stream.input.expose_mut().as_chunks_mut().0.iter_mut().zip(state) {
                *bytes = is_last.select(word, u32::from_be_bytes(*bytes)).to_be_bytes();
            }
        }
        state.zeroize();
        self.sample::<P>(&mut stream);
    }
}

/// FIPS 180-4, section 5.3.3.
const SHA256_INITIAL: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

impl Trits {
    /// MGF: the mask for `blinded`, which is R.
    #[inline(never)]
    pub(crate) fn mask<P: ParameterSet>(&mut self, blinded: &Poly<P>) {
        const { assert!(MAX_N.div_ceil(4) <= 32 * Ees1499Ep1::MASK_BLOCKS as usize) };
        let mut room = Secret::<{ 32 * Ees1499Ep1::MASK_BLOCKS as usize }>::zeroed();
        let (room, mut stream) = (room.expose_mut(), Stream::UNSEEDED);

        // The seed is R modulo 4, four coefficients to a byte.
        for (byte, words) in room.iter_mut().zip(blinded.words().as_chunks::<2>().0) {
            let [[a, b], [c, d]] = words.map(halves);
            *byte = (a << 6 | (b & 3) << 4 | (c & 3) << 2 | d & 3) as u8;
        }
        stream.seed(&[&room[..P::N.div_ceil(4)]]);

        let (wanted, mut count) = (P::N.div_ceil(5), 0);
        while stream.blocks < P::MASK_BLOCKS || count < wanted {
            for &byte in stream.next_block() {
                if let Some(next) = room.get_mut(count) {
                    *next = byte;
                }
                count += (Mask::is_negative(i32::from(byte) - MASK_LIMIT).bits() & 1) as usize;
            }
        }
        for (trits, &byte) in self.all_mut().as_chunks_mut::<5>().0.iter_mut().zip(&room[..wanted])
        {
            let mut rest = u32::from(byte);
            for trit in trits {
                let remainder;
                (rest, remainder) = div_rem_3(rest);
                *trit = remainder as u8;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Ees1087Ep1;

    /// log2 of the odds of fewer than `wanted` successes in `draws`.
    fn log_odds_of_too_few(draws: u32, success: f64, wanted: usize) -> f64 {
        let mut term = (1.0 - success).powi(draws as i32 / 2);
        let mut sum = 0.0;
        for k in 0..wanted as u32 {
            sum += term;
            term *= f64::from(draws - k) / f64::from(k + 1) * success / (1.0 - success);
        }
        // Half of the failures' factor is kept apart, or the first term would underflow.
        sum.log2() + f64::from(draws.div_ceil(2)) * (1.0 - success).log2()
    }

    fn fixed_blocks_suffice<P: ParameterSet>() {
        // Even the last index finds this share of the draws in range and new.
        let usable = (8192 / P::N * (P::N - 2 * P::D)) as f64 / 8192.0;
        let indices = log_odds_of_too_few(256 * P::INDEX_BLOCKS / DRAW_BITS, usable, 2 * P::D);
        let usable = f64::from(MASK_LIMIT) / 256.0;
        let mask = log_odds_of_too_few(32 * P::MASK_BLOCKS, usable, P::N.div_ceil(5));
        for odds in [indices, mask] {
            assert!(odds.is_finite() && odds < -128.0, "2^{odds}");
        }
    }

    #[test]
    fn further_blocks_are_needed_less_than_once_in_2_to_the_128() {
        fixed_blocks_suffice::<Ees1087Ep1>();
        fixed_blocks_suffice::<Ees1499Ep1>();
    }
}
