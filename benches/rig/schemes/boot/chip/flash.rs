//! The least that a driver for mapped NOR flash does.

#![allow(unsafe_code)]

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use super::inputs::FLASH_LEN;

/// The address of `FLASH_LEN` bytes, which nothing else writes. Its callers check their ranges.
pub struct Mapped(pub usize);

impl Mapped {
    fn at(&self, offset: u32) -> *mut u8 {
        (self.0 + offset as usize) as *mut u8
    }
}

impl ErrorType for Mapped {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Mapped {
    const READ_SIZE: usize = 1;

    #[inline(never)]
    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        for (byte, offset) in bytes.iter_mut().zip(offset..) {
            // SAFETY: it is within the flash.
            *byte = unsafe { self.at(offset).read_volatile() };
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        FLASH_LEN
    }
}

impl NorFlash for Mapped {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 4096;

    #[inline(never)]
    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        // SAFETY: they are words of the flash.
        (from..to)
            .step_by(4)
            .for_each(|at| unsafe { self.at(at).cast::<u32>().write_volatile(!0) });
        Ok(())
    }

    /// It can only clear bits.
    #[inline(never)]
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        for (byte, offset) in bytes.iter().zip(offset..) {
            // SAFETY: it is within the flash.
            unsafe { self.at(offset).write_volatile(self.at(offset).read_volatile() & byte) };
        }
        Ok(())
    }
}
