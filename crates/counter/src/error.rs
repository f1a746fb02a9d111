use core::fmt;

use embedded_storage::nor_flash::{NorFlashError, NorFlashErrorKind};

/// Why a counter could not be read or moved. `E` is the flash driver's error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error<E> {
    /// The range is not whole erase pages inside the flash, or is too short: it takes two pages
    /// that hold two records each.
    BadRange,
    /// The range holds no counter: it is blank, or its provisioning was cut short.
    NotProvisioned,
    /// The range holds a counter already, and was left as it is.
    AlreadyProvisioned,
    /// The newest record cannot be read, and an older value would be unsafe. The flash is damaged,
    /// or was written with another range, payload size or write size. Power cuts do not cause
    /// this. [`provision`](crate::Counter::provision) also gives it for data that resembles a counter.
    Corrupt,
    /// The records are in a format that this version does not know.
    UnsupportedVersion,
    /// The new value is not above the current one.
    NotForward,
    /// Another `Counter` on the same range has moved it. This one stays unusable: drop both, and
    /// open the range once.
    Superseded,
    /// The flash reported a write as done and reads back something else: it is worn or locked.
    NotStored,
    /// The driver failed.
    Flash(E),
}

impl<E: fmt::Debug> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BadRange => "a counter needs two or more whole pages inside the flash",
            Self::NotProvisioned => "the counter has not been provisioned",
            Self::AlreadyProvisioned => "the flash holds a counter already",
            Self::Corrupt => "the counter's newest record is damaged, or has another layout",
            Self::UnsupportedVersion => "the counter has an unknown format version",
            Self::NotForward => "the new value is not above the counter's",
            Self::Superseded => "the counter was opened twice, and the other opener has moved it",
            Self::NotStored => "the flash did not keep what was written",
            Self::Flash(error) => return write!(f, "the flash failed: {error:?}"),
        })
    }
}

impl<E: fmt::Debug> core::error::Error for Error<E> {}

/// Why an operation on a [`SharedFlash`](crate::SharedFlash) failed. `E` is the driver's error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SharedError<E> {
    /// It was called from inside the driver.
    Busy,
    /// The driver failed.
    Flash(E),
}

impl<E: NorFlashError> NorFlashError for SharedError<E> {
    fn kind(&self) -> NorFlashErrorKind {
        match self {
            Self::Busy => NorFlashErrorKind::Other,
            Self::Flash(error) => error.kind(),
        }
    }
}

impl<E: fmt::Debug> fmt::Display for SharedError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Busy => f.write_str("the flash is in use"),
            Self::Flash(error) => write!(f, "the flash failed: {error:?}"),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for SharedError<E> {}
