//! The drivers of the banks and of `RUN`, behind a last check of each call's arguments.
//!
//! A skipped instruction can leave any stale value in an argument. A read would then put an image over
//! a return address, and an erase could hit the boot state. The checks are not inlined, so that they see
//! the very values that the driver gets.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::bytes::Aligned;

use super::arch::Stored;
use crate::{CHUNK_LEN, Error, FlashSlot, StorageError};

/// More than a frame of the boot loader or of LMS. With the frames above it, also of a small ML-DSA key.
const GAP_LEN: usize = 1024;

/// All the memory that those drivers may fill. It belongs in the outermost frame, away from return addresses.
#[repr(C)]
pub(super) struct Buffers<const ENVELOPE_LEN: usize> {
    /// One skip can leave the stack pointer too high by a frame. The next return then finds these zeros,
    /// and no bytes that an attacker chose.
    gap: [u8; GAP_LEN],
    pub(super) chunk: Aligned<CHUNK_LEN>,
    pub(super) stored: Stored<ENVELOPE_LEN>,
}

impl<const ENVELOPE_LEN: usize> Buffers<ENVELOPE_LEN> {
    pub(super) const EMPTY: Self =
        Self { gap: [0; _], chunk: Aligned([0; _]), stored: Stored::EMPTY };
}

pub(super) struct Fenced<F> {
    flash: F,
    /// The addresses that it may read to, and the offsets that it may change.
    memory: Range<usize>,
    writable: Range<u32>,
}

impl<F: NorFlash> Fenced<F> {
    #[inline(always)]
    pub(super) fn new<const N: usize>(
        flash: F,
        buffers: &Buffers<N>,
        writable: Range<u32>,
    ) -> Self {
        const {
            let pages_are_words = F::ERASE_SIZE.is_multiple_of(F::READ_SIZE)
                && F::ERASE_SIZE.is_multiple_of(F::WRITE_SIZE);
            assert!(pages_are_words, "ERASE_SIZE is no multiple of READ_SIZE and WRITE_SIZE");
        }
        let start = (&raw const buffers.chunk).addr();
        Self { flash, memory: start..start + size_of_val(buffers) - GAP_LEN, writable }
    }

    /// Fails unless `range` is whole pages of this flash.
    #[inline(always)]
    pub(super) fn check(&mut self, range: &Range<u32>) -> Result<(), StorageError> {
        FlashSlot::new(&mut self.flash, range.clone()).map(drop)
    }

    /// Reads `len` bytes and the rest of their last word, from the start of a word.
    #[inline(always)]
    pub(super) fn read(&mut self, at: u32, buffer: &mut [u8], len: usize) -> Result<(), Error> {
        let words = buffer.get_mut(..len.next_multiple_of(F::READ_SIZE));
        Ok(self.read_words(at, words.ok_or(StorageError::TooLarge)?)?)
    }

    /// Writes the next `len` bytes of an image. It first erases the pages that start within them.
    #[inline(always)]
    pub(super) fn write(&mut self, at: u32, buffer: &mut [u8], len: usize) -> Result<(), Error> {
        let words = buffer.get_mut(..len.next_multiple_of(F::WRITE_SIZE));
        let words = words.ok_or(StorageError::TooLarge)?;
        words.get_mut(len..).unwrap_or_default().fill(0xFF);
        let (size, end) = (F::ERASE_SIZE as u32, at + len as u32);
        let mut page = at.next_multiple_of(size);
        while page < end {
            self.erase(page, page + size)?;
            page += size;
        }
        Ok(self.write_words(at, words)?)
    }

    #[inline(never)]
    fn read_words(&mut self, at: u32, words: &mut [u8]) -> Result<(), StorageError> {
        let start = words.as_ptr().addr();
        require(self.memory.contains(&start) && words.len() <= self.memory.end - start)?;
        require(self.flash.read(at, words).is_ok())
    }

    #[inline(never)]
    fn erase(&mut self, from: u32, to: u32) -> Result<(), StorageError> {
        require(self.writable.contains(&from) && to <= self.writable.end)?;
        require(self.flash.erase(from, to).is_ok())
    }

    #[inline(never)]
    fn write_words(&mut self, at: u32, words: &[u8]) -> Result<(), StorageError> {
        require(self.writable.contains(&at) && words.len() <= (self.writable.end - at) as usize)?;
        require(self.flash.write(at, words).is_ok())
    }
}

#[inline(always)]
fn require(holds: bool) -> Result<(), StorageError> {
    if holds { Ok(()) } else { Err(StorageError::Failed) }
}

#[cfg(test)]
mod tests {
    use pqmote_testkit::MockFlash;

    use super::*;

    #[test]
    fn a_read_fills_only_the_buffers() {
        let (flash, buffers) = (MockFlash::<4, 1, 512>::new(4), &mut { Buffers::<100>::EMPTY });
        let (fenced, elsewhere) = (&mut Fenced::new(flash, buffers, 0..0), &mut Aligned([0; 8]));
        assert!(fenced.read(0, &mut elsewhere.0, 8).is_err());
        assert_eq!(fenced.read(0, &mut buffers.chunk.0, CHUNK_LEN), Ok(()));
        assert_eq!(fenced.read(0, buffers.stored.bytes(), 148), Ok(()));
        assert_eq!((elsewhere.0, &*buffers.stored.bytes()), ([0; 8], &[0xFF; 148][..]));

        fenced.memory.end -= 1;
        assert!(fenced.read(0, buffers.stored.bytes(), 148).is_err());
    }

    #[test]
    fn only_its_range_is_erased_or_written() {
        let flash = MockFlash::<4, 1, 512>::from_bytes(&[7; 2048]);
        let fenced = &mut Fenced::new(flash.clone(), &Buffers::<100>::EMPTY, 512..1024);
        let chunk = &mut Aligned([1; CHUNK_LEN]).0;
        for at in [0, 256, 1020, 1024, 1280] {
            assert!(fenced.write(at, chunk, CHUNK_LEN).is_err());
        }
        assert!(fenced.erase(1536, 1024).is_err() && fenced.erase(512, 1536).is_err());
        assert_eq!(flash.work(), 0);

        assert_eq!(fenced.write(512, chunk, 5), Ok(()));
        assert_eq!(flash.bytes(), [&[7; 512][..], &[1; 5], &[0xFF; 507], &[7; 1024]].concat());
    }
}
