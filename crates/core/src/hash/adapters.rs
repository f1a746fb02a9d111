//! Hashes made of other hashes.

use super::{Digest, Hash, HashError, HashFunction, Hasher};

/// The first 192 bits of a hash: `Bits192(Sha256)` is SHA-256/192 (RFC 9858, section 2).
#[derive(Debug, Clone, Copy, Default)]
pub struct Bits192<H>(pub H);

impl<H: Hash> Hash for Bits192<H> {
    const FUNCTION: HashFunction = match H::FUNCTION {
        HashFunction::Sha256 => HashFunction::Sha256_192,
        HashFunction::Shake256 => HashFunction::Shake256_192,
        _ => panic!("only SHA-256 and SHAKE256 have a 192-bit form"),
    };

    type Hasher = H::Hasher;

    #[inline(always)]
    fn hasher(&self) -> H::Hasher {
        self.0.hasher()
    }

    #[inline(always)]
    fn short_hasher(&self, idle: &mut H::Hasher) -> impl Hasher {
        self.0.short_hasher(idle)
    }

    fn chain<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        self.0.chain::<N>(prefix, first, last, value)
    }
}

/// Sends the short one-shot hashes to a hardware unit, and the long ones elsewhere.
///
/// Many units hold one context, while LMS keeps the hash of a one-time public key open during its
/// chains. With this, the unit never sees a second open hash and still does nine tenths of the
/// work on a short message.
///
/// Both must compute the same function, or the program does not build:
///
/// ```compile_fail,E0080
/// use pqmote_core::hash::{Hash, Offload, Sha256, Shake256};
/// let _ = Offload { short: Sha256, long: Shake256 }.hasher();
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct Offload<S, L> {
    /// Computes the one-shot hashes and the chains.
    pub short: S,
    /// Computes the hashes that stay open: the message and the one-time public key.
    pub long: L,
}

impl<S: Hash, L: Hash> Hash for Offload<S, L> {
    const FUNCTION: HashFunction = {
        assert!(S::FUNCTION as u8 == L::FUNCTION as u8, "both hashes must be the same function");
        L::FUNCTION
    };

    type Hasher = L::Hasher;

    #[inline(always)]
    fn hasher(&self) -> L::Hasher {
        let _ = const { Self::FUNCTION };
        self.long.hasher()
    }

    #[inline(always)]
    fn short_hasher(&self, _: &mut L::Hasher) -> impl Hasher {
        self.short.hasher()
    }

    fn chain<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        self.short.chain::<N>(prefix, first, last, value)
    }
}

impl<H: Hash> Hash for &H {
    const FUNCTION: HashFunction = H::FUNCTION;

    type Hasher = H::Hasher;

    #[inline(always)]
    fn hasher(&self) -> H::Hasher {
        H::hasher(self)
    }

    #[inline(always)]
    fn short_hasher(&self, idle: &mut H::Hasher) -> impl Hasher {
        H::short_hasher(self, idle)
    }

    fn chain<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        H::chain::<N>(self, prefix, first, last, value)
    }
}
