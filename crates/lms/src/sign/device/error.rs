use core::fmt;

use pqmote_core::hash::HashError;

/// Why a device's index or trees could not be used. `E` is the error of the index's driver, and `T`
/// that of the trees'.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum DeviceError<E, T = E> {
    /// The counter that holds the index failed, or is not provisioned.
    Counter(pqmote_counter::Error<E>),
    /// The driver failed on the trees.
    Flash(T),
    /// The index was provisioned for another seed, identifier or parameter set.
    WrongKey,
    /// The indices are used, empty, or beyond those of the key or of this device.
    BadIndices,
    /// A batch must have at least one index.
    EmptyBatch,
    /// The trees' range is not whole pages inside the flash, overlaps the index, or is shorter
    /// than [`Params::device_flash_len`](crate::Params::device_flash_len).
    BadRange,
    /// The buffer is shorter than [`Params::device_ram_len`](crate::Params::device_ram_len).
    BufferTooSmall {
        /// The length that it must have.
        needed: usize,
    },
    /// The flash holds this key's top tree for another uncached height. Use that one, or erase
    /// the trees' range.
    OtherUncachedHeight,
    /// The hash unit failed.
    HashFailed,
}

impl<E, T> From<pqmote_counter::Error<E>> for DeviceError<E, T> {
    fn from(error: pqmote_counter::Error<E>) -> Self {
        Self::Counter(error)
    }
}

impl<E, T> From<HashError> for DeviceError<E, T> {
    fn from(_: HashError) -> Self {
        Self::HashFailed
    }
}

impl<E: fmt::Debug, T: fmt::Debug> fmt::Display for DeviceError<E, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Counter(error) => error.fmt(f),
            Self::Flash(error) => write!(f, "the flash failed: {error:?}"),
            Self::WrongKey => f.write_str("the index in flash belongs to another key"),
            Self::BadIndices => f.write_str("those indices are not this device's to use"),
            Self::EmptyBatch => f.write_str("a batch must have at least one index"),
            Self::BadRange => f.write_str("the trees need enough whole pages of their own"),
            Self::BufferTooSmall { needed } => write!(f, "the signer needs {needed} bytes of RAM"),
            Self::OtherUncachedHeight => {
                f.write_str("the tree in flash was made for another uncached height")
            }
            Self::HashFailed => HashError.fmt(f),
        }
    }
}

impl<E: fmt::Debug, T: fmt::Debug> core::error::Error for DeviceError<E, T> {}

/// Why a key record was refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RecordError {
    /// The bytes are no key record. Blank flash gives this.
    NotARecord,
    /// It is in a format that this version does not know.
    UnsupportedVersion,
    /// The key uses another hash function.
    OtherHash,
    /// It fails its checksum, or its content is impossible.
    Damaged,
    /// The hash unit failed.
    HashFailed,
}

impl From<HashError> for RecordError {
    fn from(_: HashError) -> Self {
        Self::HashFailed
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotARecord => "this is no LMS key record",
            Self::UnsupportedVersion => "the key record has an unknown format version",
            Self::OtherHash => "the key uses another hash function",
            Self::Damaged => "the key record is damaged",
            Self::HashFailed => return HashError.fmt(f),
        })
    }
}

impl core::error::Error for RecordError {}
