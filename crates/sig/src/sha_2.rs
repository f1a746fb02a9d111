use pqmote_core::hash::{Hash as _, Hasher as _, Sha256};

use crate::sha512::Sha512;

const MAX_LEN: usize = 64;

/// The hash that a P-384 or an RSA signature is made with. Firmware links only those that it names.
#[derive(Debug, Clone, Copy)]
pub struct Sha2 {
    /// The last arc of its OID, under 2.16.840.1.101.3.4.2.
    #[cfg(feature = "rsa")]
    pub(crate) arc: u8,
    pub(crate) len: usize,
    hash: fn(&[&[u8]], &mut [u8; MAX_LEN]),
}

impl Sha2 {
    /// SHA-256.
    pub const SHA_256: Self = Self::new(1, 32, |parts, out| {
        // Only a hardware hasher can fail.
        let mut hasher = Sha256.hasher();
        parts.iter().for_each(|part| _ = hasher.update(part));
        _ = out.first_chunk_mut().map(|digest| hasher.finish(digest));
    });
    /// SHA-384.
    pub const SHA_384: Self =
        Self::new(2, 48, |parts, out| wide(&mut { Sha512::SHA_384 }, parts, out));
    /// SHA-512.
    pub const SHA_512: Self = Self::new(3, 64, |parts, out| wide(&mut { Sha512::NEW }, parts, out));

    #[cfg_attr(not(feature = "rsa"), expect(unused_variables))]
    const fn new(arc: u8, len: usize, hash: fn(&[&[u8]], &mut [u8; MAX_LEN])) -> Self {
        Self {
            #[cfg(feature = "rsa")]
            arc,
            len,
            hash,
        }
    }

    /// The digest of `parts`, one after the other.
    pub(crate) fn digest(self, parts: &[&[u8]]) -> Digest {
        let mut digest = Digest { bytes: [0; MAX_LEN], len: self.len };
        (self.hash)(parts, &mut digest.bytes);
        digest
    }
}

fn wide(hasher: &mut Sha512, parts: &[&[u8]], out: &mut [u8; MAX_LEN]) {
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finish(out);
}

pub(crate) struct Digest {
    bytes: [u8; MAX_LEN],
    len: usize,
}

impl core::ops::Deref for Digest {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes.get(..self.len).unwrap_or_default()
    }
}
