use core::ffi::CStr;

use embedded_storage::nor_flash::{
    self, ErrorType, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};
use semihosting::fs::File;
use semihosting::io::{self, Read, Seek, SeekFrom, Write};

/// Bytes per call to the host. Killing QEMU between two calls tears a write or an erase.
const STEP: usize = 32;
const BLANK: [u8; STEP] = [0xFF; STEP];

/// NOR flash in a file on the host, with words of `WORD` bytes and pages of `PAGE`.
///
/// It refuses what is out of bounds or not aligned, and a write to a word that is not blank.
pub struct HostFlash<const WORD: usize = 4, const PAGE: usize = 4096> {
    file: File,
    capacity: usize,
}

/// Why a [`HostFlash`] refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, defmt::Format)]
pub enum FlashError {
    /// The range, or the file's length, is not whole words or pages.
    NotAligned,
    /// The range ends past the file.
    OutOfBounds,
    /// A word has been written since its last erase.
    NotErased,
    /// The host could not open, read or write the file.
    Host,
}

impl NorFlashError for FlashError {
    fn kind(&self) -> NorFlashErrorKind {
        match self {
            Self::NotAligned => NorFlashErrorKind::NotAligned,
            Self::OutOfBounds => NorFlashErrorKind::OutOfBounds,
            Self::NotErased | Self::Host => NorFlashErrorKind::Other,
        }
    }
}

impl From<NorFlashErrorKind> for FlashError {
    fn from(kind: NorFlashErrorKind) -> Self {
        if kind == NorFlashErrorKind::NotAligned { Self::NotAligned } else { Self::OutOfBounds }
    }
}

impl From<io::Error> for FlashError {
    fn from(_: io::Error) -> Self {
        Self::Host
    }
}

impl<const WORD: usize, const PAGE: usize> HostFlash<WORD, PAGE> {
    /// Opens a file in QEMU's folder. It must exist, and its length is the capacity.
    pub fn open(name: &CStr) -> Result<Self, FlashError> {
        let file = File::options().read(true).write(true).open(name)?;
        let capacity = file.metadata()?.len() as usize;
        if !capacity.is_multiple_of(PAGE) {
            return Err(FlashError::NotAligned);
        }
        Ok(Self { file, capacity })
    }

    fn at(&mut self, offset: u32) -> io::Result<&mut File> {
        self.file.seek(SeekFrom::Start(offset.into()))?;
        Ok(&mut self.file)
    }
}

impl<const WORD: usize, const PAGE: usize> ErrorType for HostFlash<WORD, PAGE> {
    type Error = FlashError;
}

impl<const WORD: usize, const PAGE: usize> ReadNorFlash for HostFlash<WORD, PAGE> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), FlashError> {
        nor_flash::check_read(self, offset, bytes.len())?;
        Ok(self.at(offset)?.read_exact(bytes)?)
    }

    fn capacity(&self) -> usize {
        self.capacity
    }
}

impl<const WORD: usize, const PAGE: usize> NorFlash for HostFlash<WORD, PAGE> {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), FlashError> {
        nor_flash::check_erase(self, from, to)?;
        let file = self.at(from)?;
        for start in (from..to).step_by(STEP) {
            file.write_all(&BLANK[..STEP.min((to - start) as usize)])?;
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        nor_flash::check_write(self, offset, bytes.len())?;
        let file = self.at(offset)?;
        for piece in bytes.chunks(STEP) {
            let mut present = BLANK;
            file.read_exact(&mut present[..piece.len()])?;
            if present != BLANK {
                return Err(FlashError::NotErased);
            }
        }
        let file = self.at(offset)?;
        Ok(bytes.chunks(STEP).try_for_each(|piece| file.write_all(piece))?)
    }
}
