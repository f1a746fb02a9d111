//! Hash functions, and the traits through which a hardware unit takes their place.
//!
//! A scheme is generic over a [`Hash`], so firmware links only the one that it names.

mod adapters;
mod hmac;
mod seeded;
mod sha256;
mod sha256_small;
mod sponges;

use core::fmt;

pub use adapters::{Bits192, Offload};
pub use hmac::hmac_sha256;
pub use seeded::SeededSha256;
pub use sha256::{Sha256, Sha256Hasher};
pub use sha256_small::{Sha256Small, Sha256SmallHasher};
#[cfg(feature = "ascon")]
pub use sponges::{AsconHash256, AsconHash256Hasher};
#[cfg(feature = "sha3")]
pub use sponges::{Sha3_256, Sha3_256Hasher};
pub use sponges::{Shake256, Shake256Hasher};

/// The output of a hash. A 192-bit function is the first 24 bytes of its 256-bit parent's.
pub type Digest = [u8; 32];

/// What a [`Hash`] computes, whichever code or hardware does it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum HashFunction {
    /// SHA-256 (FIPS 180-4).
    Sha256,
    /// The first 192 bits of SHA-256.
    Sha256_192,
    /// The first 256 bits of SHAKE256 (FIPS 202).
    Shake256,
    /// The first 192 bits of SHAKE256.
    Shake256_192,
    /// SHA3-256 (FIPS 202).
    Sha3_256,
    /// Ascon-Hash256 (SP 800-232).
    AsconHash256,
}

impl HashFunction {
    /// How many bytes of a [`Digest`] are this function's output.
    pub const fn output_len(self) -> usize {
        match self {
            Self::Sha256 | Self::Shake256 | Self::Sha3_256 | Self::AsconHash256 => 32,
            Self::Sha256_192 | Self::Shake256_192 => 24,
        }
    }
}

/// A hash could not be computed. The software hashes never fail; a hardware unit may.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct HashError;

impl fmt::Display for HashError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the hash unit failed")
    }
}

impl core::error::Error for HashError {}

/// One hash computation at a time.
///
/// A hash is *open* from its first `update` until `finish`, or until the hasher is dropped. A
/// driver claims its unit for that time only. After an error, the caller drops the hasher.
pub trait Hasher {
    /// Appends `data` to the input.
    fn update(&mut self, data: &[u8]) -> Result<(), HashError>;

    /// Writes all 32 bytes of the digest, and leaves the hasher empty for the next input.
    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError>;
}

impl<T: Hasher> Hasher for &mut T {
    #[inline(always)]
    fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
        T::update(self, data)
    }

    #[inline(always)]
    fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
        T::finish(self, digest)
    }
}

/// A handle to an implementation of a hash function: a unit struct for software, and typically a
/// reference to a `RefCell` or a mutex around the driver for hardware.
///
/// A scheme keeps at most one [`hasher`](Self::hasher) and one
/// [`short_hasher`](Self::short_hasher) open at once. For a unit that holds a single context, see
/// [`Offload`].
pub trait Hash {
    /// The function that this computes.
    const FUNCTION: HashFunction;

    /// The most stack, in bytes, that a call of this hash or of its hasher takes on a 32-bit chip.
    /// A signer wipes that much beneath its own frames. Raise it if your driver takes more.
    const STACK_LEN: usize = 1024;

    /// The state of one computation.
    type Hasher: Hasher;

    /// An empty hasher for input of any length, which may stay open while other hashes run.
    fn hasher(&self) -> Self::Hasher;

    /// An empty hasher for one-shot inputs of at most 119 bytes (two SHA-256 blocks). No other
    /// hash starts or advances while it is open.
    ///
    /// `idle` is an empty hasher that the caller has no use for meanwhile. Taking it saves stack.
    #[inline(always)]
    fn short_hasher(&self, idle: &mut Self::Hasher) -> impl Hasher {
        idle
    }

    /// Walks a Winternitz chain (RFC 8554, section 4.3), where LMS spends nine tenths of its time.
    ///
    /// For each `j` from `first` to `last` inclusive, wrapping from 255 to 0, this replaces the
    /// first `N` bytes of `value` by those of `H(prefix || j || value[..N])`. The rest of `value`
    /// is unspecified afterwards. `N` is 24 or 32. Override this only to make it faster.
    fn chain<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        let mut idle = self.hasher();
        let mut hasher = self.short_hasher(&mut idle);
        let mut step = first;
        loop {
            hasher.update(prefix)?;
            hasher.update(&[step])?;
            hasher.update(&value[..N])?;
            hasher.finish(value)?;
            if step == last {
                return Ok(());
            }
            step = step.wrapping_add(1);
        }
    }

    /// Walks several [`chain`](Self::chain)s through the same steps, as key generation does.
    ///
    /// The last two bytes of `prefix` are the first chain's number, big-endian, and each further
    /// value has the next number. Override this only to walk them side by side.
    fn chains<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        one_by_one::<N>(self, *prefix, first, last, values)
    }
}

fn one_by_one<const N: usize>(
    hash: &(impl Hash + ?Sized),
    mut prefix: [u8; 22],
    first: u8,
    last: u8,
    values: &mut [Digest],
) -> Result<(), HashError> {
    for value in values {
        hash.chain::<N>(&prefix, first, last, value)?;
        [prefix[20], prefix[21]] =
            u16::from_be_bytes([prefix[20], prefix[21]]).wrapping_add(1).to_be_bytes();
    }
    Ok(())
}
