//! The counter's range of flash, as a ring of pages that hold slots.
//!
//! ```text
//! page:  | slot 0 | slot 1 | ... | unused |
//! slot:  | record | the same record | seal |     three writes, each padded to whole words
//! ```

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::bytes::Aligned;

use crate::Error;
use crate::record::{Buffer, MAX_PAYLOAD, MAX_WORD, Place, Record, SEAL, UnknownVersion, blank};

#[derive(Debug)]
pub(crate) struct Region<F, const N: usize> {
    pub(crate) flash: F,
    start: u32,
    end: u32,
}

/// What a slot reads as.
pub(crate) struct Slot<const N: usize> {
    pub(crate) record: Option<Record<N>>,
    pub(crate) both_copies: bool,
    pub(crate) sealed: bool,
    /// The seal is whole, torn or damaged, but not blank.
    pub(crate) seal_begun: bool,
}

impl<F: NorFlash, const N: usize> Region<F, N> {
    const COPY_LEN: usize = Record::<N>::LEN.next_multiple_of(F::WRITE_SIZE);
    const SEAL_LEN: usize = SEAL.len().next_multiple_of(F::WRITE_SIZE);
    pub(crate) const SLOT_LEN: u32 = (2 * Self::COPY_LEN + Self::SEAL_LEN) as u32;
    /// One erase page, or as many as two slots need.
    const PAGE_LEN: u32 = (2 * Self::SLOT_LEN).next_multiple_of(F::ERASE_SIZE as u32);
    pub(crate) const SLOTS: u32 = Self::PAGE_LEN / Self::SLOT_LEN;

    pub(crate) fn new(flash: F, Range { start, end }: Range<u32>) -> Result<Self, Error<F::Error>> {
        const {
            assert!(N <= MAX_PAYLOAD, "a counter's payload has at most 48 bytes");
            assert!(F::WRITE_SIZE <= MAX_WORD, "the write size must be 1 to 32");
            assert!(F::READ_SIZE <= MAX_WORD, "the read size must be 1 to 32");
        }
        let pages = end.saturating_sub(start) / Self::PAGE_LEN;
        let aligned = |offset: u32| offset.is_multiple_of(F::ERASE_SIZE as u32);
        if pages < 2 || !aligned(start) || !aligned(end) || end as usize > flash.capacity() {
            return Err(Error::BadRange);
        }
        Ok(Self { flash, start, end: start + pages * Self::PAGE_LEN })
    }

    pub(crate) fn range(&self) -> Range<u32> {
        self.start..self.end
    }

    fn place(&self, slot: u32) -> Place {
        [self.end - self.start, slot - self.start]
    }

    pub(crate) fn first_page(&self) -> u32 {
        self.start
    }

    pub(crate) fn page_of(&self, slot: u32) -> u32 {
        slot - (slot - self.start) % Self::PAGE_LEN
    }

    /// The page after `page` in the ring.
    pub(crate) fn next_page(&self, page: u32) -> u32 {
        if page + Self::PAGE_LEN < self.end { page + Self::PAGE_LEN } else { self.start }
    }

    pub(crate) fn erase(&mut self, page: u32) -> Result<(), Error<F::Error>> {
        self.flash.erase(page, page + Self::PAGE_LEN).map_err(Error::Flash)
    }

    /// Reads `len` bytes, from any offset, into the start of `bytes`.
    fn read<'b>(
        &mut self,
        at: u32,
        len: usize,
        bytes: &'b mut Buffer,
    ) -> Result<&'b Buffer, Error<F::Error>> {
        if F::WRITE_SIZE.is_multiple_of(F::READ_SIZE) {
            let words = bytes.0.get_mut(..len).unwrap_or_default();
            self.flash.read(at, words).map_err(Error::Flash)?;
            return Ok(bytes);
        }
        let mut word = Aligned([0; MAX_WORD]);
        for (byte, offset) in bytes.0.iter_mut().take(len).zip(at..) {
            let within = offset % F::READ_SIZE as u32;
            if within == 0 || offset == at {
                self.flash
                    .read(offset - within, &mut word.0[..F::READ_SIZE])
                    .map_err(Error::Flash)?;
            }
            *byte = word.0[within as usize];
        }
        Ok(bytes)
    }

    /// Whether the part of a slot that is written first reads as blank.
    pub(crate) fn starts_blank(&mut self, slot: u32) -> Result<bool, Error<F::Error>> {
        Ok(*self.read(slot, Self::COPY_LEN, &mut blank())? == blank())
    }

    fn has_seal(&mut self, at: u32) -> Result<bool, Error<F::Error>> {
        Ok(self.read(at, Self::SEAL_LEN, &mut blank())?.0.first_chunk() == Some(&SEAL))
    }

    /// Whether a record was ever completed here, with whatever payload size.
    pub(crate) fn has_any_seal(&mut self) -> Result<bool, Error<F::Error>> {
        let mut at = self.start;
        while at <= self.end - Self::SEAL_LEN as u32 {
            if self.has_seal(at)? {
                return Ok(true);
            }
            at += F::WRITE_SIZE as u32;
        }
        Ok(false)
    }

    fn read_copy(&mut self, at: u32, place: Place) -> Result<Option<Record<N>>, Error<F::Error>> {
        Record::decode(self.read(at, Self::COPY_LEN, &mut blank())?, place)
            .map_err(|UnknownVersion| Error::UnsupportedVersion)
    }

    pub(crate) fn read_slot(&mut self, at: u32) -> Result<Slot<N>, Error<F::Error>> {
        let first = self.read_copy(at, self.place(at))?;
        let second = self.read_copy(at + Self::COPY_LEN as u32, self.place(at))?;
        let seal = &mut blank();
        self.read(at + 2 * Self::COPY_LEN as u32, Self::SEAL_LEN, seal)?;
        Ok(Slot {
            record: first.or(second),
            both_copies: first.is_some() && first == second,
            sealed: seal.0.first_chunk() == Some(&SEAL),
            seal_begun: seal.0.first_chunk() != Some(&[0xFF; SEAL.len()]),
        })
    }

    /// Each part is written only once the one before it has read back right.
    pub(crate) fn write_slot(
        &mut self,
        at: u32,
        record: &Record<N>,
    ) -> Result<(), Error<F::Error>> {
        let mut bytes = record.encode(self.place(at));
        self.write(at, &bytes, Self::COPY_LEN)?;
        self.write(at + Self::COPY_LEN as u32, &bytes, Self::COPY_LEN)?;
        bytes = blank();
        bytes.0[..SEAL.len()].copy_from_slice(&SEAL);
        self.write(at + 2 * Self::COPY_LEN as u32, &bytes, Self::SEAL_LEN)
    }

    fn write(&mut self, at: u32, bytes: &Buffer, len: usize) -> Result<(), Error<F::Error>> {
        let words = bytes.0.get(..len).unwrap_or_default();
        self.flash.write(at, words).map_err(Error::Flash)?;
        if self.read(at, len, &mut blank())?.0.starts_with(words) {
            Ok(())
        } else {
            Err(Error::NotStored)
        }
    }
}
