use embedded_storage::nor_flash::{self, ErrorType, NorFlash, ReadNorFlash};
use pqmote_runtime::host::{FlashError, HostFlash};

/// Stands in for a chip's internal flash, which the core reads and executes at an address.
///
/// A file keeps the content while the power is off. Reads come from the memory alone, so what is
/// hashed is what runs.
pub struct MappedFlash<'a> {
    file: HostFlash,
    memory: &'a mut [u8],
}

impl<'a> MappedFlash<'a> {
    /// Makes `file` appear in `memory`.
    pub fn new(mut file: HostFlash, memory: &'a mut [u8]) -> Result<Self, FlashError> {
        file.read(0, memory)?;
        Ok(Self { file, memory })
    }

    fn refresh(&mut self, offset: u32, len: usize) -> Result<(), FlashError> {
        nor_flash::check_read(self, offset, len)?;
        self.file.read(offset, &mut self.memory[offset as usize..][..len])
    }
}

impl ErrorType for MappedFlash<'_> {
    type Error = FlashError;
}

impl ReadNorFlash for MappedFlash<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), FlashError> {
        nor_flash::check_read(self, offset, bytes.len())?;
        bytes.copy_from_slice(&self.memory[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.memory.len()
    }
}

impl NorFlash for MappedFlash<'_> {
    const WRITE_SIZE: usize = <HostFlash>::WRITE_SIZE;
    const ERASE_SIZE: usize = <HostFlash>::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), FlashError> {
        self.file.erase(from, to)?;
        self.refresh(from, (to - from) as usize)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        self.file.write(offset, bytes)?;
        self.refresh(offset, bytes.len())
    }
}
