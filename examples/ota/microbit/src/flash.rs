//! embassy-nrf's flash driver, and what it lacks for this chip. Version 0.11 assumes pages of 4 KB and
//! 128 KB of flash, where the micro:bit has 1 KB and 256 KB. Only `RUN` lies in the second half.

use embassy_nrf::nvmc::{Error, FLASH_SIZE, Nvmc};
use embassy_nrf::pac::{self, nvmc::vals::Wen};
use embassy_nrf::peripherals::NVMC;
use embedded_storage::nor_flash::{
    ErrorType, NorFlash, ReadNorFlash, check_erase, check_read, check_write,
};

pub struct Flash(Nvmc<'static>);

impl Flash {
    /// # Safety
    ///
    /// Nothing else uses the flash controller.
    pub unsafe fn steal() -> Self {
        // SAFETY: promised by the caller.
        Self(Nvmc::new(unsafe { NVMC::steal() }))
    }
}

impl ErrorType for Flash {
    type Error = Error;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = Nvmc::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Error> {
        if (offset as usize) < FLASH_SIZE {
            return self.0.read(offset, bytes);
        }
        check_read(self, offset, bytes.len()).or(Err(Error::OutOfBounds))?;
        // SAFETY: it is within the flash, which is mapped at 0.
        bytes.copy_from_slice(unsafe { core::slice::from_raw_parts(offset as _, bytes.len()) });
        Ok(())
    }

    fn capacity(&self) -> usize {
        256 << 10
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = Nvmc::WRITE_SIZE;
    const ERASE_SIZE: usize = 1024;

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Error> {
        if (offset as usize) < FLASH_SIZE {
            return self.0.write(offset, bytes);
        }
        check_write(self, offset, bytes.len()).or(Err(Error::OutOfBounds))?;
        for (word, at) in bytes.as_chunks().0.iter().zip((offset..).step_by(4)) {
            // SAFETY: it is a word of the flash.
            enabled(Wen::Wen, || unsafe {
                (at as *mut u32).write_volatile(u32::from_le_bytes(*word))
            });
        }
        Ok(())
    }

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Error> {
        check_erase(self, from, to).or(Err(Error::OutOfBounds))?;
        for page in (from..to).step_by(Self::ERASE_SIZE) {
            enabled(Wen::Een, || pac::NVMC.erasepage().write_value(page));
        }
        Ok(())
    }
}

fn enabled(mode: Wen, start: impl FnOnce()) {
    pac::NVMC.config().write(|it| it.set_wen(mode));
    start();
    while !pac::NVMC.ready().read().ready() {}
    pac::NVMC.config().write(|it| it.set_wen(Wen::Ren));
}
