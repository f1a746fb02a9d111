//! SHA-256 on the target's fastest kernel: buffering and padding (FIPS 180-4, section 5.1.1).

use super::{Digest, Hash, HashError, HashFunction, Hasher};
use crate::arch::{self, SHA256};
use crate::bytes;

/// SHA-256, tuned for speed: assembly on Cortex-M and RV32, and the `sha2` crate elsewhere.
///
/// On x86-64, key generation also walks several chains at once with SHA-NI or AVX2.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sha256;

impl Sha256 {
    /// The kernel in this build: `"thumb1"`, `"thumb2"`, `"rv32"` or `"portable"`.
    ///
    /// `--cfg pqmote_portable` selects the last on every target.
    #[doc(hidden)]
    pub const KERNEL: &str = arch::NAME;
}

impl Hash for Sha256 {
    const FUNCTION: HashFunction = HashFunction::Sha256;
    const STACK_LEN: usize = 640;

    type Hasher = Sha256Hasher;

    #[inline(always)]
    fn hasher(&self) -> Sha256Hasher {
        Sha256Hasher { state: [0; 8], block: [0; 64], len: 0 }
    }

    #[inline]
    fn chain<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        const { assert!(N == 24 || N == 32) };
        arch::sha256_chain::<N>(value, prefix, first, last);
        Ok(())
    }

    #[cfg(kernel = "x86_64")]
    fn chains<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        if arch::sha256_chains::<N>(prefix, first, last, values) {
            return Ok(());
        }
        super::one_by_one::<N>(self, *prefix, first, last, values)
    }
}

/// The state of one [`Sha256`] computation.
#[derive(Clone)]
pub struct Sha256Hasher {
    /// Set by the first `update`, so that an empty hasher is all zeros and is built in place.
    state: [u32; 8],
    /// The last `len % 64` bytes of the input.
    block: [u8; 64],
    len: u64,
}

crate::opaque_debug!(Sha256Hasher);

impl Sha256Hasher {
    /// From the state after one block.
    #[inline(always)]
    pub(super) fn resume(&mut self, state: &[u32; 8]) {
        (self.state, self.len) = (*state, 64);
    }

    fn buffered(&self) -> usize {
        (self.len % 64) as usize
    }

    fn absorb(&mut self, mut data: &[u8]) {
        if self.len == 0 {
            self.state = SHA256.initial;
        }
        while !data.is_empty() {
            let buffered = self.buffered();
            let (blocks, tail) = data.as_chunks();
            let before = data.len();
            if buffered == 0 && !blocks.is_empty() {
                arch::sha256_compress(&mut self.state, blocks);
                data = tail;
            } else {
                bytes::copy(&mut self.block[buffered..], data);
                data = match data.get(64 - buffered..) {
                    Some(rest) => {
                        arch::sha256_compress(&mut self.state, core::slice::from_ref(&self.block));
                        rest
                    }
                    None => &[],
                };
            }
            self.len += (before - data.len()) as u64;
        }
    }
}

impl Hasher for Sha256Hasher {
    #[inline]
    fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
        self.absorb(data);
        Ok(())
    }

    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        let bits = self.len * 8;
        self.absorb(&[0x80]);
        let buffered = self.buffered();
        bytes::clear(&mut self.block[buffered..]);
        if buffered > 56 {
            arch::sha256_compress(&mut self.state, core::slice::from_ref(&self.block));
            bytes::clear(&mut self.block);
        }
        self.block[56..].copy_from_slice(&bits.to_be_bytes());
        arch::sha256_compress(&mut self.state, core::slice::from_ref(&self.block));
        for (bytes, word) in digest.as_chunks_mut().0.iter_mut().zip(&self.state) {
            *bytes = word.to_be_bytes();
        }
        self.len = 0;
        Ok(())
    }
}
