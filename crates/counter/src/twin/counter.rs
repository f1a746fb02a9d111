//! Appending records, and moving to the next page.

use core::ops::{Range, RangeInclusive};

use super::region::{Region, Slot};
use super::survey::Survey;
use super::{NorFlash, twin};
use crate::Error;
use crate::record::{Peeked, Record};

/// A `u64` that only rises, stored with `PAYLOAD` bytes (at most 48) that change with it.
///
/// It needs a range of two or more erase pages to itself, and uses them in turn. The range can
/// never change. The flash's write size and read size can be 1 to 32. Pass `&mut flash` to keep the
/// driver, or a [`&SharedFlash`](super::SharedFlash) to use it for several things at once.
///
/// Open one `Counter` on a range. If there are more, and their calls do not overlap in time, no
/// two advance to the same value: one that falls behind gives [`Error::Superseded`].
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
    /// Spans the values that failed writes may have left since the last one that succeeded.
    in_doubt: Option<RangeInclusive<u64>>,
    superseded: bool,
}

#[twin]
impl<F: NorFlash, const PAYLOAD: usize> Counter<F, PAYLOAD> {
    /// How many advances follow each erase, unless the counter is opened again first.
    pub const ADVANCES_PER_ERASE: u32 = Region::<F, PAYLOAD>::USABLE_SLOTS - 1;

    fn new(region: Region<F, PAYLOAD>, current: Record<PAYLOAD>) -> Self {
        Self { region, current, next_slot: 0, free_slots: 0, in_doubt: None, superseded: false }
    }

    /// Starts a counter at `value` in `range`, which need not be blank.
    ///
    /// Old data with the bytes `SEAL` at the start of a word looks like a damaged counter, and gives
    /// [`Error::Corrupt`]. If the range is known never to have held a counter, erase it first.
    ///
    /// After a power cut, call it again: it finishes, or reports [`Error::AlreadyProvisioned`].
    /// To give up a counter, readable or not, erase its range with the driver. That is also the
    /// remedy on flash with ECC, where a cut in here can leave a page that gives [`Error::Flash`].
    pub async fn provision(
        flash: F,
        range: Range<u32>,
        value: u64,
        payload: [u8; PAYLOAD],
    ) -> Result<Self, Error<F::Error>> {
        let mut region = Region::new(flash, range)?;
        let mut survey = Survey::NOTHING;
        match survey.find(&mut region).await {
            Err(Error::NotProvisioned) => {}
            Err(error) => return Err(error),
            Ok(()) => return Err(Error::AlreadyProvisioned),
        }
        let (page, current) = (region.first_page(), Record { value, payload });
        let mut counter = Self::new(region, current);
        counter.start_page(page, &current).await?;
        Ok(counter)
    }

    /// Reads the counter in `range`.
    ///
    /// It writes only if the newest record is torn or damaged, to store it whole in the next page.
    pub async fn open(flash: F, range: Range<u32>) -> Result<Self, Error<F::Error>> {
        let (mut region, mut survey) = (Region::new(flash, range)?, Survey::NOTHING);
        survey.find(&mut region).await?;
        let mut counter = Self::new(region, survey.newest);
        if !survey.is_whole() {
            counter.repeat(&survey).await?;
        }
        Ok(counter)
    }

    /// What [`open`](Self::open) would find. It writes nothing.
    #[doc(hidden)]
    pub async fn peek(flash: F, range: Range<u32>) -> Result<Peeked<PAYLOAD>, Error<F::Error>> {
        let mut survey = Survey::NOTHING;
        survey.find(&mut Region::<F, PAYLOAD>::new(flash, range)?).await?;
        let Record { value, payload } = survey.newest;
        let page = survey.page..survey.page + Region::<F, PAYLOAD>::PAGE_LEN;
        Ok(Peeked { value, payload, is_torn: !survey.is_whole(), page })
    }

    /// Opens the counter and raises it by one, in less code than those two calls.
    #[doc(hidden)]
    pub async fn step(
        flash: F,
        range: Range<u32>,
        payload: &[u8; PAYLOAD],
    ) -> Result<(), Error<F::Error>> {
        let (mut region, mut survey) = (Region::new(flash, range)?, Survey::NOTHING);
        survey.find(&mut region).await?;
        let value = survey.newest.value.checked_add(1).ok_or(Error::NotForward)?;
        Self::new(region, survey.newest)
            .move_on(&survey, &Record { value, payload: *payload })
            .await
    }

