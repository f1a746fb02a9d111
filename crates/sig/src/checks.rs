//! Steps that many schemes take alike.

use core::cmp::Ordering;

use crate::{Context, FormatError};

impl FormatError {
    /// For a scheme's parser: `bytes` must have exactly `len` bytes.
    #[inline]
    pub fn expect_len(bytes: &[u8], len: usize) -> Result<(), Self> {
        match bytes.len().cmp(&len) {
            Ordering::Less => Err(Self::Truncated),
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(Self::TrailingBytes),
        }
    }
}

impl Context<'_> {
    /// For a scheme with no context strings: fails with `refusal` unless this is empty.
    #[inline]
    pub fn require_empty<E>(self, refusal: E) -> Result<(), E> {
        if self.as_bytes().is_empty() { Ok(()) } else { Err(refusal) }
    }
}
