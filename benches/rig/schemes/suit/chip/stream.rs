//! Streams an image into a flash slot and hashes it there, to measure how that grows with its size.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use pqmote::suit::{Component, Error, FlashSlot, Payload, Policy, Scheme, TrustStore, TrustedKey};

use super::inputs::{MEASURED_DEVICE, Update};

const CAPACITY: u32 = 4 << 20;

/// No board has megabytes of flash. This one takes only the bytes of the image that the host
/// loaded, and so can read back from there what has been written.
struct Mirror<'a> {
    image: &'a [u8],
    written: usize,
}

impl ErrorType for Mirror<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Mirror<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let stored = self.image[..self.written].get(offset as usize..offset as usize + bytes.len());
        bytes.copy_from_slice(stored.ok_or(NorFlashErrorKind::OutOfBounds)?);
        Ok(())
    }

    fn capacity(&self) -> usize {
        CAPACITY as usize
    }
}

impl NorFlash for Mirror<'_> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 4096;

    fn erase(&mut self, from: u32, _: u32) -> Result<(), Self::Error> {
        self.written = self.written.min(from as usize);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        if offset as usize != self.written || !self.image[self.written..].starts_with(bytes) {
            return Err(NorFlashErrorKind::Other);
        }
        self.written += bytes.len();
        Ok(())
    }
}

pub fn update(Update { key, image, envelope }: &Update<'_>) -> Result<(), Error> {
    let keys = [TrustedKey::new(Scheme::LMS, key)];
    let manifest = TrustStore::new(&keys, Policy::POST_QUANTUM).authenticate(envelope)?;
    let slot = FlashSlot::new(Mirror { image, written: 0 }, 0..CAPACITY)?;
    manifest.update(&MEASURED_DEVICE, &mut Component::main(slot), &mut Payload::new(image))
}
