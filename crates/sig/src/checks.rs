//! Steps that many schemes take alike.

use crate::{Context, FormatError};

impl FormatError {
    /// For a scheme's parser: an input must have exactly the expected number of bytes.
    #[inline]
    pub fn expect_len(actual: usize, expected: usize) -> Result<(), Self> {
        if actual == expected {
            return Ok(());
        }
        Err(if actual < expected { Self::Truncated } else { Self::TrailingBytes })
    }
}

impl Context<'_> {
    /// For a scheme with no context strings: fails with `refusal` unless this is empty.
    #[inline]
    pub fn require_empty<E>(self, refusal: E) -> Result<(), E> {
        if self.as_bytes().is_empty() { Ok(()) } else { Err(refusal) }
    }
}
