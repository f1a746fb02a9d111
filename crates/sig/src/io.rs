//! [`SignatureReader`]s over `embedded-io` 0.7.

use core::fmt;

use embedded_io::{Read, ReadExactError, Seek, SeekFrom};

use crate::SignatureReader;

/// Reads any signature from a stream that can seek, such as a file.
#[derive(Debug)]
pub struct Seekable<R> {
    stream: R,
    position: usize,
}

impl<R> Seekable<R> {
    /// The signature starts where `stream` stands.
    pub fn new(stream: R) -> Self {
        Self { stream, position: 0 }
    }
}

impl<R: Read + Seek> SignatureReader for Seekable<R> {
    type Error = ReadExactError<R::Error>;

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), Self::Error> {
        if offset != self.position {
            self.stream.seek(SeekFrom::Current(offset as i64 - self.position as i64))?;
        }
        self.position = offset + buffer.len();
        fill(&mut self.stream, buffer)
    }
}

/// Reads a signature of SLH-DSA, or of LMS with one level, from a stream that cannot seek, such as a UART.
#[derive(Debug)]
pub struct Sequential<R> {
    stream: R,
    position: usize,
}

impl<R> Sequential<R> {
    /// The signature starts where `stream` stands.
    pub fn new(stream: R) -> Self {
        Self { stream, position: 0 }
    }
}

impl<R: Read> SignatureReader for Sequential<R> {
    type Error = SequentialError<R::Error>;

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), Self::Error> {
        if offset != self.position {
            return Err(SequentialError::NeedsSeek);
        }
        self.position += buffer.len();
        fill(&mut self.stream, buffer).map_err(|error| match error {
            ReadExactError::UnexpectedEof => SequentialError::UnexpectedEof,
            ReadExactError::Other(error) => SequentialError::Io(error),
        })
    }
}

/// `read_exact`, which would panic if the stream claimed more bytes than were asked for.
fn fill<R: Read>(stream: &mut R, mut buffer: &mut [u8]) -> Result<(), ReadExactError<R::Error>> {
    while !buffer.is_empty() {
        let count = stream.read(buffer)?;
        if count == 0 || buffer.split_off_mut(..count).is_none() {
            return Err(ReadExactError::UnexpectedEof);
        }
    }
    Ok(())
}

/// Why a [`Sequential`] reader failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SequentialError<E> {
    /// The key has several levels, and its signatures cannot be verified in one pass.
    NeedsSeek,
    /// The stream ended before the stated length.
    UnexpectedEof,
    /// The stream failed.
    Io(E),
}

impl<E: fmt::Debug> fmt::Display for SequentialError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeedsSeek => f.write_str("a signature of several levels needs a seekable stream"),
            Self::UnexpectedEof => f.write_str("the stream ended early"),
            Self::Io(error) => write!(f, "the stream failed: {error:?}"),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for SequentialError<E> {}
