//! From a message to the randomiser and the digest (sections 10.2, 11.1 and 11.2).

use pqmote_core::bytes;
use pqmote_core::hash::{Digest, HashError};
use pqmote_sig::{Context, DigestLengthError, PreHash};

use crate::digits::MessageDigest;
use crate::functions::Long;
use crate::params::Shape;

/// A message's digest, for HashSLH-DSA (algorithms 23 and 25).
///
/// Its signature is not an ordinary signature of the message, nor of the digest. To keep a set's
/// strength, take a digest as long as its public key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PreHashed<'a>(pub(crate) [u8; 11], pub(crate) &'a [u8]);

impl<'a> PreHashed<'a> {
    /// Checks the length of `digest`.
    pub fn new(function: PreHash, digest: &'a [u8]) -> Result<Self, DigestLengthError> {
        function.identifier_for(digest).map(|identifier| Self(identifier, digest))
    }
}

/// What comes before the message in M'.
#[derive(Clone, Copy)]
pub(crate) enum Domain<'a> {
    Pure(Context<'a>),
    PreHash(Context<'a>),
    /// Nothing: the interface of section 9, which test vectors use.
    Internal,
}

impl Domain<'_> {
    #[inline(always)]
    pub fn feed(self, long: &mut impl Long) -> Result<(), HashError> {
        let (number, context) = match self {
            Self::Pure(context) => (0, context.as_bytes()),
            Self::PreHash(context) => (1, context.as_bytes()),
            Self::Internal => return Ok(()),
        };
        long.update(&[number, context.len() as u8])?;
        long.update(context)
    }
}

/// Starts H_msg, in an empty hash. The message follows.
#[inline(always)]
pub(crate) fn begin_digest<P: Shape>(
    long: &mut impl Long,
    randomiser: &Digest,
    key: &[u8],
    domain: Domain<'_>,
) -> Result<(), HashError> {
    long.update(&randomiser[..P::N])?;
    long.update(key)?;
    domain.feed(long)
}

#[inline(never)]
pub(crate) fn finish_digest<P: Shape, L: Long>(
    long: &mut L,
    randomiser: &Digest,
    key: &[u8],
    out: &mut MessageDigest,
) -> Result<(), HashError> {
    let out = &mut out.0[..const { MessageDigest::len::<P>() }];
    let Some((_, len)) = L::SHA2_LENS else { return long.finish(out) };
    let inner = &mut [0; 64][..len];
    long.finish(inner)?;
    // MGF1 (RFC 8017, appendix B.2.1).
    for (counter, block) in out.chunks_mut(len).enumerate() {
        let parts = [
            &randomiser[..P::N],
            key.get(..P::N).unwrap_or_default(),
            inner,
            &[0, 0, 0, counter as u8],
        ];
        parts.iter().try_for_each(|part| long.update(part))?;
        long.finish(block)?;
    }
    Ok(())
}

/// Starts PRF_msg, in an empty hash. The message follows.
pub(crate) fn begin_randomiser<L: Long>(
    long: &mut L,
    key: &[u8],
    randomness: &[u8],
    domain: Domain<'_>,
) -> Result<(), HashError> {
    match L::SHA2_LENS {
        Some((block_len, _)) => feed_hmac_key(long, key, 0x36, block_len),
        None => long.update(key),
    }?;
    long.update(randomness)?;
    domain.feed(long)
}

pub(crate) fn finish_randomiser<L: Long>(long: &mut L, key: &[u8]) -> Result<Digest, HashError> {
    if let Some((block_len, len)) = L::SHA2_LENS {
        let inner = &mut [0; 64][..len];
        long.finish(inner)?;
        feed_hmac_key(long, key, 0x5C, block_len)?;
        long.update(inner)?;
    }
    let mut randomiser = Digest::default();
    long.finish(&mut randomiser).map(|()| randomiser)
}

/// RFC 2104.
fn feed_hmac_key(
    long: &mut impl Long,
    key: &[u8],
    pad: u8,
    block_len: usize,
) -> Result<(), HashError> {
    let block = &mut [0; 128][..block_len];
    bytes::copy(block, key);
    block.iter_mut().for_each(|byte| *byte ^= pad);
    long.update(block)
}
