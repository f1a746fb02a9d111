use core::fmt;

/// A context string of at most 255 bytes, which binds a signature to one purpose (FIPS 204,
/// section 5.2).
///
/// A scheme whose standard has none, such as LMS, refuses any but [`Context::EMPTY`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Context<'a>(&'a [u8]);

impl<'a> Context<'a> {
    /// No context.
    pub const EMPTY: Self = Self(&[]);

    /// Checks the length of `bytes`.
    pub const fn new(bytes: &'a [u8]) -> Result<Self, ContextTooLong> {
        if bytes.len() <= 255 { Ok(Self(bytes)) } else { Err(ContextTooLong) }
    }

    /// The string.
    pub const fn as_bytes(self) -> &'a [u8] {
        self.0
    }
}

/// A context string has more than 255 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ContextTooLong;

impl fmt::Display for ContextTooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a context string has at most 255 bytes")
    }
}

impl core::error::Error for ContextTooLong {}
