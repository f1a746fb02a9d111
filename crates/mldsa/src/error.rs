use core::fmt;

use pqmote_sig::FormatError;

/// Why a key was not made, or not accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeyError {
    /// The bytes are not a key of this parameter set.
    Malformed(FormatError),
    /// A coefficient of s1 or s2 is beyond ±η.
    SecretOutOfRange,
    /// The expanded key's t0 does not come from its secret vectors.
    WrongT0,
    /// The expanded key's `tr` is not the hash of its public key.
    WrongKeyHash,
    /// The expanded key does not come from the seed.
    WrongSeed,
    /// The prepared key does not match its checksum.
    WrongChecksum,
    /// The output buffer is too short.
    BufferTooSmall {
        /// The bytes that it must have.
        needed: usize,
    },
}

impl From<FormatError> for KeyError {
    fn from(cause: FormatError) -> Self {
        Self::Malformed(cause)
    }
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed(cause) => return write!(f, "malformed key: {cause}"),
            Self::BufferTooSmall { needed } => return write!(f, "the key needs {needed} bytes"),
            Self::SecretOutOfRange => "the private key has a coefficient out of range",
            Self::WrongT0 => "the private key's t0 does not match its secret vectors",
            Self::WrongKeyHash => "the private key's tr is not the hash of its public key",
            Self::WrongSeed => "the expanded private key does not come from the seed",
            Self::WrongChecksum => "the prepared key does not match its checksum",
        })
    }
}

impl core::error::Error for KeyError {}

/// Why nothing was signed. The output buffer is as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SignError {
    /// The output buffer is too short.
    BufferTooSmall {
        /// The bytes in a signature.
        needed: usize,
    },
    /// The random number generator failed.
    RngFailed,
    /// Every attempt was rejected. With a consistent key, the chance of that is below 2^-256.
    TooManyRejections,
}

impl fmt::Display for SignError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { needed } => write!(f, "the signature needs {needed} bytes"),
            Self::RngFailed => f.write_str("the random number generator failed"),
            Self::TooManyRejections => {
                f.write_str("every signing attempt was rejected, so the private key is damaged")
            }
        }
    }
}

impl core::error::Error for SignError {}
