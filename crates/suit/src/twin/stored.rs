//! Writing and reading the envelope that is kept with an image, behind its [header](crate::header).

use pqmote_core::bytes::Aligned;

use super::{Slot, transfer, twin};
use crate::header::{self, CRC, HEADER_LEN, MAGIC, VERSION};
use crate::{Error, Manifest, StorageError};

type Header = Aligned<{ HEADER_LEN as usize }>;

/// Fails unless `slot` has room for the envelope as it would be stored.
pub(super) fn check_room(
    slot: &(impl Slot + ?Sized),
    manifest: &Manifest<'_>,
) -> Result<(), Error> {
    let len: usize = manifest.envelope.stripped().iter().map(|part| part.len()).sum();
    let fits = u32::try_from(len).is_ok_and(|len| fits(slot, len));
    if fits { Ok(()) } else { Err(StorageError::TooLarge.into()) }
}

fn fits(slot: &(impl Slot + ?Sized), len: u32) -> bool {
    slot.capacity().checked_sub(HEADER_LEN).is_some_and(|room| len <= room)
}

/// Writes the envelope, and reads it back.
#[twin]
#[inline(never)]
pub(super) async fn write(
    slot: &mut (impl Slot + ?Sized),
    manifest: &Manifest<'_>,
) -> Result<(), Error> {
    let (header, [a, b, c, d]) = (header::of(manifest.envelope), manifest.envelope.stripped());
    transfer::store(slot, None, None, &[header.as_flattened(), a, b, c, d]).await?;
    let found = &mut Aligned([0; _]);
    check(slot, found).await?;
    if found.0 == header.as_flattened() { Ok(()) } else { Err(Error::ManifestMismatch) }
}

/// Reads the header, checks it and the checksum, and returns the length.
#[twin]
#[inline(never)]
async fn check(slot: &mut (impl Slot + ?Sized), header: &mut Header) -> Result<u32, Error> {
    slot.read(0, &mut header.0).await?;
    let &[MAGIC, version, len, expected] = header.0.as_chunks().0 else {
        return Err(Error::NoImage);
    };
    let (len, mut crc) = (u32::from_le_bytes(len), CRC.digest());
    if !fits(slot, len) {
        return Err(Error::DamagedEnvelope);
    }
    crc.update(&version);
    let add: transfer::Visit = &mut |part| {
        crc.update(part);
        Ok(())
    };
    transfer::scan(slot, HEADER_LEN..HEADER_LEN + len, add).await?;
    if crc.finalize().to_le_bytes() != expected {
        return Err(Error::DamagedEnvelope);
    }
    if version == VERSION { Ok(len) } else { Err(Error::UnsupportedStoredVersion) }
}

/// Copies the envelope into `buffer`, where it cannot change between its check and its use.
#[twin]
pub(super) async fn read<'b>(
    slot: &mut (impl Slot + ?Sized),
    buffer: &'b mut [u8],
) -> Result<&'b [u8], Error> {
    let len = check(slot, &mut Aligned([0; _])).await?;
    let envelope = buffer.get_mut(..len as usize).ok_or(Error::BufferTooSmall)?;
    slot.read(HEADER_LEN, envelope).await?;
    Ok(envelope)
}
