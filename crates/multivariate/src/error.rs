use core::fmt;

use pqmote_sig::{FormatError, VerifyError};

/// Why a key was not made, or its public key not derived.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeyError {
    /// The buffer for the key is too short.
    BufferTooSmall {
        /// The length that will do.
        needed: usize,
    },
    /// The random number generator failed.
    RngFailed,
    /// The private key has no public key.
    Malformed(FormatError),
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { needed } => write!(f, "the key needs {needed} bytes"),
            Self::RngFailed => f.write_str("the random number generator failed"),
            Self::Malformed(cause) => write!(f, "the private key is malformed: {cause}"),
        }
    }
}

impl core::error::Error for KeyError {}

/// Why nothing was signed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SignError {
    /// The buffer for the signature is too short.
    BufferTooSmall {
        /// The length that will do.
        needed: usize,
    },
    /// The scheme has no context string, and one was given.
    ContextUnsupported,
    /// Every try met a singular system, and would again: change the message. Over GF(31) that is
    /// the lot of about one message in a million. Otherwise, the key is damaged.
    Unsolvable,
}

impl fmt::Display for SignError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { needed } => write!(f, "the signature needs {needed} bytes"),
            Self::ContextUnsupported => VerifyError::ContextUnsupported.fmt(f),
            Self::Unsolvable => f.write_str("this key finds no signature for this message"),
        }
    }
}

impl core::error::Error for SignError {}
