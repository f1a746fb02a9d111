//! `SUIT_Digest` (section 10), and the hashes that a device offers for it.

use pqmote_core::hash::{Digest, Hash, HashFunction, Hasher, Sha256};

use crate::cbor::{ARRAY, BYTES, Item};
use crate::numbers::cose::{SHA_256, SHA3_256};
use crate::{Error, Malformed};

/// Gives a hasher its input.
pub(crate) type Feed<'f> = &'f mut dyn FnMut(&mut dyn Hasher) -> Result<(), Error>;

/// A [`Hash`] behind `dyn`, so that the processor is compiled once.
pub(crate) trait AnyHash {
    fn digest(&self, feed: Feed<'_>, digest: &mut Digest) -> Result<(), Error>;
}

impl<H: Hash> AnyHash for H {
    /// Where the hash is a constant, this makes every call direct.
    #[inline(always)]
    fn digest(&self, feed: Feed<'_>, digest: &mut Digest) -> Result<(), Error> {
        let mut hasher = self.hasher();
        feed(&mut hasher)?;
        Ok(hasher.finish(digest)?)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Hashes<'a> {
    pub(crate) sha256: &'a dyn AnyHash,
    sha3_256: Option<&'a dyn AnyHash>,
}

impl<'a> Hashes<'a> {
    pub(crate) const DEFAULT: Self = Self { sha256: &Sha256, sha3_256: None };

    pub(crate) const fn with<H: Hash>(self, hash: &'a H) -> Self {
        const { assert!(matches!(H::FUNCTION, HashFunction::Sha256 | HashFunction::Sha3_256)) };
        match H::FUNCTION {
            HashFunction::Sha256 => Self { sha256: hash, ..self },
            _ => Self { sha3_256: Some(hash), ..self },
        }
    }

    /// The hash with this COSE number.
    #[inline(always)]
    pub(crate) fn numbered(&self, number: i32) -> Result<&'a dyn AnyHash, Error> {
        match number {
            SHA_256 => Ok(self.sha256),
            SHA3_256 => self.sha3_256.ok_or(Error::Sha3NotGiven),
            _ => Err(Error::UnknownDigest(number.clamp(i8::MIN.into(), i8::MAX.into()) as i8)),
        }
    }

    fn named_by(&self, digest: Item<'_>) -> Result<&'a dyn AnyHash, Error> {
        self.numbered(digest.at(0).label())
    }

    /// Checks the form of a `SUIT_Digest`, and that its hash is at hand.
    #[inline(never)]
    pub(crate) fn check(&self, digest: Item<'_>) -> Result<(), Error> {
        digest.check(ARRAY)?;
        self.named_by(digest)?;
        let bytes = digest.at(1);
        let is_well_formed = digest.count() == 2 && bytes.is(BYTES) && bytes.count() == 32;
        if is_well_formed { Ok(()) } else { Err(Malformed::UnexpectedItem.into()) }
    }

    /// Fails with `mismatch` unless what `feed` gives has the checked `SUIT_Digest`.
    #[inline(never)]
    pub(crate) fn compare(
        &self,
        digest: Item<'_>,
        feed: Feed,
        mismatch: Error,
    ) -> Result<(), Error> {
        let mut found = Digest::default();
        self.named_by(digest)?.digest(feed, &mut found)?;
        if found == digest.at(1).content() { Ok(()) } else { Err(mismatch) }
    }

    #[inline(never)]
    pub(crate) fn compare_bytes(
        &self,
        digest: Item<'_>,
        bytes: &[u8],
        mismatch: Error,
    ) -> Result<(), Error> {
        self.compare(digest, &mut |hasher| Ok(hasher.update(bytes)?), mismatch)
    }
}
