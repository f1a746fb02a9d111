//! Storing the boot state so that a skipped instruction cannot lower the floor.
//!
//! A boot never moves the floor. So the guard reads the floor by itself, sits between the counter and
//! its driver, and refuses any new record with another, and any erase of the page that holds it. A skip
//! disturbs the counter or the guard, and not both. It guards from the start, since a wild jump could pass
//! over code that switches it on.

use core::ops::Range;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use pqmote_counter::{Counter, Peeked, record_in};

use super::arch::opaque;
use crate::Error;
use crate::error::counter_error;
use crate::record::{PAYLOAD_LEN, Record};

type Payload = [u8; PAYLOAD_LEN];

/// The length of the counter's buffers. A longer read stems from a skip, and would overwrite the stack.
const LONGEST_READ: u32 = 96;

pub(super) struct Guarded<F> {
    flash: F,
    /// The counter's value and payload, as they were last read.
    value: u64,
    pub(super) record: Payload,
    /// Their page, which must not be erased.
    page: Range<u32>,
    is_off: bool,
}

impl<F: NorFlash> Guarded<F> {
    #[inline(always)]
    pub(super) fn new(flash: F, is_hardened: bool) -> Self {
        Self { flash, value: 0, record: [0; _], page: 0..0, is_off: !is_hardened }
    }

    /// Reads the record, and returns whether it is torn and must be stored again.
    #[inline(never)]
    pub(super) fn read(&mut self, range: &Range<u32>) -> Result<bool, Error> {
        let Peeked { value, payload, is_torn, page } =
            Counter::peek(&mut *self, range.clone()).map_err(counter_error)?;
        (self.value, self.record, self.page) = (value, payload, page);
        Record::check_version(&self.record).map(|()| is_torn)
    }

    /// `is_hardened` is not read from `self`, so that it stays a constant.
    #[inline(always)]
    pub(super) fn store(
        &mut self,
        range: &Range<u32>,
        next: &Payload,
        is_hardened: bool,
    ) -> Result<(), Error> {
        if is_hardened {
            // `next` stems from the first reading, which a skip may have changed.
            self.read(range)?;
            if self.store_once(range, next).is_ok() {
                return Ok(());
            }
            // A skip in the driver can erase the wrong page, so the store is made again. The skip is
            // spent, and the counter may have moved to another page.
            self.page.end = 0;
        }
        self.store_once(range, next)
    }

    #[inline(never)]
    fn store_once(&mut self, range: &Range<u32>, next: &Payload) -> Result<(), Error> {
        Counter::step(self, range.clone(), next).map_err(counter_error)
    }
}

fn failed<E>(_: E) -> NorFlashErrorKind {
    NorFlashErrorKind::Other
}

impl<F> ErrorType for Guarded<F> {
    type Error = NorFlashErrorKind;
}

impl<F: ReadNorFlash> ReadNorFlash for Guarded<F> {
    const READ_SIZE: usize = F::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        if opaque(bytes.len() as u32) > LONGEST_READ {
            return Err(NorFlashErrorKind::Other);
        }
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
        if !self.is_off && from < self.page.end && (self.page.start <= from || self.page.start < to)
        {
            return Err(NorFlashErrorKind::Other);
        }
        self.flash.erase(from, to).map_err(failed)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        // The counter also repeats earlier records, which outrank nothing.
        if let Some((value, payload)) = record_in(bytes)
            && !self.is_off
            && value >= self.value
        {
            if !Record::have_same_floor(payload, &self.record) {
                return Err(NorFlashErrorKind::Other);
            }
            // Another page now gets the floor. With ECC, one step may go on to erase the first.
            self.page.end = 0;
        }
        self.flash.write(offset, bytes).map_err(failed)
    }
}

#[cfg(test)]
mod tests {
    use pqmote_core::bytes::Aligned;
    use pqmote_testkit::MockFlash;

    use super::*;
    use crate::Stage;

    const RANGE: Range<u32> = 0..8192;

    fn at_floor_five() -> (MockFlash, Guarded<MockFlash>) {
        let flash = MockFlash::new(2);
        Counter::provision(flash.clone(), RANGE, 0, Record::provisioned(1, 5).encode()).unwrap();
        (flash.clone(), Guarded::new(flash, true))
    }

    fn stored(flash: &MockFlash) -> Payload {
        Counter::peek(flash.clone(), RANGE).unwrap().payload
    }

    #[test]
    fn only_a_record_with_the_same_floor_is_stored() {
        let (flash, mut guard) = at_floor_five();
        let before = stored(&flash);
        for (generation, number) in [(1, 4), (1, 6), (0, 5), (2, 5)] {
            let moved = Record::provisioned(generation, number).encode();
            assert!(guard.store(&RANGE, &moved, true).is_err());
            assert_eq!(stored(&flash), before);
        }
        let next = Record { stage: Stage::Trial, ..Record::decode(&before) }.encode();
        assert_eq!((guard.store(&RANGE, &next, true), stored(&flash)), (Ok(()), next));
    }

    #[test]
    fn nothing_is_stored_before_the_floor_is_read() {
        let (flash, mut guard) = at_floor_five();
        let before = stored(&flash);
        assert!(guard.store_once(&RANGE, &Record::provisioned(0, 0).encode()).is_err());
        assert_eq!(stored(&flash), before);
    }

    #[test]
    fn a_read_is_no_longer_than_a_buffer_of_the_counter() {
        let ((_, mut guard), bytes) = (at_floor_five(), &mut Aligned([0; 97]).0);
        let mut read = |len| ReadNorFlash::read(&mut guard, 0, &mut bytes[..len]).is_ok();
        assert_eq!([read(96), read(97)], [true, false]);
    }

    #[test]
    fn the_page_of_the_floor_is_not_erased() {
        let (flash, mut guard) = at_floor_five();
        let before = stored(&flash);
        guard.read(&RANGE).unwrap();
        assert_eq!([guard.erase(0, 4096).is_ok(), guard.erase(4096, 8192).is_ok()], [false, true]);
        assert_eq!(stored(&flash), before);
    }

    #[test]
    fn nor_is_any_sector_of_it() {
        let (flash, range) = (MockFlash::<4, 1, 128>::new(9), 0..1152);
        let record = Record::provisioned(1, 5).encode();
        Counter::provision(flash.clone(), range.clone(), 0, record).unwrap();
        Counter::step(flash.clone(), range.clone(), &record).unwrap();
        let mut guard = Guarded::new(flash, true);
        guard.read(&range).unwrap();
        for (from, to) in [(0, 1152), (256, 512), (512, 640), (640, 896), (384, 0)] {
            assert!(guard.erase(from, to).is_err());
        }
        assert!(guard.erase(256, 384).and(guard.erase(768, 896)).is_ok());
    }
}
