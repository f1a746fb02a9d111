//! The envelope that is kept with an image, to authenticate it again at each boot.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 4 | `PQSU` |
//! | 4 | the format version, 1 |
//! | 4 | the length of the envelope |
//! | 4 | the CRC-32C of the version and the envelope |
//! | that many | the envelope, with only its authentication wrapper and its manifest |
//!
//! Numbers are little-endian. Every version keeps this header, so a newer format is never taken
//! for damage.

use crc::{CRC_32_ISCSI, Crc, NoTable};
use pqmote_core::bytes::Aligned;

use crate::{Error, Manifest, Slot, StorageError, transfer};

const MAGIC: [u8; 4] = *b"PQSU";
const VERSION: [u8; 4] = 1_u32.to_le_bytes();
const HEADER_LEN: u32 = 16;
static CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISCSI);

/// The length of the envelope as it would be stored, if `slot` has room for it.
pub(crate) fn len_within(slot: &dyn Slot, manifest: &Manifest<'_>) -> Result<u32, Error> {
    let len: usize = manifest.envelope.stripped().iter().map(|part| part.len()).sum();
    let len = u32::try_from(len).ok().filter(|len| fits(slot, *len));
    Ok(len.ok_or(StorageError::TooLarge)?)
}

fn fits(slot: &dyn Slot, len: u32) -> bool {
    slot.capacity().checked_sub(HEADER_LEN).is_some_and(|room| len <= room)
}

/// Writes the envelope, and reads it back.
#[inline(never)]
pub(crate) fn write(slot: &mut dyn Slot, manifest: &Manifest<'_>) -> Result<(), Error> {
    let (len, [a, b, c, d]) = (len_within(slot, manifest)?, manifest.envelope.stripped());
    let mut crc = CRC.digest();
    [&VERSION, a, b, c, d].iter().for_each(|part| crc.update(part));
    let header = [MAGIC, VERSION, len.to_le_bytes(), crc.finalize().to_le_bytes()];
    let mut parts = [header.as_flattened(), a, b, c, d];
    transfer::store(slot, None, &mut |buffer| {
        let part = parts.iter_mut().find(|part| !part.is_empty());
        Ok(part.map_or(0, |part| transfer::take(part, buffer)))
    })?;
    check(slot).map(drop)
}

/// Checks the header and the checksum, and returns the length.
#[inline(never)]
fn check(slot: &mut dyn Slot) -> Result<u32, Error> {
    let mut header = Aligned([0; HEADER_LEN as usize]);
    slot.read(0, &mut header.0)?;
    let &[MAGIC, version, len, expected] = header.0.as_chunks().0 else {
        return Err(Error::NoImage);
    };
    let (len, mut crc) = (u32::from_le_bytes(len), CRC.digest());
    if !fits(slot, len) {
        return Err(Error::DamagedEnvelope);
    }
    crc.update(&version);
    transfer::scan(slot, HEADER_LEN..HEADER_LEN + len, &mut |part| {
        crc.update(part);
        Ok(())
    })?;
    if crc.finalize().to_le_bytes() != expected {
        return Err(Error::DamagedEnvelope);
    }
    if version == VERSION { Ok(len) } else { Err(Error::UnsupportedStoredVersion) }
}

/// Copies the envelope into `buffer`, where it cannot change between its check and its use.
pub(crate) fn read<'b>(slot: &mut dyn Slot, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
    let envelope = buffer.get_mut(..check(slot)? as usize).ok_or(Error::BufferTooSmall)?;
    slot.read(HEADER_LEN, envelope)?;
    Ok(envelope)
}
