//! One flash driver for several users on one thread.

use core::cell::RefCell;

use embedded_storage::nor_flash::ErrorType;

use super::{NorFlash, ReadNorFlash, lock, twin};
use crate::SharedError;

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
}

impl<F: ErrorType> ErrorType for &SharedFlash<F> {
    type Error = SharedError<F::Error>;
}

#[twin(AFIT)]
#[allow(clippy::await_holding_refcell_ref, reason = "the borrow is the lock")]
impl<F: ReadNorFlash> ReadNorFlash for &SharedFlash<F> {
    const READ_SIZE: usize = F::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        lock(&self.flash).await?.read(offset, bytes).await.map_err(SharedError::Flash)
    }

    fn capacity(&self) -> usize {
        self.capacity
    }
}

#[twin(AFIT)]
#[allow(clippy::await_holding_refcell_ref, reason = "the borrow is the lock")]
impl<F: NorFlash> NorFlash for &SharedFlash<F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        lock(&self.flash).await?.erase(from, to).await.map_err(SharedError::Flash)
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        lock(&self.flash).await?.write(offset, bytes).await.map_err(SharedError::Flash)
    }
}
