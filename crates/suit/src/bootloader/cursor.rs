//! Matching CBOR against the one encoding that is expected. A mismatch is remembered, so that only the
//! end needs a branch.

use crate::Error;
use crate::cbor::{BYTES, NEGATIVE};

pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [u8],
    has_failed: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, has_failed: false }
    }

    pub(super) fn require(&mut self, holds: bool) {
        self.has_failed |= !holds;
    }

    #[inline(never)]
    pub(super) fn take(&mut self, len: usize) -> &'a [u8] {
        self.require(len <= self.rest.len());
        self.rest.split_off(..len).unwrap_or_default()
    }

    #[inline(never)]
    pub(super) fn expect(&mut self, bytes: &[u8]) {
        let found = self.take(bytes.len());
        self.require(found == bytes);
    }

    /// The argument of a head of this type, which must be in its shortest form.
    #[inline(never)]
    pub(super) fn head(&mut self, major: u8) -> u64 {
        let info = self.take(1).first().map_or(0, |first| first ^ (major << 5));
        let Some(size @ 0..4) = info.checked_sub(24) else {
            self.require(info < 24);
            return info.into();
        };
        let value =
            self.take(1 << size).iter().fold(0, |value, byte| value << 8 | u64::from(*byte));
        // It fills more than half of its bytes.
        self.require(value >= 24 && value.leading_zeros() < 64 - (4 << size));
        value
    }

    /// A length or a count. It saturates.
    #[inline(never)]
    pub(super) fn count(&mut self, major: u8) -> usize {
        self.head(major).try_into().unwrap_or(usize::MAX)
    }

    /// A negative integer. It saturates.
    pub(super) fn negative(&mut self) -> i32 {
        !self.count(NEGATIVE).try_into().unwrap_or(i32::MAX)
    }

    #[inline(never)]
    pub(super) fn string(&mut self) -> &'a [u8] {
        let len = self.count(BYTES);
        self.take(len)
    }

    /// Enters a byte string. Returns how many bytes follow it, for [`leave`](Self::leave).
    #[inline(never)]
    pub(super) fn enter(&mut self) -> usize {
        let len = self.count(BYTES);
        self.require(len <= self.rest.len());
        self.rest.len().wrapping_sub(len)
    }

    #[inline(never)]
    pub(super) fn leave(&mut self, following: usize) {
        self.require(self.rest.len() == following);
    }

    /// What has been read since [`rest`](Self::rest) was `start`.
    pub(super) fn since(&self, start: &'a [u8]) -> &'a [u8] {
        start.get(..start.len().wrapping_sub(self.rest.len())).unwrap_or_default()
    }

    /// Fails unless everything has matched, and nothing is left.
    pub(super) fn finish(&self) -> Result<(), Error> {
        if self.has_failed || !self.rest.is_empty() { Err(Error::NotForBootloader) } else { Ok(()) }
    }
}
