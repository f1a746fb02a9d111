//! A serial NOR flash of up to 16 MiB, with the commands that the W25Q and MX25 families share.

use embedded_hal::spi::{Operation, SpiDevice};
use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};

const PAGE_PROGRAM: u8 = 0x02;
const READ: u8 = 0x03;
const READ_STATUS: u8 = 0x05;
const WRITE_ENABLE: u8 = 0x06;
const SECTOR_ERASE: u8 = 0x20;
const BUSY: u8 = 1;

/// One program command wraps around within a page of this size.
const PAGE_LEN: usize = 256;
const POLL_NS: u32 = 100_000;
/// A second. A chip that is absent reads as busy for ever.
const POLLS: u32 = 10_000;

type Result<T> = core::result::Result<T, NorFlashErrorKind>;

pub struct SpiFlash<S> {
    spi: S,
    capacity: u32,
}

fn addressed(command: u8, address: u32) -> [u8; 4] {
    let [_, high, middle, low] = address.to_be_bytes();
    [command, high, middle, low]
}

impl<S: SpiDevice> SpiFlash<S> {
    pub fn new(spi: S, capacity: u32) -> Self {
        Self { spi, capacity }
    }

    fn transact(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<()> {
        self.spi.transaction(operations).or(Err(NorFlashErrorKind::Other))
    }

    /// It also comes before each command: the chip may still be busy from before a reset.
    fn wait(&mut self) -> Result<()> {
        for _ in 0..POLLS {
            let mut status = [0];
            self.transact(&mut [Operation::Write(&[READ_STATUS]), Operation::Read(&mut status)])?;
            if status[0] & BUSY == 0 {
                return Ok(());
            }
            self.transact(&mut [Operation::DelayNs(POLL_NS)])?;
        }
        Err(NorFlashErrorKind::Other)
    }

    fn change(&mut self, command: u8, address: u32, data: &[u8]) -> Result<()> {
        self.wait()?;
        self.transact(&mut [Operation::Write(&[WRITE_ENABLE])])?;
        self.transact(&mut [
            Operation::Write(&addressed(command, address)),
            Operation::Write(data),
        ])?;
        self.wait()
    }
}

impl<S> ErrorType for SpiFlash<S> {
    type Error = NorFlashErrorKind;
}

impl<S: SpiDevice> ReadNorFlash for SpiFlash<S> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<()> {
        check_read(self, offset, bytes.len())?;
        self.wait()?;
        self.transact(&mut [Operation::Write(&addressed(READ, offset)), Operation::Read(bytes)])
    }

    fn capacity(&self) -> usize {
        self.capacity as usize
    }
}

impl<S: SpiDevice> NorFlash for SpiFlash<S> {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 4096;

    fn erase(&mut self, from: u32, to: u32) -> Result<()> {
        check_erase(self, from, to)?;
        (from..to).step_by(Self::ERASE_SIZE).try_for_each(|at| self.change(SECTOR_ERASE, at, &[]))
    }

    fn write(&mut self, mut offset: u32, mut bytes: &[u8]) -> Result<()> {
        check_write(self, offset, bytes.len())?;
        while !bytes.is_empty() {
            let part;
            (part, bytes) = bytes.split_at(bytes.len().min(PAGE_LEN - offset as usize % PAGE_LEN));
            self.change(PAGE_PROGRAM, offset, part)?;
            offset += part.len() as u32;
        }
        Ok(())
    }
}