    /// Learns whether an [`advance`](Self::advance) that failed or was dropped has taken effect,
    /// as a restart would. After one that succeeded, it does nothing.
    pub async fn settle(&mut self) -> Result<(), Error<F::Error>> {
        if self.in_doubt.is_none() {
            return Ok(());
        }
        let survey = self.survey().await?;
        self.repeat(&survey).await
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
    /// repeated. If it holds the new one, a call with that value or a lower one can give
    /// [`Error::NotForward`], which brings [`value`](Self::value) up to date: another opener could
    /// have written the same record, so that value counts as taken.
    pub async fn advance(
        &mut self,
        value: u64,
        payload: [u8; PAYLOAD],
    ) -> Result<(), Error<F::Error>> {
        if self.superseded {
            return Err(Error::Superseded);
        }
        if value <= self.current.value {
            return Err(Error::NotForward);
        }
        let record = Record { value, payload };
        let appending = self.can_append().await?;
        if appending {
            match self.append(&record, None).await {
                // A bad bit in one slot need not stop the counter.
                Err(Error::NotStored) => {}
                result => return result,
            }
        }

        let survey = self.survey().await?;
        let is_unclaimed = appending || survey.claimed < Some(value);
        if value <= survey.newest.value {
            self.repeat(&survey).await?;
            let is_ours = record == survey.newest && is_unclaimed;
            return if is_ours { Ok(()) } else { Err(Error::NotForward) };
        }
        self.move_on(&survey, &record).await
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

    /// Stores a record that is higher than any, in a new page.
    async fn move_on(
        &mut self,
        survey: &Survey<PAYLOAD>,
        record: &Record<PAYLOAD>,
    ) -> Result<(), Error<F::Error>> {
        let (mut old, mut settled) = (survey.page, &survey.settled);
        let is_own = self.next_slot.checked_sub(1).is_some_and(|at| self.region.page_of(at) == old);
        let is_unmarked = self.region.is_unmarked(old).await.ok();
        let needs_mark = is_unmarked != Some(false);
        if needs_mark && (is_unmarked.is_none() || !survey.can_be_marked(is_own)) {
            // The value moves first to a page that this run has erased, and that can be marked.
            self.repeat(survey).await?;
            (old, settled) = (self.region.next_page(old), &survey.newest);
        }
        self.start_page(self.region.next_page(old), settled).await?;
        self.append(record, needs_mark.then_some(old)).await
    }

    /// Closes this run's page, and reads what the flash holds now.
    async fn survey(&mut self) -> Result<Survey<PAYLOAD>, Error<F::Error>> {
        if self.superseded {
            return Err(Error::Superseded);
        }
        self.free_slots = 0;
        let mut survey = Survey::NOTHING;
        survey.find(&mut self.region).await?;
        if survey.newest.value < self.current.value {
            return Err(Error::Corrupt);
        }
        // A record without a seal was granted to no one, and may be an earlier run's torn write.
        let is_foreign = |claimed| {
            claimed > self.current.value
                && !self.in_doubt.as_ref().is_some_and(|own| own.contains(&claimed))
        };
        self.superseded = survey.claimed.is_some_and(is_foreign);
        if self.superseded { Err(Error::Superseded) } else { Ok(survey) }
    }

    /// Whether a slot is free, and nothing hints at another opener. One that has advanced began
    /// with the next page, and may have come round to this one.
    async fn can_append(&mut self) -> Result<bool, Error<F::Error>> {
        if self.free_slots == 0 {
            return Ok(false);
        }
        let last_slot = self.next_slot - Region::<F, PAYLOAD>::SLOT_LEN;
        let next_page = self.region.next_page(self.region.page_of(last_slot));
        let (mut last, mut ahead) = (Slot::EMPTY, Slot::EMPTY);
        self.region.read_slot(last_slot, &mut last).await?;
        self.region.read_slot(next_page, &mut ahead).await?;
        Ok(last.both_copies
            && last.record == self.current
            && last.sealed
            && (!ahead.has_copy || ahead.record.value < self.current.value)
            && ahead.obscured_by.is_none()
            && self.region.starts_blank(self.next_slot).await)
    }

    /// Stores the newest record whole in the next page, behind one that was sealed before. If it is
    /// torn, its page then still has a value to fall back on.
    async fn repeat(&mut self, from: &Survey<PAYLOAD>) -> Result<(), Error<F::Error>> {
        self.start_page(self.region.next_page(from.page), &from.settled).await?;
        if from.newest.value > from.settled.value {
            self.append(&from.newest, None).await?;
        }
        // A higher value must go to another page, which marks this one.
        if Region::<F, PAYLOAD>::HAS_MARKS {
            self.free_slots = 0;
        }
        (self.current, self.in_doubt) = (from.newest, None);
        Ok(())
    }

    /// Erases even a page that reads as blank, since a torn erase or write may.
    async fn start_page(
        &mut self,
        page: u32,
        first: &Record<PAYLOAD>,
    ) -> Result<(), Error<F::Error>> {
        self.region.renew(page).await?;
        self.region.write_copies(page, first).await?;
        self.region.seal(page).await?;
        self.next_slot = page + Region::<F, PAYLOAD>::SLOT_LEN;
        self.free_slots = Self::ADVANCES_PER_ERASE;
        Ok(())
    }

    /// `leaving` is the page that has held the counter. It is marked once the copies outrank it, and
    /// so never twice, and before the seal, so that no value is granted without the mark.
    async fn append(
        &mut self,
        record: &Record<PAYLOAD>,
        leaving: Option<u32>,
    ) -> Result<(), Error<F::Error>> {
        // A failed write closes the page, so that only its last record can be torn.
        let free_slots = core::mem::take(&mut self.free_slots);
        let value = record.value;
        let (low, high) = self.in_doubt.take().map_or((value, value), RangeInclusive::into_inner);
        self.in_doubt = Some(low.min(value)..=high.max(value));
        self.region.write_copies(self.next_slot, record).await?;
        if let Some(old) = leaving {
            self.region.mark(old).await?;
        }
        self.region.seal(self.next_slot).await?;
        self.in_doubt = None;
        self.next_slot += Region::<F, PAYLOAD>::SLOT_LEN;
        (self.current, self.free_slots) = (*record, free_slots - 1);
        Ok(())
    }
}
