//! The counter's range of flash, as a ring of pages that hold slots.
//!
//! ```text
//! page:  | slot 0 | slot 1 | ... | unused | mark | flag |
//! slot:  | record | the same record | seal |     three writes, each padded to whole words
//! ```
//!
//! The flag is written with the first slot, and the mark once the next page holds a higher value. So a
//! page with a flag and no mark shows that the next has nothing newer, even if that cannot be read.

use core::ops::Range;

use pqmote_core::bytes::Aligned;

use super::{NorFlash, twin};
use crate::Error;
use crate::geometry::Geometry;
use crate::record::{Buffer, FLAG, MAX_PAYLOAD, MAX_WORD, Place, Record, SEAL, blank, word};

#[derive(Debug)]
pub(super) struct Region<F, const N: usize> {
    pub(super) flash: F,
    start: u32,
    end: u32,
}

/// What a slot reads as.
pub(super) struct Slot<const N: usize, E> {
    /// It counts only if there is a whole copy.
    pub(super) record: Record<N>,
    pub(super) has_copy: bool,
    pub(super) both_copies: bool,
    pub(super) sealed: bool,
    /// The seal is whole, torn or damaged, but not blank.
    pub(super) seal_begun: bool,
    /// The driver's error, if it may hide a sealed record. Flash with ECC also gives one for a torn
    /// or damaged word, and that hides nothing while the rest of the slot speaks for it.
    pub(super) obscured_by: Option<E>,
}

impl<const N: usize, E> Slot<N, E> {
    pub(super) const EMPTY: Self = Self {
        record: Record::ZERO,
        has_copy: false,
        both_copies: false,
        sealed: false,
        seal_begun: false,
        obscured_by: None,
    };
}

/// Some flash erases to zero.
fn is_blank(bytes: &[u8]) -> bool {
    [0xFF, 0].iter().any(|blank| bytes.iter().all(|byte| byte == blank))
}

#[twin]
impl<F: NorFlash, const N: usize> Region<F, N> {
    const GEOMETRY: Geometry = Geometry::of::<N>(F::WRITE_SIZE, F::ERASE_SIZE as u32);
    const COPY_LEN: usize = Self::GEOMETRY.copy_len;
    const SEAL_LEN: usize = Self::GEOMETRY.seal_len;
    pub(super) const SLOT_LEN: u32 = Self::GEOMETRY.slot_len;
    pub(super) const PAGE_LEN: u32 = Self::GEOMETRY.page_len;
    pub(super) const SLOTS: u32 = Self::PAGE_LEN / Self::SLOT_LEN;
    const MARK_AT: Option<u32> = Self::GEOMETRY.mark_at;
    pub(super) const HAS_MARKS: bool = Self::MARK_AT.is_some();
    /// The mark and the flag may take the place of a last slot.
    pub(super) const USABLE_SLOTS: u32 = match Self::MARK_AT {
        Some(at) => at / Self::SLOT_LEN,
        None => Self::SLOTS,
    };

