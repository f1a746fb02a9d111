//! Storing the boot state so that a skipped instruction cannot lower the floor.
//!
//! A boot never moves the floor. So the guard reads the floor by itself, sits between the counter and
//! its driver, and refuses any new record with another, and any erase of the page that holds it. A skip
//! disturbs the counter or the guard, and not both. One in the driver can erase the wrong page, so a store that fails is made again.

use core::ops::Range;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use pqmote_counter::{Counter, record_in};

use crate::Error;
use crate::error::counter_error;
use crate::record::{PAYLOAD_LEN, Record};

type Payload = [u8; PAYLOAD_LEN];

pub(super) struct Guarded<F> {
    flash: F,
    /// The counter's value and payload, as they were last read.
    value: u64,
    pub(super) record: Payload,
    /// The start of their page, which must not be erased.
    page: u32,
    is_on: bool,
}

impl<F: NorFlash> Guarded<F> {
    #[inline(always)]
    pub(super) fn new(flash: F) -> Self {
        Self { flash, value: 0, record: [0; _], page: 0, is_on: false }
    }

    /// Reads the record, and returns whether it is torn and must be stored again.
    #[inline(never)]
    pub(super) fn read(&mut self, range: &Range<u32>) -> Result<bool, Error> {
        let is_torn;
        (self.value, self.record, is_torn, self.page) =
            Counter::peek(&mut *self, range.clone()).map_err(counter_error)?;
        Record::check_version(&self.record).map(|()| is_torn)
    }

    #[inline(always)]
    pub(super) fn store(
        &mut self,
        range: &Range<u32>,
        next: &Payload,
        is_hardened: bool,
    ) -> Result<(), Error> {
        if is_hardened {
            self.is_on = true;
            self.read(range)?;
            if self.store_once(range, next).is_ok() {
                return Ok(());
            }
            // The skip is spent, and that attempt may have moved the counter to another page.
            self.page = u32::MAX;
        }
        self.store_once(range, next)
    }

    #[inline(never)]
    fn store_once(&mut self, range: &Range<u32>, next: &Payload) -> Result<(), Error> {
        Counter::step(self, range.clone(), next).map_err(counter_error)
    }
}

pub(super) fn failed<E>(_: E) -> NorFlashErrorKind {
    NorFlashErrorKind::Other
}

impl<F> ErrorType for Guarded<F> {
    type Error = NorFlashErrorKind;
}

impl<F: ReadNorFlash> ReadNorFlash for Guarded<F> {
    const READ_SIZE: usize = F::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.flash.read(offset, bytes).map_err(failed)
    }

    fn capacity(&self) -> usize {
        self.flash.capacity()
    }
}

impl<F: NorFlash> NorFlash for Guarded<F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        if self.is_on && from == self.page {
            return Err(NorFlashErrorKind::Other);
        }
        self.flash.erase(from, to).map_err(failed)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        // The counter also repeats earlier records, which outrank nothing.
        if let Some((value, payload)) = record_in(bytes)
            && self.is_on
            && value >= self.value
        {
            if !Record::have_same_floor(payload, &self.record) {
                return Err(NorFlashErrorKind::Other);
            }
            // Another page now gets the floor. With ECC, one step may go on to erase the first.
            self.page = u32::MAX;
        }
        self.flash.write(offset, bytes).map_err(failed)
    }
}
