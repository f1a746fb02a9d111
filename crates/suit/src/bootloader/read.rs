//! Reading an envelope or an image from flash.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::bytes::Aligned;

use super::arch::Stored;
use super::fence::Fenced;
use super::shape::Image;
use crate::decryptor::Keystream;
use crate::digest::Hashes;
use crate::header::{self, HEADER_LEN, MAGIC, VERSION};
use crate::{CHUNK_LEN, Error};

/// Copies a stored envelope to `buffer`, where it cannot change between its check and its use.
#[inline(always)]
pub(super) fn read_envelope<'b, const ENVELOPE_LEN: usize>(
    flash: &mut Fenced<impl NorFlash>,
    range: &Range<u32>,
    buffer: &'b mut Stored<ENVELOPE_LEN>,
) -> Result<&'b [u8], Error> {
    const HEADER: usize = HEADER_LEN as usize;
    let stored = buffer.bytes();
    flash.read(range.start, stored, HEADER)?;
    let &[MAGIC, version, len, checksum, ..] = stored.as_chunks().0 else {
        return Err(Error::NoImage);
    };
    let len = u32::from_le_bytes(len);
    if len > (range.end - range.start).saturating_sub(HEADER_LEN) {
        return Err(Error::DamagedEnvelope);
    }
    if len as usize > ENVELOPE_LEN {
        return Err(Error::BufferTooSmall);
    }
    // With the header again, since a word can be longer than that.
    flash.read(range.start, stored, HEADER + len as usize)?;
    let envelope = &stored[HEADER..][..len as usize];
    if header::of_parts(version, &[envelope])[3] != checksum {
        return Err(Error::DamagedEnvelope);
    }
    if version == VERSION { Ok(envelope) } else { Err(Error::UnsupportedStoredVersion) }
}

/// Passes over an image.
pub(super) struct Reader<'r, W> {
    pub(super) image: &'r Image<'r>,
    pub(super) feed_watchdog: &'r mut W,
    pub(super) chunk: &'r mut Aligned<CHUNK_LEN>,
}

// The hashes and the keystream are plain arguments, so that the linker's optimiser folds constant ones.
impl<W: FnMut()> Reader<'_, W> {
    /// Fails unless the image at `start` has its digest.
    #[inline(never)]
    pub(super) fn check(
        &mut self,
        hashes: &Hashes<'_>,
        flash: &mut Fenced<impl NorFlash>,
        start: u32,
        keystream: Option<&Keystream<'_>>,
    ) -> Result<(), Error> {
        self.image.digest.compare(
            hashes,
            Error::ImageMismatch,
            #[inline(always)]
            |hasher| {
                self.scan(
                    flash,
                    start,
                    keystream,
                    #[inline(always)]
                    |_, chunk, len| Ok(hasher.update(&chunk[..len])?),
                )
            },
        )
    }

    /// Shows `visit` each chunk's offset, its buffer and its length.
    #[inline(always)]
    pub(super) fn scan(
        &mut self,
        flash: &mut Fenced<impl NorFlash>,
        start: u32,
        keystream: Option<&Keystream<'_>>,
        mut visit: impl FnMut(u32, &mut [u8; CHUNK_LEN], usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (chunk, mut offset) = (&mut self.chunk.0, 0);
        while offset < self.image.len {
            let len = (self.image.len - offset).min(CHUNK_LEN);
            (self.feed_watchdog)();
            flash.read(start + offset as u32, chunk, len)?;
            if let Some(keystream) = keystream {
                keystream.apply(offset as u32, &mut chunk[..len]);
            }
            visit(offset as u32, chunk, len)?;
            offset += len;
        }
        Ok(())
    }
}
