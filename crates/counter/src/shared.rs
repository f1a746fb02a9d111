//! One flash driver for several users on one thread.

use core::cell::RefCell;
use core::fmt;

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};

/// Lets several counters, and anything else, use one driver: `&SharedFlash` is a `NorFlash`.
/// Their ranges must not overlap.
#[derive(Debug)]
pub struct SharedFlash<F> {
    capacity: usize,
    flash: RefCell<F>,
}

impl<F: ReadNorFlash> SharedFlash<F> {
    /// Takes the driver.
    pub fn new(flash: F) -> Self {
        Self { capacity: flash.capacity(), flash: RefCell::new(flash) }
    }

    /// Gives the driver back.
    pub fn into_flash(self) -> F {
        self.flash.into_inner()
    }

    fn with(
        &self,
        operation: impl FnOnce(&mut F) -> Result<(), F::Error>,
    ) -> Result<(), SharedError<F::Error>> {
        let mut flash = self.flash.try_borrow_mut().map_err(|_| SharedError::Busy)?;
        operation(&mut flash).map_err(SharedError::Flash)
    }
}

impl<F: ErrorType> ErrorType for &SharedFlash<F> {
    type Error = SharedError<F::Error>;
}

impl<F: ReadNorFlash> ReadNorFlash for &SharedFlash<F> {
    const READ_SIZE: usize = F::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.with(|flash| flash.read(offset, bytes))
    }

    fn capacity(&self) -> usize {
        self.capacity
    }
}

impl<F: NorFlash> NorFlash for &SharedFlash<F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.with(|flash| flash.erase(from, to))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.with(|flash| flash.write(offset, bytes))
    }
}

/// Why an operation on a [`SharedFlash`] failed. `E` is the driver's error.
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
