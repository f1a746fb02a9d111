//! SHA-256 from the state after a first block, which holds a seed (FIPS 205, section 11.2).

use super::{Digest, Sha256Hasher};
use crate::arch::{self, SHA256};
use crate::bytes;

/// What follows the first block. Its last byte numbers the step of a chain.
pub type Address = [u8; 22];

/// The state after a block with a seed, and then zeros.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct SeededSha256([u32; 8]);

impl SeededSha256 {
    /// Hashes the first block.
    #[inline(never)]
    pub fn new(seed: &[u8]) -> Self {
        let (mut state, mut block) = (SHA256.initial, [0; 64]);
        bytes::copy(&mut block, seed);
        arch::sha256_compress(&mut state, core::slice::from_ref(&block));
        Self(state)
    }

    /// Makes `hasher` one that has taken the first block.
    #[inline(always)]
    pub fn resume(&self, hasher: &mut Sha256Hasher) {
        hasher.resume(&self.0);
    }

    /// Replaces `value` by the hash of the first block, `address` and its first `N` bytes.
    #[inline(always)]
    pub fn step<const N: usize>(&self, address: &Address, value: &mut Digest) {
        let (mut state, mut block) = (self.0, [0; 64]);
        block[..22].copy_from_slice(address);
        block[22..22 + N].copy_from_slice(&value[..N]);
        block[22 + N] = 0x80;
        block[62..].copy_from_slice(&(arch::seeded_input_bits(N) as u16).to_be_bytes());
        arch::sha256_compress(&mut state, core::slice::from_ref(&block));
        for (bytes, word) in value.as_chunks_mut().0.iter_mut().zip(state) {
            *bytes = word.to_be_bytes();
        }
    }

    /// Takes each value through so many [`step`](Self::step)s, at least one. Its address's last byte
    /// rises with each, and must stay below 256. Past `N` bytes, the values are then unspecified.
    #[inline(always)]
    pub fn chains<const N: usize>(&self, addresses: &[Address], steps: u8, values: &mut [Digest]) {
        const { assert!(N == 16 || N == 24 || N == 32) };
        #[cfg(kernel = "x86_64")]
        if values.len() > 1 && arch::sha256_seeded_chains(&self.0, N, addresses, steps, values) {
            return;
        }
        for (address, value) in addresses.iter().zip(values) {
            core::cfg_select! {
                kernel = "thumb2" => { arch::sha256_seeded_chain::<N>(&self.0, address, steps, value) }
                _ => {{
                    let mut address = *address;
                    for _ in 0..steps {
                        self.step::<N>(&address, value);
                        address[21] = address[21].wrapping_add(1);
                    }
                }}
            }
        }
    }
}
