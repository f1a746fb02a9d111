//! An array in RAM that stands in for flash.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use embedded_storage_async::nor_flash as asynch;
use pqmote_core::task::yield_now;

/// The bytes that are erased at once.
pub const PAGE: u32 = 4096;

/// The flash with this content.
pub struct ArrayFlash<'a>(pub &'a mut [u8]);

impl ArrayFlash<'_> {
    fn at(&mut self, offset: u32, len: usize) -> Result<&mut [u8], NorFlashErrorKind> {
        let rest = self.0.get_mut(offset as usize..);
        rest.and_then(|rest| rest.get_mut(..len)).ok_or(NorFlashErrorKind::OutOfBounds)
    }
}

impl ErrorType for ArrayFlash<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for ArrayFlash<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.at(offset, bytes.len()).map(|stored| bytes.copy_from_slice(stored))
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

impl NorFlash for ArrayFlash<'_> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = PAGE as usize;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.at(from, (to - from) as usize).map(|stored| stored.fill(0xFF))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        // A signer may keep no secret in flash, so Valgrind is told that what it writes is public.
        self.at(offset, bytes.len()).map(|stored| {
            stored.copy_from_slice(bytes);
            pqmote_core::ct::declassify(stored);
        })
    }
}

/// The same as async flash, which waits once in each call.
pub struct Waiting<'a>(pub ArrayFlash<'a>);

impl ErrorType for Waiting<'_> {
    type Error = NorFlashErrorKind;
}

impl asynch::ReadNorFlash for Waiting<'_> {
    const READ_SIZE: usize = ArrayFlash::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        yield_now().await;
        self.0.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl asynch::NorFlash for Waiting<'_> {
    const WRITE_SIZE: usize = ArrayFlash::WRITE_SIZE;
    const ERASE_SIZE: usize = ArrayFlash::ERASE_SIZE;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        yield_now().await;
        self.0.erase(from, to)
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        yield_now().await;
        self.0.write(offset, bytes)
    }
}
