//! HMAC (RFC 2104) and HKDF (RFC 5869) as TLS uses them, with no output longer than one digest.
//!
//! The `hkdf` crate would need a second SHA-256 in flash, as ours lacks RustCrypto's block traits.

use core::ops::Deref;

use pqmote_core::{Secret, bytes};

use crate::suite::SuiteHash;

const MAX_DIGEST_LEN: usize = 48;
const MAX_BLOCK_LEN: usize = 128;

/// A digest or a derived secret. It is wiped on drop.
pub struct Digest {
    bytes: Secret<MAX_DIGEST_LEN>,
    len: u8,
}

impl Digest {
    pub(crate) const fn zeros(len: usize) -> Self {
        Self { bytes: Secret::zeroed(), len: len as u8 }
    }

    pub(crate) fn of<H: SuiteHash>(hash: &mut H) -> Self {
        let mut digest = Self::zeros(H::LEN);
        hash.finish(digest.bytes.expose_mut());
        digest
    }

    #[cfg(feature = "hazmat")]
    pub(crate) fn duplicate(&self) -> Self {
        let mut copy = Self::zeros(self.len());
        bytes::copy(copy.bytes.expose_mut(), self);
        copy
    }
}

impl Deref for Digest {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes.expose().split_at(usize::from(self.len).min(MAX_DIGEST_LEN)).0
    }
}

/// A hash function, chosen at run time so that the code above it exists once.
pub struct Kdf {
    pub len: usize,
    block_len: usize,
    hash: fn(first: &[u8], rest: &[&[u8]]) -> Digest,
}

impl Kdf {
    pub const fn of<H: SuiteHash>() -> Self {
        const {
            assert!(12 <= H::LEN && H::LEN <= MAX_DIGEST_LEN);
            assert!(H::LEN <= H::BLOCK_LEN && H::BLOCK_LEN <= MAX_BLOCK_LEN);
        }
        let hash = |first: &[u8], rest: &[&[u8]]| {
            let mut hash = H::default();
            hash.update(first);
            rest.iter().for_each(|part| hash.update(part));
            Digest::of(&mut hash)
        };
        Self { len: H::LEN, block_len: H::BLOCK_LEN, hash }
    }

    pub fn empty_hash(&self) -> Digest {
        (self.hash)(&[], &[])
    }

    /// Also HKDF-Extract, with the salt as `key`. No key is longer than a block.
    pub fn hmac(&self, key: &[u8], message: &[&[u8]]) -> Digest {
        let mut block = Secret::<MAX_BLOCK_LEN>::zeroed();
        let pad = block.expose_mut().get_mut(..self.block_len).unwrap_or_default();
        bytes::copy(pad, key);
        pad.iter_mut().for_each(|byte| *byte ^= 0x36);
        let inner = (self.hash)(pad, message);
        pad.iter_mut().for_each(|byte| *byte ^= 0x36 ^ 0x5C);
        (self.hash)(pad, &[&inner])
    }

    /// Whether [`expand`](Self::expand) is right for these arguments.
    #[cfg(feature = "hazmat")]
    pub fn can_expand(&self, secret: &[u8], label: &[u8], context: &[u8], len: usize) -> bool {
        secret.len() <= self.block_len
            && label.len() <= 255 - 6
            && context.len() <= 255
            && len <= self.len
    }

    /// HKDF-Expand-Label (RFC 8446, section 7.1), for at most one digest's length.
    pub fn expand(&self, secret: &[u8], label: &[u8], context: &[u8], len: usize) -> Digest {
        let lengths = [0, len as u8, 6 + label.len() as u8];
        let mut out =
            self.hmac(secret, &[&lengths, b"tls13 ", label, &[context.len() as u8], context, &[1]]);
        out.len = len as u8;
        out
    }

    /// The content of a Finished or a binder (section 4.4.4).
    pub fn finished(&self, base_key: &[u8], transcript: &[u8]) -> Digest {
        self.hmac(&self.derive(base_key, b"finished", &[]), &[transcript])
    }

    /// Derive-Secret, given the hash of the messages.
    #[inline(never)]
    pub fn derive(&self, secret: &[u8], label: &[u8], context: &[u8]) -> Digest {
        self.expand(secret, label, context, self.len)
    }
}
