//! `SUIT_Digest` (section 10), and the hashes that a device offers for it.

use pqmote_core::hash::{Digest, Hash, HashFunction, Hasher, Sha256};

use crate::cbor::Reader;
use crate::{Error, Malformed};

const SHA_256: i32 = -16;
/// Private use: COSE has no number for it.
const SHA3_256: i32 = -65539;

/// Gives a hasher its input.
pub(crate) type Feed<'f> = &'f mut dyn FnMut(&mut dyn Hasher) -> Result<(), Error>;

/// A [`Hash`] behind `dyn`, so that the processor is compiled once.
pub(crate) trait AnyHash {
    fn digest(&self, feed: Feed<'_>, digest: &mut Digest) -> Result<(), Error>;
}

impl<H: Hash> AnyHash for H {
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

    /// Reads a `SUIT_Digest`.
    pub(crate) fn read(&self, reader: &mut Reader<'a>) -> Result<Expected<'a>, Error> {
        if reader.array()? != 2 {
            return Err(Malformed::UnexpectedItem.into());
        }
        let hash = match (reader.label()?, self.sha3_256) {
            (SHA_256, _) => self.sha256,
            (SHA3_256, Some(hash)) => hash,
            (other, _) => return Err(Error::UnknownDigest(other)),
        };
        let digest = reader.bytes()?.try_into().or(Err(Malformed::UnexpectedItem))?;
        Ok(Expected { hash, digest })
    }
}

/// A digest that something must have.
#[derive(Clone, Copy)]
pub(crate) struct Expected<'a> {
    hash: &'a dyn AnyHash,
    pub(crate) digest: &'a Digest,
}

impl Expected<'_> {
    pub(crate) fn matches_input(&self, feed: Feed<'_>) -> Result<bool, Error> {
        let mut digest = Digest::default();
        self.hash.digest(feed, &mut digest)?;
        Ok(digest == *self.digest)
    }

    pub(crate) fn matches(&self, bytes: &[u8]) -> Result<bool, Error> {
        self.matches_input(&mut |hasher| Ok(hasher.update(bytes)?))
    }
}
