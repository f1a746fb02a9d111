//! Slots in `embedded-storage` NOR flash.

use core::num::NonZeroU32;
use core::ops::Range;

use embedded_storage::nor_flash::NorFlashError;
use pqmote_core::bytes::Aligned;

use super::{NorFlash, Slot, twin};
use crate::StorageError;
use crate::storage::{WORD_LEN, take};

fn failed(_: impl NorFlashError) -> StorageError {
    StorageError::Failed
}

/// Whether a driver can take these bytes where they are.
fn is_aligned(bytes: &[u8]) -> bool {
    bytes.as_ptr().cast::<Aligned<WORD_LEN>>().is_aligned()
}

/// Some pages of a flash, as a slot. For several slots in one flash, give each a
/// [`&SharedFlash`](super::SharedFlash), and ranges that do not overlap.
///
/// Each page is erased when the image reaches it, and each word is written once. The driver gets only
/// word-aligned buffers. Its read and write sizes must be powers of two up to 32; others do not compile.
#[derive(Debug)]
pub struct FlashSlot<F> {
    flash: F,
    start: u32,
    len: u32,
}

#[twin]
impl<F: NorFlash> FlashSlot<F> {
    /// The bytes of `flash` in `range`, which is one or more whole pages.
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, StorageError> {
        const { assert!(WORD_LEN.is_multiple_of(F::READ_SIZE)) };
        const { assert!(WORD_LEN.is_multiple_of(F::WRITE_SIZE) && F::ERASE_SIZE > 0) };
        let mut slot = Self { flash, start: 0, len: 0 };
        slot.move_to(&range)?;
        Ok(slot)
    }

    /// Becomes the slot of another range of its flash.
    pub(super) fn move_to(&mut self, range: &Range<u32>) -> Result<(), StorageError> {
        let is_aligned = |at: u32| at.is_multiple_of(F::ERASE_SIZE as u32);
        let is_inside = !range.is_empty() && range.end as usize <= self.flash.capacity();
        if !is_inside || !is_aligned(range.start) || !is_aligned(range.end) {
            return Err(StorageError::BadRange);
        }
        (self.start, self.len) = (range.start, range.end - range.start);
        Ok(())
    }

    #[cfg(feature = "embassy-boot-07")]
    pub(super) fn flash_mut(&mut self) -> &mut F {
        &mut self.flash
    }

    /// Gives the flash back.
    pub fn into_flash(self) -> F {
        self.flash
    }

    /// Where `len` bytes at `offset` lie in the flash.
    fn place(&self, offset: u32, len: usize) -> Result<Range<u32>, StorageError> {
        let end = u32::try_from(len).ok().and_then(|len| offset.checked_add(len));
        let end = end.filter(|end| *end <= self.len).ok_or(StorageError::TooLarge)?;
        Ok(self.start + offset..self.start + end)
    }

    /// One page in a call, since a driver may feed the watchdog only between calls.
    async fn erase(&mut self, Range { mut start, end }: Range<u32>) -> Result<(), StorageError> {
        while start < end {
            self.flash.erase(start, start + F::ERASE_SIZE as u32).await.map_err(failed)?;
            start += F::ERASE_SIZE as u32;
        }
        Ok(())
    }

    /// Writes to erased flash, and fills the last word with ones.
    async fn program(&mut self, offset: u32, mut chunk: &[u8]) -> Result<(), StorageError> {
        let mut at = self.place(offset, chunk.len())?.start;
        while !chunk.is_empty() {
            let whole = chunk.len() - chunk.len() % F::WRITE_SIZE;
            let mut piece = Aligned([0xFF; WORD_LEN]);
            let words = if whole > 0 && is_aligned(chunk) {
                chunk.split_off(..whole)
            } else {
                let len = take(&mut chunk, &mut piece.0);
                piece.0.get(..len.next_multiple_of(F::WRITE_SIZE))
            };
            let words = words.unwrap_or_default();
            self.flash.write(at, words).await.map_err(failed)?;
            at += words.len() as u32;
        }
        Ok(())
    }
}

#[twin(AFIT)]
impl<F: NorFlash> Slot for FlashSlot<F> {
    fn capacity(&self) -> u32 {
        self.len
    }

    async fn read(&mut self, offset: u32, mut buffer: &mut [u8]) -> Result<(), StorageError> {
        let mut at = self.place(offset, buffer.len())?.start;
        while !buffer.is_empty() {
            let skip = at as usize % F::READ_SIZE;
            let whole = buffer.len() - buffer.len() % F::READ_SIZE;
            let done = if skip == 0 && whole > 0 && is_aligned(buffer) {
                self.flash
                    .read(at, buffer.get_mut(..whole).unwrap_or_default())
                    .await
                    .map_err(failed)?;
                whole
            } else {
                let len = (skip + buffer.len()).next_multiple_of(F::READ_SIZE).min(WORD_LEN);
                let words = &mut Aligned([0; WORD_LEN]).0[..len];
                self.flash.read(at - skip as u32, words).await.map_err(failed)?;
                take(&mut words.get(skip..).unwrap_or_default(), buffer)
            };
            buffer = buffer.get_mut(done..).unwrap_or_default();
            at += done as u32;
        }
        Ok(())
    }

    async fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError> {
        // The pages that start within this chunk. Earlier chunks have erased the one before.
        let (place, page) = (self.place(offset, chunk.len())?, F::ERASE_SIZE as u32);
        self.erase(place.start.next_multiple_of(page)..place.end.next_multiple_of(page)).await?;
        self.program(offset, chunk).await
    }

    fn sector_len(&self) -> Option<NonZeroU32> {
        NonZeroU32::new(F::ERASE_SIZE as u32).filter(|_| F::ERASE_SIZE.is_multiple_of(WORD_LEN))
    }
}