    pub(super) fn new(flash: F, Range { start, end }: Range<u32>) -> Result<Self, Error<F::Error>> {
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

    pub(super) fn range(&self) -> Range<u32> {
        self.start..self.end
    }

    fn place(&self, slot: u32) -> Place {
        [self.end - self.start, slot - self.start]
    }

    pub(super) fn first_page(&self) -> u32 {
        self.start
    }

    pub(super) fn page_of(&self, slot: u32) -> u32 {
        slot - (slot - self.start) % Self::PAGE_LEN
    }

    /// The page after `page` in the ring.
    pub(super) fn next_page(&self, page: u32) -> u32 {
        if page + Self::PAGE_LEN < self.end { page + Self::PAGE_LEN } else { self.start }
    }

    /// The page before `page` in the ring.
    pub(super) fn previous_page(&self, page: u32) -> u32 {
        (if page == self.start { self.end } else { page }) - Self::PAGE_LEN
    }

    /// Erases a page, and gives it its flag.
    pub(super) async fn renew(&mut self, page: u32) -> Result<(), Error<F::Error>> {
        let mut sector = page;
        while sector < page + Self::PAGE_LEN {
            self.flash.erase(sector, sector + F::ERASE_SIZE as u32).await.map_err(Error::Flash)?;
            sector += F::ERASE_SIZE as u32;
        }
        let Some(at) = Self::MARK_AT else { return Ok(()) };
        self.write(page + at + Self::SEAL_LEN as u32, &word(FLAG), Self::SEAL_LEN).await
    }

    /// Reads `len` bytes, from any offset, into the start of `bytes`.
    async fn read(&mut self, at: u32, len: usize, bytes: &mut Buffer) -> Result<(), F::Error> {
        if F::WRITE_SIZE.is_multiple_of(F::READ_SIZE) {
            return self.flash.read(at, bytes.0.get_mut(..len).unwrap_or_default()).await;
        }
        let mut unit = Aligned([0; MAX_WORD]);
        for (byte, offset) in bytes.0.iter_mut().take(len).zip(at..) {
            let within = offset % F::READ_SIZE as u32;
            if within == 0 || offset == at {
                self.flash.read(offset - within, &mut unit.0[..F::READ_SIZE]).await?;
            }
            *byte = unit.0[within as usize];
        }
        Ok(())
    }

    /// The start of a seal.
    async fn read_seal(&mut self, at: u32) -> Result<[u8; SEAL.len()], F::Error> {
        let bytes = &mut blank();
        self.read(at, Self::SEAL_LEN, bytes).await?;
        Ok(bytes.0.first_chunk().copied().unwrap_or_default())
    }

    /// Whether the part of a slot that is written first reads as blank.
    pub(super) async fn starts_blank(&mut self, slot: u32) -> bool {
        let bytes = &mut blank();
        self.read(slot, Self::COPY_LEN, bytes).await.is_ok() && is_blank(&bytes.0[..Self::COPY_LEN])
    }

    /// Whether a record was ever completed here, with whatever payload size.
    pub(super) async fn has_any_seal(&mut self) -> bool {
        let mut at = self.start;
        while at <= self.end - Self::SEAL_LEN as u32 {
            if let Ok(SEAL) = self.read_seal(at).await {
                return true;
            }
            at += F::WRITE_SIZE as u32;
        }
        false
    }

    /// It fills the caller's `slot`, since to return one would take far more code.
    #[inline(never)]
    pub(super) async fn read_slot(
        &mut self,
        mut at: u32,
        slot: &mut Slot<N, F::Error>,
    ) -> Result<(), Error<F::Error>> {
        let (place, bytes, mut failure) = (self.place(at), &mut blank(), None);
        (slot.has_copy, slot.both_copies) = (false, false);
        for _ in 0..2 {
            if let Err(error) = self.read(at, Self::COPY_LEN, bytes).await {
                failure = Some(error);
            } else if Record::<N>::is_in(bytes, place).or(Err(Error::UnsupportedVersion))? {
                if slot.has_copy {
                    slot.both_copies = slot.record.is_same_as(bytes);
                } else {
                    slot.record.decode(bytes);
                }
                slot.has_copy = true;
            }
            at += Self::COPY_LEN as u32;
        }
        let is_empty = !slot.has_copy && failure.is_none();
        let seal = self.read_seal(at).await.map_err(|error| failure = Some(error));
        (slot.sealed, slot.seal_begun) =
            (seal == Ok(SEAL), seal != Ok([0xFF; _]) && seal != Ok([0; _]));
        let is_clear =
            is_empty || slot.both_copies || !slot.seal_begun || (slot.sealed && slot.has_copy);
        slot.obscured_by = failure.filter(|_| !is_clear);
        Ok(())
    }

    /// Whether a page has its flag and no mark. An erase that is cut is not likely to clear all of the
    /// mark, and leave both the records before it and the flag after it.
    pub(super) async fn is_unmarked(&mut self, page: u32) -> Result<bool, F::Error> {
        let (Some(at), bytes) = (Self::MARK_AT, &mut blank()) else { return Ok(false) };
        self.read(page + at, 2 * Self::SEAL_LEN, bytes).await?;
        let (mark, flag) = bytes.0.split_at(Self::SEAL_LEN);
        Ok(mark.iter().all(|byte| *byte == 0xFF) && flag.starts_with(&FLAG))
    }

    /// The mark is zeros, which flash with ECC takes even where a programmer has padded with ones.
    pub(super) async fn mark(&mut self, page: u32) -> Result<(), Error<F::Error>> {
        let Some(at) = Self::MARK_AT else { return Ok(()) };
        self.write(page + at, &Aligned([0; _]), Self::SEAL_LEN).await
    }

    /// Each part of a slot is written only once the one before it has read back right.
    pub(super) async fn write_copies(
        &mut self,
        at: u32,
        record: &Record<N>,
    ) -> Result<(), Error<F::Error>> {
        self.write_copy(at, 0, record).await?;
        self.write_copy(at, Self::COPY_LEN as u32, record).await
    }

    /// Each copy is encoded anew. If one glitch spoiled both, the seal would leave the counter unreadable.
    #[inline(never)]
    async fn write_copy(
        &mut self,
        slot: u32,
        offset: u32,
        record: &Record<N>,
    ) -> Result<(), Error<F::Error>> {
        self.write(slot + offset, &record.encode(self.place(slot)), Self::COPY_LEN).await
    }

    pub(super) async fn seal(&mut self, slot: u32) -> Result<(), Error<F::Error>> {
        self.write(slot + 2 * Self::COPY_LEN as u32, &word(SEAL), Self::SEAL_LEN).await
    }

    async fn write(&mut self, at: u32, bytes: &Buffer, len: usize) -> Result<(), Error<F::Error>> {
        let (words, stored) = (bytes.0.get(..len).unwrap_or_default(), &mut blank());
        self.flash.write(at, words).await.map_err(Error::Flash)?;
        self.read(at, len, stored).await.map_err(Error::Flash)?;
        if stored.0.starts_with(words) { Ok(()) } else { Err(Error::NotStored) }
    }
}
