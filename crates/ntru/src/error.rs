use core::fmt;

/// Why a key was not read, made or written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeyError {
    /// The key is too short or too long.
    WrongLength {
        /// The only length that the parameter set has.
        expected: usize,
        /// The length that was given.
        actual: usize,
    },
    /// The first bytes are not those of this kind of key and this parameter set.
    WrongHeader,
    /// A padding bit is set.
    NonZeroPadding,
    /// The coefficients of `h` do not add up to 3, as those of every generated key do.
    WrongSum,
    /// An index of `F` is not below N, or occurs twice.
    InvalidIndex,
    /// The buffer for the key is too short.
    BufferTooSmall {
        /// The length that will do.
        needed: usize,
    },
    /// The random number generator failed, or keeps giving bytes that cannot be used.
    RngFailed,
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongLength { expected, actual } => {
                write!(f, "the key has {actual} bytes instead of {expected}")
            }
            Self::WrongHeader => f.write_str("the key is of another kind or parameter set"),
            Self::NonZeroPadding => f.write_str("the key's padding is not zero"),
            Self::WrongSum => f.write_str("the key's coefficients do not add up to 3"),
            Self::InvalidIndex => f.write_str("the key has an index out of range or repeated"),
            Self::BufferTooSmall { needed } => write!(f, "the key needs {needed} bytes"),
            Self::RngFailed => pqmote_kex::Error::RngFailed.fmt(f),
        }
    }
}

impl core::error::Error for KeyError {}

impl From<KeyError> for pqmote_kex::Error {
    fn from(error: KeyError) -> Self {
        match error {
            KeyError::WrongLength { expected, actual } => Self::WrongLength { expected, actual },
            KeyError::BufferTooSmall { needed } => Self::BufferTooSmall { needed },
            KeyError::RngFailed => Self::RngFailed,
            KeyError::WrongHeader
            | KeyError::NonZeroPadding
            | KeyError::WrongSum
            | KeyError::InvalidIndex => Self::Malformed,
        }
    }
}

/// Why nothing was encrypted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum EncryptError {
    /// The message does not fit one ciphertext.
    MessageTooLong {
        /// The longest message that does.
        max: usize,
    },
    /// The buffer for the ciphertext is too short.
    BufferTooSmall {
        /// The length that will do.
        needed: usize,
    },
    /// The random number generator failed, or keeps giving bytes that cannot be used.
    RngFailed,
}

impl fmt::Display for EncryptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MessageTooLong { max } => write!(f, "a message has at most {max} bytes"),
            Self::BufferTooSmall { needed } => write!(f, "the ciphertext needs {needed} bytes"),
            Self::RngFailed => pqmote_kex::Error::RngFailed.fmt(f),
        }
    }
}

impl core::error::Error for EncryptError {}

/// The ciphertext does not decrypt. There is one error for every cause, since telling them apart
/// would help to recover the key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct DecryptError;

impl fmt::Display for DecryptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the ciphertext does not decrypt")
    }
}

impl core::error::Error for DecryptError {}
