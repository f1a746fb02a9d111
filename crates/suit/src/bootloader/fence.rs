//! Keeping the erases of `RUN` within it. A skipped instruction could give one the address of the boot
//! state, and the floor would then fall back to an earlier record.

use core::ops::Range;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use super::guard::failed;

pub(super) struct Fenced<F> {
    flash: F,
    range: Range<u32>,
}

impl<F> Fenced<F> {
    #[inline(always)]
    pub(super) fn new(flash: F, range: &Option<Range<u32>>) -> Self {
        Self { flash, range: range.clone().unwrap_or_default() }
    }
}

impl<F> ErrorType for Fenced<F> {
    type Error = NorFlashErrorKind;
}

impl<F: ReadNorFlash> ReadNorFlash for Fenced<F> {
    const READ_SIZE: usize = F::READ_SIZE;

    #[inline(always)]
    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.flash.read(offset, bytes).map_err(failed)
    }

    fn capacity(&self) -> usize {
        self.flash.capacity()
    }
}

impl<F: NorFlash> NorFlash for Fenced<F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    /// Not inlined, so that it checks the very values that the driver gets.
    #[inline(never)]
    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        if from < self.range.start || to > self.range.end {
            return Err(NorFlashErrorKind::OutOfBounds);
        }
        self.flash.erase(from, to).map_err(failed)
    }

    #[inline(always)]
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.flash.write(offset, bytes).map_err(failed)
    }
}
