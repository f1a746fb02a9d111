//! Appending records, and moving to the next page.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use crate::Error;
use crate::record::Record;
use crate::region::Region;
use crate::survey::Survey;

/// A `u64` that only rises, stored with `PAYLOAD` bytes (at most 48) that change with it.
///
/// It needs a range of two or more erase pages to itself, and uses them in turn. The range can
/// never change, and only one `Counter` may be open on it. The flash's write
/// size and read size can be 1 to 32. Pass `&mut flash` to keep the driver, or a
/// [`&SharedFlash`](crate::SharedFlash) to use it for several things at once.
///
/// A torn write may read as blank, so no slot that an earlier run could have touched is written:
/// **the first advance after each [`open`](Self::open) erases a page.** Keep the counter open.
#[derive(Debug)]
pub struct Counter<F, const PAYLOAD: usize = 0> {
    region: Region<F, PAYLOAD>,
    current: Record<PAYLOAD>,
    /// The next slot of a page that this value erased, and how many are left from there.
    next_slot: u32,
    free_slots: u32,
}

impl<F: NorFlash, const PAYLOAD: usize> Counter<F, PAYLOAD> {
    /// How many advances follow each erase, unless the counter is opened again first.
    pub const ADVANCES_PER_ERASE: u32 = Region::<F, PAYLOAD>::SLOTS - 1;

    /// Starts a counter at `value` in `range`, which may hold anything but a counter.
    ///
    /// After a power cut, call it again: it finishes, or reports [`Error::AlreadyProvisioned`].
    /// To give up a counter, readable or not, erase its range with the driver.
    pub fn provision(
        flash: F,
        range: Range<u32>,
        value: u64,
        payload: [u8; PAYLOAD],
    ) -> Result<Self, Error<F::Error>> {
        let mut region = Region::new(flash, range)?;
        match Survey::of(&mut region) {
            Err(Error::NotProvisioned) => {}
            Err(error) => return Err(error),
            Ok(_) => return Err(Error::AlreadyProvisioned),
        }
        let (page, current) = (region.first_page(), Record { value, payload });
        let mut counter = Self { region, current, next_slot: 0, free_slots: 0 };
        counter.start_page(page, &current)?;
        Ok(counter)
    }

    /// Reads the counter in `range`.
    ///
    /// It writes only if the newest record is torn or damaged, to store it whole in the next page.
    pub fn open(flash: F, range: Range<u32>) -> Result<Self, Error<F::Error>> {
        let mut region = Region::new(flash, range)?;
        let survey = Survey::of(&mut region)?;
        let mut counter = Self { region, current: survey.newest, next_slot: 0, free_slots: 0 };
        if !survey.is_whole() {
            counter.move_on(&survey, &survey.newest)?;
        }
        Ok(counter)
    }

    /// The value.
    pub fn value(&self) -> u64 {
        self.current.value
    }

    /// The bytes that were stored with the value.
    pub fn payload(&self) -> &[u8; PAYLOAD] {
        &self.current.payload
    }

    /// Raises the counter to `value`, and returns once that would survive a power cut.
    ///
    /// After a failure of the flash it holds the old value or the new one, and the call can be
    /// repeated. If it holds the new one, a call with a lower value gives [`Error::NotForward`] and
    /// brings [`value`](Self::value) up to date.
    pub fn advance(&mut self, value: u64, payload: [u8; PAYLOAD]) -> Result<(), Error<F::Error>> {
        if value <= self.current.value {
            return Err(Error::NotForward);
        }
        let record = Record { value, payload };
        if self.free_slots > 0 {
            match self.append(&record) {
                // A bad bit in one slot need not stop the counter.
                Err(Error::NotStored) => {}
                result => return result,
            }
        }

        let survey = Survey::of(&mut self.region)?;
        if survey.newest.value < self.current.value {
            return Err(Error::Corrupt);
        }
        let forward = value > survey.newest.value || record == survey.newest;
        self.move_on(&survey, if forward { &record } else { &survey.newest })?;
        if forward { Ok(()) } else { Err(Error::NotForward) }
    }

    /// The pages that it uses.
    pub fn range(&self) -> Range<u32> {
        self.region.range()
    }

    /// The driver, for data outside the counter's [`range`](Self::range).
    pub fn flash_mut(&mut self) -> &mut F {
        &mut self.region.flash
    }

    /// Gives the flash back.
    pub fn into_flash(self) -> F {
        self.region.flash
    }

    /// Stores `record` in the page after the surveyed one, behind a record that was sealed before.
    /// If `record` is torn, its page then still has a value to fall back on.
    fn move_on(
        &mut self,
        from: &Survey<PAYLOAD>,
        record: &Record<PAYLOAD>,
    ) -> Result<(), Error<F::Error>> {
        self.start_page(self.region.next_page(from.page), &from.settled)?;
        if record.value > from.settled.value {
            return self.append(record);
        }
        self.current = *record;
        Ok(())
    }

    /// Erases even a page that reads as blank, since a torn erase or write may.
    fn start_page(&mut self, page: u32, first: &Record<PAYLOAD>) -> Result<(), Error<F::Error>> {
        self.region.erase(page)?;
        self.region.write_slot(page, first)?;
        self.next_slot = page + Region::<F, PAYLOAD>::SLOT_LEN;
        self.free_slots = Self::ADVANCES_PER_ERASE;
        Ok(())
    }

    fn append(&mut self, record: &Record<PAYLOAD>) -> Result<(), Error<F::Error>> {
        // A failed write closes the page, so that only its last record can be torn.
        let free_slots = core::mem::take(&mut self.free_slots);
        self.region.write_slot(self.next_slot, record)?;
        self.next_slot += Region::<F, PAYLOAD>::SLOT_LEN;
        (self.current, self.free_slots) = (*record, free_slots - 1);
        Ok(())
    }
}
