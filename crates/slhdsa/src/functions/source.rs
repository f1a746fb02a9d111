//! Who computes SHA-256: our kernels, which resume after the seed's block, or a hash unit, which
//! takes that block each time.

use pqmote_core::hash::{Digest, Hash, HashError, Hasher, SeededSha256, Sha256, Sha256Hasher};

use super::padded;
use crate::address::Bytes;

/// A key that hashes with pqmote's own code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Software;

/// A key that gives SHA-256 to `H`. See [`VerifyingKey::with_hash`](crate::VerifyingKey::with_hash).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OnUnit<H>(pub(crate) H);

pub trait Sha256Source {
    type Hasher: Hasher;
    type Seeded<'a>;

    fn seeded(seed: &[u8]) -> Self::Seeded<'_>;

    fn hasher(&self) -> Self::Hasher;

    /// Gives an empty hasher the seed's block.
    fn resume(seeded: &Self::Seeded<'_>, hasher: &mut Self::Hasher) -> Result<(), HashError>;

    /// As [`Functions::chains`](super::Functions::chains).
    fn chains<const N: usize>(
        &self,
        seeded: &Self::Seeded<'_>,
        addresses: &[Bytes],
        steps: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError>;

    /// One step, for a value of 32 bytes.
    fn step(
        &self,
        seeded: &Self::Seeded<'_>,
        address: &Bytes,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        self.chains::<32>(seeded, core::slice::from_ref(address), 1, core::slice::from_mut(value))
    }
}

impl Sha256Source for Software {
    type Hasher = Sha256Hasher;
    type Seeded<'a> = SeededSha256;

    fn seeded(seed: &[u8]) -> SeededSha256 {
        SeededSha256::new(seed)
    }

    #[inline(always)]
    fn hasher(&self) -> Sha256Hasher {
        Sha256.hasher()
    }

    fn resume(seeded: &SeededSha256, hasher: &mut Sha256Hasher) -> Result<(), HashError> {
        seeded.resume(hasher);
        Ok(())
    }

    #[inline(always)]
    fn chains<const N: usize>(
        &self,
        seeded: &SeededSha256,
        addresses: &[Bytes],
        steps: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        seeded.chains::<N>(addresses, steps, values);
        Ok(())
    }

    fn step(
        &self,
        seeded: &SeededSha256,
        address: &Bytes,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        seeded.step::<32>(address, value);
        Ok(())
    }
}

impl<H: Hash> Sha256Source for OnUnit<H> {
    type Hasher = H::Hasher;
    type Seeded<'a> = &'a [u8];

    fn seeded(seed: &[u8]) -> &[u8] {
        seed
    }

    fn hasher(&self) -> H::Hasher {
        self.0.hasher()
    }

    fn resume(seed: &&[u8], hasher: &mut H::Hasher) -> Result<(), HashError> {
        padded(seed, 64, |block| hasher.update(block))
    }

    #[inline(never)]
    fn chains<const N: usize>(
        &self,
        seed: &&[u8],
        addresses: &[Bytes],
        steps: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        // A step has at most 118 bytes.
        let mut idle = self.0.hasher();
        let mut hasher = self.0.short_hasher(&mut idle);
        for (mut address, value) in addresses.iter().copied().zip(values) {
            for _ in 0..steps {
                padded(seed, 64, |block| hasher.update(block))?;
                hasher.update(&address)?;
                hasher.update(&value[..N])?;
                hasher.finish(value)?;
                address[21] = address[21].wrapping_add(1);
            }
        }
        Ok(())
    }
}
