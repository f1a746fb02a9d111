use core::fmt;

use pqmote_sig::FormatError;

/// Why bytes are not a private key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeyError {
    /// They have another length.
    Malformed(FormatError),
    /// The seeds do not lead to the public key that follows them.
    Inconsistent,
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(cause) => cause.fmt(f),
            Self::Inconsistent => {
                f.write_str("the key is damaged: its seeds do not lead to its public key")
            }
        }
    }
}

impl core::error::Error for KeyError {}

/// Why nothing was signed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SignError {
    /// Call again with a longer buffer.
    BufferTooSmall {
        /// The bytes in a signature.
        needed: usize,
    },
    /// The random number generator failed.
    Rng,
    /// The message could not be read.
    Unreadable,
    /// The message's second reading differed from its first.
    MessageChanged,
    /// As [`KeyError::Inconsistent`].
    InconsistentKey,
    /// The [`Join`](crate::Join) left a task undone.
    TaskNotRun,
}

impl fmt::Display for SignError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { needed } => write!(f, "a signature needs {needed} bytes"),
            Self::Rng => f.write_str("the random number generator failed"),
            Self::Unreadable => f.write_str("the message could not be read"),
            Self::MessageChanged => f.write_str("the message changed while it was being signed"),
            Self::InconsistentKey => KeyError::Inconsistent.fmt(f),
            Self::TaskNotRun => f.write_str("a parallel task was not run"),
        }
    }
}

impl core::error::Error for SignError {}
