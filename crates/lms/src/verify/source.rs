//! Where a signature's bytes come from.

use pqmote_core::bytes;
use pqmote_core::hash::HashError;
use pqmote_sig::{FormatError, VerifyError};

use crate::codes::split_u32;

/// A signature of known length. `'a` is how long the trusted key lives.
pub(crate) trait Source<'a> {
    type Error: From<VerifyError> + From<FormatError> + From<HashError>;

    /// An LMS public key that cannot change between its check and its use.
    type Key: AsRef<[u8]>;

    /// Whether looking ahead is free. If not, each level is read strictly in order.
    const IN_MEMORY: bool;

    fn len(&self) -> usize;

    fn read(&mut self, at: usize, buffer: &mut [u8]) -> Result<(), Self::Error>;

    fn read_key(&mut self, at: usize, len: usize) -> Result<Self::Key, Self::Error>;

    fn trusted_key(key: &'a [u8]) -> Self::Key;

    fn read_u32(&mut self, at: usize) -> Result<u32, Self::Error>;
}

impl<'a> Source<'a> for &'a [u8] {
    type Error = VerifyError;
    type Key = &'a [u8];

    const IN_MEMORY: bool = true;

    #[inline]
    fn len(&self) -> usize {
        <[u8]>::len(self)
    }

    #[inline]
    fn read(&mut self, at: usize, buffer: &mut [u8]) -> Result<(), VerifyError> {
        bytes::copy(buffer, self.read_key(at, buffer.len())?);
        Ok(())
    }

    #[inline]
    fn read_key(&mut self, at: usize, len: usize) -> Result<&'a [u8], VerifyError> {
        Ok(self.get(at..).and_then(|rest| rest.get(..len)).ok_or(FormatError::Truncated)?)
    }

    #[inline]
    fn read_u32(&mut self, at: usize) -> Result<u32, VerifyError> {
        Ok(split_u32(self.get(at..).ok_or(FormatError::Truncated)?)?.0)
    }

    #[inline]
    fn trusted_key(key: &'a [u8]) -> &'a [u8] {
        key
    }
}
