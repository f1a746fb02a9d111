//! Where payloads come from.

use core::fmt;

use crate::envelope::Envelope;

/// Why a payload did not arrive. A [`Fetch`] that knows more can keep it for its owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FetchError {
    /// There is nothing at the URI.
    NotFound,
    /// The transfer failed.
    Failed,
}

impl fmt::Display for FetchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFound => "the payload is neither in the envelope nor at its URI",
            Self::Failed => "the transfer of the payload failed",
        })
    }
}

impl core::error::Error for FetchError {}

/// The part of a payload that a download is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Request<'a> {
    /// Where the manifest says that it is. `pqmote suit create` writes the image's file name.
    pub uri: &'a str,
    /// The manifest's fetch-arguments, or empty.
    pub arguments: &'a [u8],
    /// The first byte that is missing.
    pub offset: u32,
    /// The length of the whole payload, if the manifest gives it.
    pub size: Option<u32>,
}

impl Request<'_> {
    /// The whole payload, if it is integrated in `envelope`. A download asks for such a payload only
    /// if its manifest fetches another one first.
    pub fn within<'e>(&self, envelope: &'e [u8]) -> Option<&'e [u8]> {
        Envelope(envelope).payload(self.uri.as_bytes())
    }
}

/// A transport for the payloads that are not in the envelope. It need not be trusted.
pub trait Fetch {
    /// Starts on the payload at `uri`, and drops any transfer under way. `arguments` is the
    /// manifest's fetch-arguments, or empty.
    fn open(&mut self, uri: &str, arguments: &[u8]) -> Result<(), FetchError>;

    /// Starts on the payload from `request.offset`, of which the bytes before are stored already.
    /// Returns false if it cannot, as by default: [`open`](Self::open) then starts over.
    fn resume(&mut self, _request: &Request<'_>) -> Result<bool, FetchError> {
        Ok(false)
    }

    /// Reads the next bytes, and returns how many. Zero is the end of the payload.
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FetchError>;
}

impl<F: Fetch + ?Sized> Fetch for &mut F {
    fn open(&mut self, uri: &str, arguments: &[u8]) -> Result<(), FetchError> {
        F::open(self, uri, arguments)
    }

    fn resume(&mut self, request: &Request<'_>) -> Result<bool, FetchError> {
        F::resume(self, request)
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FetchError> {
        F::read(self, buffer)
    }
}

/// No transport: only integrated payloads can be fetched.
#[derive(Debug, Clone, Copy, Default)]
pub struct NoFetch;

impl Fetch for NoFetch {
    fn open(&mut self, _: &str, _: &[u8]) -> Result<(), FetchError> {
        Err(FetchError::NotFound)
    }

    fn read(&mut self, _: &mut [u8]) -> Result<usize, FetchError> {
        Err(FetchError::NotFound)
    }
}

/// One payload in memory, which answers every URI.
#[derive(Debug, Clone)]
pub struct Payload<'a> {
    bytes: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Payload<'a> {
    /// The payload with these bytes.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, rest: bytes }
    }
}

impl Fetch for Payload<'_> {
    fn open(&mut self, _: &str, _: &[u8]) -> Result<(), FetchError> {
        self.rest = self.bytes;
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FetchError> {
        Ok(crate::storage::take(&mut self.rest, buffer))
    }
}
