//! `embassy-boot`'s DFU partition as flash that is erased a sector at a time.
//!
//! Its updater has no call that erases one sector. `write_firmware` erases each sector that it
//! comes to, unless that is the one that it erased last. So before a sector is written anew, this
//! makes sure that the updater was last in another.

use embassy_boot::FirmwareUpdaterError;
use embedded_storage::nor_flash::{ErrorType, NorFlashErrorKind};
use pqmote_core::bytes::Aligned;

use super::{FirmwareUpdater, NorFlash, ReadNorFlash, twin};

const WORD_LEN: usize = 32;

pub(super) struct Dfu<'e, 'u, D: NorFlash, P: NorFlash> {
    pub(super) embassy: &'e mut FirmwareUpdater<'u, D, P>,
    /// The length of the active partition. This one has a sector more, which the swap leaves behind.
    len: u32,
    /// The sector that the updater erased last, if that is known.
    last: Option<u32>,
}

fn failed(_: FirmwareUpdaterError) -> NorFlashErrorKind {
    NorFlashErrorKind::Other
}

#[twin]
impl<'e, 'u, D: NorFlash, P: NorFlash> Dfu<'e, 'u, D, P> {
    pub(super) fn new(embassy: &'e mut FirmwareUpdater<'u, D, P>, len: u32) -> Self {
        Self { embassy, len, last: None }
    }

    /// Writes a word of the extra sector. If the updater is there already it erases nothing, so the
    /// word is one that is still blank. If there is none, the updater is elsewhere.
    async fn step_aside(&mut self) -> Result<(), NorFlashErrorKind> {
        let (mut at, mut word) = (self.len, Aligned([0; WORD_LEN]));
        for offset in (0..D::ERASE_SIZE as u32).step_by(WORD_LEN) {
            let is_read = self.read(self.len + offset, &mut word.0).await.is_ok();
            if is_read && (word.0 == [0xFF; _] || word.0 == [0; _]) {
                at += offset;
                break;
            }
        }
        self.write(at, &Aligned([0x5A; WORD_LEN]).0).await
    }
}

impl<D: NorFlash, P: NorFlash> ErrorType for Dfu<'_, '_, D, P> {
    type Error = NorFlashErrorKind;
}

#[twin(AFIT)]
impl<D: NorFlash, P: NorFlash> ReadNorFlash for Dfu<'_, '_, D, P> {
    const READ_SIZE: usize = D::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.embassy.read_dfu(offset, bytes).await.map_err(failed)
    }

    fn capacity(&self) -> usize {
        self.len as usize
    }
}

#[twin(AFIT)]
impl<D: NorFlash, P: NorFlash> NorFlash for Dfu<'_, '_, D, P> {
    const WRITE_SIZE: usize = D::WRITE_SIZE;
    const ERASE_SIZE: usize = D::ERASE_SIZE;

    /// The sector is erased by the next write to it.
    async fn erase(&mut self, from: u32, _: u32) -> Result<(), Self::Error> {
        if self.last.is_none_or(|last| last == from) { self.step_aside().await } else { Ok(()) }
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.last = None;
        self.embassy.write_firmware(offset as usize, bytes).await.map_err(failed)?;
        let last_byte = offset + bytes.len().saturating_sub(1) as u32;
        self.last = Some(last_byte - last_byte % D::ERASE_SIZE as u32);
        Ok(())
    }
}
