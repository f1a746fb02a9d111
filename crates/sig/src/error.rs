use core::fmt;

use pqmote_core::hash::HashError;

/// Why bytes are not a key or a signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FormatError {
    /// The bytes end too early.
    Truncated,
    /// Bytes follow the end.
    TrailingBytes,
    /// A type code is not that of any known parameter set.
    UnknownType,
    /// A type code belongs to another hash function than the one in use.
    OtherHash,
    /// A type code in the signature is not the key's.
    TypeDiffersFromKey,
    /// An HSS level count is not from 1 to 8.
    LevelCountOutOfRange,
    /// The signature has another number of HSS levels than the key.
    LevelCountDiffersFromKey,
    /// A leaf index is at or past the number of leaves in its tree.
    LeafOutOfRange,
    /// A braid word holds a letter that its group does not have.
    InvalidLetter,
    /// A braid word has more or fewer bytes than its letter count calls for.
    WrongLetterCount,
    /// A braid word has more letters than the limit.
    TooManyLetters,
    /// A padding bit is set.
    NonZeroPadding,
    /// A WalnutDSA T-value is zero.
    ZeroTValue,
    /// A permutation repeats a label.
    NotAPermutation,
    /// The last element of a WalnutDSA matrix is not 1.
    WrongLastRow,
    /// A matrix has no inverse.
    SingularMatrix,
    /// The key belongs to another parameter set than the one in use.
    OtherParameterSet,
    /// A coefficient or a scalar is outside its range.
    ValueOutOfRange,
    /// A value is not written in the one way that its standard allows.
    NotCanonical,
    /// The values are well encoded, but key generation cannot have made them.
    InvalidKey,
    /// An ML-DSA hint is not in its one valid encoding.
    MalformedHint,
    /// The bytes do not start as a prepared key does.
    NotPrepared,
    /// A prepared key is in a version of the format that this release does not read.
    UnsupportedVersion,
    /// An RSA modulus does not have 2,048 to 4,096 bits, or its exponent has more than 32.
    UnsupportedKeySize,
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Truncated => "it is cut short",
            Self::TrailingBytes => "it has trailing bytes",
            Self::UnknownType => "it has an unknown type code",
            Self::OtherHash => "it has a type code of another hash function",
            Self::TypeDiffersFromKey => "its type code differs from the key's",
            Self::LevelCountOutOfRange => "its level count is not from 1 to 8",
            Self::LevelCountDiffersFromKey => "its level count differs from the key's",
            Self::LeafOutOfRange => "its leaf index is past the end of the tree",
            Self::InvalidLetter => "it has a letter that is not a generator of the braid group",
            Self::WrongLetterCount => "its letter count does not match its length",
            Self::TooManyLetters => "it has more letters than the limit",
            Self::NonZeroPadding => "its padding is not zero",
            Self::ZeroTValue => "one of its T-values is zero",
            Self::NotAPermutation => "its permutation repeats a label",
            Self::WrongLastRow => "its matrix does not end in 1",
            Self::SingularMatrix => "its matrix is singular",
            Self::OtherParameterSet => "it belongs to another parameter set",
            Self::ValueOutOfRange => "it has a value out of range",
            Self::NotCanonical => "it has a value that is not in canonical form",
            Self::InvalidKey => "its values do not make a valid key",
            Self::MalformedHint => "its hint is not validly encoded",
            Self::NotPrepared => "it is not a prepared key",
            Self::UnsupportedVersion => "it has an unknown format version",
            Self::UnsupportedKeySize => "its RSA modulus or exponent has an unsupported size",
        })
    }
}

impl core::error::Error for FormatError {}

/// Why a signature was not accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum VerifyError {
    /// The bytes are not a signature for this kind of key. `?` also puts a key's error here.
    Malformed(FormatError),
    /// The signature is well formed, but not this key's signature of this message.
    Mismatch,
    /// The scheme has no context string, and one was given. The signature was not judged.
    ContextUnsupported,
    /// The hash unit failed. The signature was not judged.
    HashFailed,
    /// `finish` had been called before.
    AlreadyFinished,
}

impl From<FormatError> for VerifyError {
    fn from(cause: FormatError) -> Self {
        Self::Malformed(cause)
    }
}

impl From<HashError> for VerifyError {
    fn from(_: HashError) -> Self {
        Self::HashFailed
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(cause) => write!(f, "malformed: {cause}"),
            Self::Mismatch => f.write_str("the signature does not match the message and the key"),
            Self::ContextUnsupported => f.write_str("this scheme takes no context string"),
            Self::HashFailed => HashError.fmt(f),
            Self::AlreadyFinished => f.write_str("this verification has already ended"),
        }
    }
}

impl core::error::Error for VerifyError {}
