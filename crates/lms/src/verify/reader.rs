//! Verifying a signature that is not in memory.

use pqmote_core::bytes;
use pqmote_core::hash::Hash;
use pqmote_sig::{FormatError, ReadError, SignatureReader};

use super::VerifyingKey;
use super::source::Source;
use super::stream::Stream;
use crate::params::MAX_TREE_KEY_LEN;

impl<H: Hash> VerifyingKey<'_, H> {
    /// Starts to verify a signature of `len` bytes that comes from `reader` and is never in RAM as
    /// a whole. Reading starts with the first `update`, and `finish` reports every error.
    /// Nothing at or past `len` is read.
    #[inline(always)]
    pub fn begin_from_reader<R: SignatureReader>(
        &self,
        reader: R,
        len: usize,
    ) -> ReaderVerification<'_, H, R> {
        ReaderVerification(Stream::new(self, Bounded { reader, len }))
    }
}

/// A verification of a signature from a [`SignatureReader`], waiting for its message.
#[must_use = "only `finish` gives a verdict"]
pub struct ReaderVerification<'a, H: Hash, R: SignatureReader>(Stream<'a, H, Bounded<R>>);

pqmote_core::opaque_debug!([H: Hash, R: SignatureReader] ReaderVerification<'_, H, R>);

impl<H: Hash, R: SignatureReader> pqmote_sig::Verification for ReaderVerification<'_, H, R> {
    type Error = ReadError<R::Error>;

    #[inline(always)]
    fn update(&mut self, chunk: &[u8]) {
        self.0.update(chunk);
    }

    #[inline(always)]
    fn finish(&mut self) -> Result<(), Self::Error> {
        self.0.finish()
    }
}

struct Bounded<R> {
    reader: R,
    len: usize,
}

struct KeyCopy {
    bytes: [u8; MAX_TREE_KEY_LEN],
    len: usize,
}

impl AsRef<[u8]> for KeyCopy {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len.min(MAX_TREE_KEY_LEN)]
    }
}

impl<R: SignatureReader> Source<'_> for Bounded<R> {
    type Error = ReadError<R::Error>;
    type Key = KeyCopy;

    const IN_MEMORY: bool = false;

    fn len(&self) -> usize {
        self.len
    }

    fn read(&mut self, at: usize, buffer: &mut [u8]) -> Result<(), Self::Error> {
        if at + buffer.len() > self.len {
            return Err(FormatError::Truncated.into());
        }
        self.reader.read_at(at, buffer).map_err(ReadError::Reader)
    }

    fn read_u32(&mut self, at: usize) -> Result<u32, Self::Error> {
        let mut word = [0; 4];
        self.read(at, &mut word)?;
        Ok(u32::from_be_bytes(word))
    }

    #[inline(always)]
    fn read_key(&mut self, at: usize, len: usize) -> Result<KeyCopy, Self::Error> {
        let mut key = KeyCopy { bytes: [0; MAX_TREE_KEY_LEN], len };
        self.read(at, &mut key.bytes[..len])?;
        Ok(key)
    }

    #[inline(always)]
    fn trusted_key(trusted: &[u8]) -> KeyCopy {
        let mut key = KeyCopy { bytes: [0; MAX_TREE_KEY_LEN], len: trusted.len() };
        bytes::copy(&mut key.bytes, trusted);
        key
    }
}
