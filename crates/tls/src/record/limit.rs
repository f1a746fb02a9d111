//! The two ways to ask for shorter records.

use super::MAX_FRAGMENT_LEN;
use crate::error::require;
use crate::wire::Reader;
use crate::{Error, FULL_RECORD_LEN, RECORD_OVERHEAD};

/// What the peer has said.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    /// It binds both directions.
    Fragment(FragmentLimit),
    /// The most data that the peer takes, by `record_size_limit` (RFC 8449).
    Size(u16),
}

impl Limit {
    /// From the contents of the two extensions. The newer one wins (RFC 8449, section 5).
    pub fn parse(
        fragment: Option<Reader<'_>>,
        size: Option<Reader<'_>>,
    ) -> Result<Option<Self>, Error> {
        if let Some(size) = size {
            let size = size.last_u16()?;
            require(size >= 64, Error::IllegalParameter)?;
            // It counts the content type.
            return Ok(Some(Self::Size((size - 1).min(MAX_FRAGMENT_LEN as u16))));
        }
        let Some(code) = fragment.map(Reader::last_u8).transpose()? else { return Ok(None) };
        require((1..=4).contains(&code), Error::IllegalParameter)?;
        Ok(Some(Self::Fragment(FragmentLimit(code))))
    }

    /// The most data in a record that a receive buffer of `len` bytes holds.
    pub fn of_buffer(len: usize) -> usize {
        len.saturating_sub(RECORD_OVERHEAD).min(MAX_FRAGMENT_LEN)
    }

    /// The content of our `record_size_limit`.
    pub fn announce(buffer_len: usize) -> [u8; 2] {
        (Self::of_buffer(buffer_len) as u16 + 1).to_be_bytes()
    }
}

/// A value of the extension `max_fragment_length` (RFC 6066, section 4).
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FragmentLimit(u8);

impl FragmentLimit {
    /// The limit to ask for, unless a receive buffer of `len` bytes holds every record.
    pub fn for_buffer(len: usize) -> Option<Self> {
        let fits = |limit: &Self| limit.len() + RECORD_OVERHEAD <= len;
        (1..=4).map(Self).rfind(fits).filter(|_| len < FULL_RECORD_LEN)
    }

    pub fn code(self) -> u8 {
        self.0
    }

    pub fn len(self) -> usize {
        256 << self.0
    }
}
