//! The board has RAM where a chip has flash. QEMU fills it from `flash.bin` at power-on, and this
//! driver writes each change to both, so killing QEMU is a power cut.

use core::slice;

use embassy_time::Timer;
use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use embedded_storage_async::nor_flash as asynch;
use semihosting::fs::File;
use semihosting::io::{Seek, SeekFrom, Write};

use crate::BOOTLOADER;

type Outcome = Result<(), NorFlashErrorKind>;

pub struct Flash(File);

impl Flash {
    pub fn open() -> Self {
        Self(File::options().read(true).write(true).open(c"flash.bin").expect("flash.bin"))
    }

    /// The boot loader's own part, which holds address 0, is out of reach.
    fn cells(&mut self, offset: u32, len: usize) -> Result<&mut [u8], NorFlashErrorKind> {
        if offset < BOOTLOADER.layout().state.start {
            return Err(NorFlashErrorKind::OutOfBounds);
        }
        // SAFETY: each caller has checked the range against the capacity, and the board has memory
        // there. Only the boot loader touches the part that the application runs from.
        Ok(unsafe { slice::from_raw_parts_mut(offset as *mut u8, len) })
    }

    fn change(&mut self, offset: u32, bytes: &[u8]) -> Outcome {
        self.cells(offset, bytes.len())?.copy_from_slice(bytes);
        let saved =
            self.0.seek(SeekFrom::Start(offset.into())).and_then(|_| self.0.write_all(bytes));
        saved.or(Err(NorFlashErrorKind::Other))
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Outcome {
        nor_flash::check_read(self, offset, bytes.len())?;
        bytes.copy_from_slice(self.cells(offset, bytes.len())?);
        Ok(())
    }

    fn capacity(&self) -> usize {
        1 << 20
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = BOOTLOADER.layout().write_size as usize;
    const ERASE_SIZE: usize = BOOTLOADER.layout().erase_size as usize;

    fn erase(&mut self, from: u32, to: u32) -> Outcome {
        nor_flash::check_erase(self, from, to)?;
        (from..to).step_by(256).try_for_each(|offset| self.change(offset, &[0xFF; 256]))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Outcome {
        nor_flash::check_write(self, offset, bytes.len())?;
        let is_blank = self.cells(offset, bytes.len())?.iter().all(|cell| *cell == 0xFF);
        if is_blank { self.change(offset, bytes) } else { Err(NorFlashErrorKind::Other) }
    }
}

/// The same flash behind a driver that is async only, and that takes its time.
pub struct AsyncFlash(pub Flash);

impl ErrorType for AsyncFlash {
    type Error = NorFlashErrorKind;
}

impl asynch::ReadNorFlash for AsyncFlash {
    const READ_SIZE: usize = Flash::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Outcome {
        self.0.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl asynch::NorFlash for AsyncFlash {
    const WRITE_SIZE: usize = Flash::WRITE_SIZE;
    const ERASE_SIZE: usize = Flash::ERASE_SIZE;

    async fn erase(&mut self, from: u32, to: u32) -> Outcome {
        Timer::after_millis(40).await;
        self.0.erase(from, to)
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Outcome {
        Timer::after_millis(1).await;
        self.0.write(offset, bytes)
    }
}
