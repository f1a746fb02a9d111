//! Section 11.2.

use pqmote_core::bytes;
use pqmote_core::hash::{Digest, HashError, Hasher};
use pqmote_sig::sha512::Sha512;

use super::{Functions, Long, Sha256Source, padded, pair_by};
use crate::address::Bytes;

#[derive(Debug)]
pub struct LongSha256<H>(H);

impl<H: Hasher> Long for LongSha256<H> {
    const SHA2_LENS: Option<(usize, usize)> = Some((64, 32));

    #[inline(always)]
    fn update(&mut self, bytes: &[u8]) -> Result<(), HashError> {
        self.0.update(bytes)
    }

    #[inline(never)]
    fn finish(&mut self, out: &mut [u8]) -> Result<(), HashError> {
        let mut digest = Digest::default();
        self.0.finish(&mut digest).map(|()| bytes::copy(out, &digest))
    }
}

impl Long for Sha512 {
    const SHA2_LENS: Option<(usize, usize)> = Some((128, 64));

    fn update(&mut self, bytes: &[u8]) -> Result<(), HashError> {
        Sha512::update(self, bytes);
        Ok(())
    }

    fn finish(&mut self, out: &mut [u8]) -> Result<(), HashError> {
        let mut digest = [0; 64];
        Sha512::finish(self, &mut digest);
        bytes::copy(out, &digest);
        *self = Self::NEW;
        Ok(())
    }
}

/// With n = 16, where all is SHA-256.
#[allow(missing_debug_implementations, reason = "users cannot name it")]
pub struct Sha2Narrow<'a, S: Sha256Source>(&'a S, S::Seeded<'a>);

impl<'a, S: Sha256Source> Functions<'a, S> for Sha2Narrow<'a, S> {
    type Long = LongSha256<S::Hasher>;

    const STACK_LEN: usize = 896;

    #[inline(always)]
    fn new(source: &'a S, seed: &'a [u8]) -> Self {
        Self(source, S::seeded(seed))
    }

    #[inline(always)]
    fn empty(source: &S) -> Self::Long {
        LongSha256(source.hasher())
    }

    fn begin(&self, long: &mut Self::Long, address: &Bytes) -> Result<(), HashError> {
        S::resume(&self.1, &mut long.0)?;
        long.update(address)
    }

    #[inline(always)]
    fn chains(
        &self,
        addresses: &[Bytes],
        steps: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        self.0.chains::<16>(&self.1, addresses, steps, values)
    }

    #[inline(always)]
    fn pair(&self, address: &Bytes, left: &mut Digest, right: &Digest) -> Result<(), HashError> {
        left[16..].copy_from_slice(&right[..16]);
        self.0.step(&self.1, address, left)
    }
}

/// With a larger n, where only F and PRF are SHA-256.
#[allow(missing_debug_implementations, reason = "users cannot name it")]
pub struct Sha2Wide<'a, S: Sha256Source, const N: usize>(&'a S, S::Seeded<'a>, Sha512);

impl<'a, S: Sha256Source, const N: usize> Functions<'a, S> for Sha2Wide<'a, S, N> {
    type Long = Sha512;

    const STACK_LEN: usize = 1280;

    fn new(source: &'a S, seed: &'a [u8]) -> Self {
        let mut wide = Sha512::NEW;
        // It cannot fail.
        _ = padded(seed, 128, |block| Long::update(&mut wide, block));
        Self(source, S::seeded(seed), wide)
    }

    #[inline(always)]
    fn empty(_: &S) -> Sha512 {
        Sha512::NEW
    }

    fn begin(&self, long: &mut Sha512, address: &Bytes) -> Result<(), HashError> {
        long.clone_from(&self.2);
        Long::update(long, address)
    }

    #[inline(always)]
    fn chains(
        &self,
        addresses: &[Bytes],
        steps: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        self.0.chains::<N>(&self.1, addresses, steps, values)
    }

    #[inline(never)]
    fn pair(&self, address: &Bytes, left: &mut Digest, right: &Digest) -> Result<(), HashError> {
        pair_by((self, &mut { Sha512::NEW }), (address, N), left, right)
    }
}
