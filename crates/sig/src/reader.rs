//! A signature that is not in memory.

use core::fmt;

use pqmote_core::hash::HashError;

use crate::{FormatError, VerifyError};

/// Gives a signature in pieces of at most 56 bytes, for example from an external flash.
///
/// No byte is asked for twice, so storage that changes its answers gains nothing. The pieces are asked for
/// in order, but by LMS with several levels: HSS puts each signed key *after* its
/// signature, and the verifier needs the key first.
pub trait SignatureReader {
    /// Why a read failed.
    type Error: core::fmt::Debug;

    /// Fills `buffer` with the signature's bytes from `offset` on.
    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), Self::Error>;
}

impl<R: SignatureReader + ?Sized> SignatureReader for &mut R {
    type Error = R::Error;

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), R::Error> {
        R::read_at(self, offset, buffer)
    }
}

/// Why a signature from a [`SignatureReader`] was not accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ReadError<E> {
    /// The reader failed. The signature was not judged.
    Reader(E),
    /// What a signature in memory can fail with.
    Verify(VerifyError),
}

impl<E> From<VerifyError> for ReadError<E> {
    fn from(error: VerifyError) -> Self {
        Self::Verify(error)
    }
}

impl<E> From<FormatError> for ReadError<E> {
    fn from(error: FormatError) -> Self {
        Self::Verify(error.into())
    }
}

impl<E> From<HashError> for ReadError<E> {
    fn from(error: HashError) -> Self {
        Self::Verify(error.into())
    }
}

impl<E: fmt::Debug> fmt::Display for ReadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reader(error) => write!(f, "the signature could not be read: {error:?}"),
            Self::Verify(error) => error.fmt(f),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for ReadError<E> {}
