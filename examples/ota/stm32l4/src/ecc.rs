//! Reading a word that a power cut has torn sets ECCD and raises the NMI (RM0351, "Error code
//! correction"). embassy-stm32 leaves that unhandled, so the chip would hang at every start. This
//! turns it into the error of that read, which pqmote takes as a damaged word.

use core::sync::atomic::{AtomicBool, Ordering::SeqCst};

use cortex_m::asm;
use cortex_m_rt::exception;
use embassy_stm32::pac::FLASH;
use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};

static IS_READING: AtomicBool = AtomicBool::new(false);
static HAS_FAILED: AtomicBool = AtomicBool::new(false);

#[exception]
unsafe fn NonMaskableInt() {
    assert!(FLASH.eccr().read().eccd() && IS_READING.load(SeqCst), "an NMI with another cause");
    // Writing 1 clears the flag.
    FLASH.eccr().modify(|register| register.set_eccd(true));
    HAS_FAILED.store(true, SeqCst);
}

/// Give pqmote only this driver, and no `MappedSlot` over flash that a cut can tear.
pub struct Checked<F>(pub F);

impl<F: ErrorType> ErrorType for Checked<F> {
    type Error = NorFlashErrorKind;
}

impl<F: ReadNorFlash> ReadNorFlash for Checked<F> {
    const READ_SIZE: usize = F::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        IS_READING.store(true, SeqCst);
        let outcome = self.0.read(offset, bytes).map_err(|error| error.kind());
        // The NMI of the last load is taken before the flag falls.
        asm::dsb();
        asm::isb();
        IS_READING.store(false, SeqCst);
        if HAS_FAILED.swap(false, SeqCst) { Err(NorFlashErrorKind::Other) } else { outcome }
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl<F: NorFlash> NorFlash for Checked<F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.0.erase(from, to).map_err(|error| error.kind())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.0.write(offset, bytes).map_err(|error| error.kind())
    }
}
