//! The frame around a key file and a ledger: `magic || u16 version || body || SHA-256 of those`.
//!
//! Integers are big-endian. The frame is the same in every version, so damage and a newer format
//! can always be told apart.

use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

const CHECKSUM_LEN: usize = 32;

/// One kind of record, in the version that this release writes.
pub struct Format {
    pub magic: &'static [u8],
    pub version: u16,
}

#[derive(Debug, PartialEq)]
pub enum RecordError {
    Damaged,
    Newer,
}

impl Format {
    pub fn seal(&self, body: &[&[u8]]) -> Zeroizing<Vec<u8>> {
        let version = self.version.to_be_bytes();
        // Allocated once, at its full size, so that no copy of a secret stays behind.
        let parts = [&[self.magic, &version], body, &[&[0; CHECKSUM_LEN]]].concat();
        let mut record = Zeroizing::new(parts.concat());
        let len = record.len() - CHECKSUM_LEN;
        let (content, checksum) = record.split_at_mut(len);
        checksum.copy_from_slice(&Sha256::digest(content));
        record
    }

    /// The record's version, from 1 up to this one, and its body.
    pub fn open<'a>(&self, record: &'a [u8]) -> Result<(u16, Fields<'a>), RecordError> {
        let (content, checksum) =
            record.split_last_chunk::<CHECKSUM_LEN>().ok_or(RecordError::Damaged)?;
        let intact =
            content.strip_prefix(self.magic).filter(|_| Sha256::digest(content) == *checksum);
        let mut fields = Fields(intact.ok_or(RecordError::Damaged)?);
        match u16::from_be_bytes(fields.array()?) {
            0 => Err(RecordError::Damaged),
            version if version > self.version => Err(RecordError::Newer),
            version => Ok((version, fields)),
        }
    }
}

/// What is left of a record's body.
pub struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, len: usize) -> Result<&'a [u8], RecordError> {
        self.0.split_off(..len).ok_or(RecordError::Damaged)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], RecordError> {
        self.take(N)?.try_into().map_err(|_| RecordError::Damaged)
    }

    pub fn byte(&mut self) -> Result<u8, RecordError> {
        self.array().map(|[byte]| byte)
    }

    pub fn u64(&mut self) -> Result<u64, RecordError> {
        self.array().map(u64::from_be_bytes)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.0
    }
}
