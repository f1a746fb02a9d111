//! The two passes over a bank. Each reads all that it checks from flash.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::bytes::Aligned;
use pqmote_core::hash::Digest;

use super::shape::{self, Envelope, Image, Manifest};
use super::{Bootloader, arch};
use crate::blocking::{Visit, scan_with_buffer};
use crate::choice::Attempt;
use crate::decryptor::Keystream;
use crate::digest::{Feed, Hashes};
use crate::header::{self, HEADER_LEN, MAGIC, VERSION};
use crate::record::{Mark, Record};
use crate::{Algorithm, CHUNK_LEN, Error, FlashSlot, Slot, Stage, StorageError, TrustedKey, cose};

/// The jump reads a stack pointer and an entry point, which the digest must cover.
const SHORTEST_IMAGE: usize = 8;

/// The drivers. Each slot is moved to whichever range is needed.
pub(super) struct Board<'c, B, R, W> {
    pub(super) banks: FlashSlot<B>,
    pub(super) run: FlashSlot<R>,
    pub(super) feed_watchdog: W,
    /// An image passes through here. In an inner frame, its bytes would lie next to return addresses,
    /// and one skipped change of the stack pointer would return to them.
    pub(super) chunk: &'c mut Aligned<CHUNK_LEN>,
}

// With `self` as a plain argument of each function, the linker's optimiser folds the constant into it.
impl<const ENVELOPE_LEN: usize> Bootloader<'_, ENVELOPE_LEN> {
    /// Puts a bank's image where it runs, and returns its address.
    #[inline(always)]
    pub(super) fn first_pass(
        &self,
        board: &mut Board<'_, impl NorFlash, impl NorFlash, impl FnMut()>,
        attempt: &mut Attempt<'_>,
        buffer: &mut [u8; ENVELOPE_LEN],
    ) -> Result<u32, Error> {
        let (bank, manifest) = (attempt.bank, &mut Manifest::default());
        self.authenticate(board, bank, buffer, manifest)?;
        attempt.admit(&manifest.mark)?;
        self.check_applies(bank, manifest)?;
        if let Err(cause) = self.check_in_place(board, bank, &manifest.image) {
            self.copy(board, bank, &manifest.image, cause)?;
            self.check_in_place(board, bank, &manifest.image)?;
        }
        Ok(arch::opaque(self.place(bank)?))
    }

    /// Checks what the first pass has left, and returns the complement of the image's address.
    #[inline(always)]
    pub(super) fn second_pass(
        &self,
        board: &mut Board<'_, impl NorFlash, impl NorFlash, impl FnMut()>,
        record: &Record,
        bank: bool,
        buffer: &mut [u8; ENVELOPE_LEN],
    ) -> Result<u32, Error> {
        let manifest = &mut Manifest::default();
        self.authenticate(board, bank, buffer, manifest)?;
        record.admit(&manifest.mark)?;
        // The application will confirm the candidate, so that must be the image that starts.
        let named = if record.stage == Stage::Trial { &record.candidate } else { &record.floor };
        if manifest.mark != *named {
            return Err(Error::Disturbed);
        }
        self.check_applies(bank, manifest)?;
        self.check_in_place(board, bank, &manifest.image)?;
        Ok(arch::opaque(!self.place(bank)?))
    }

    #[inline(always)]
    fn image_range(&self, bank: bool) -> Result<&Range<u32>, Error> {
        Ok(&self.layout.images.as_ref().ok_or(StorageError::BadRange)?[usize::from(bank)])
    }

    /// The address at which a bank's image runs.
    #[inline(always)]
    fn place(&self, bank: bool) -> Result<u32, Error> {
        Ok(match &self.layout.run {
            Some(run) => self.layout.flash_base.wrapping_add(run.start),
            None => self.layout.bank_base.wrapping_add(self.image_range(bank)?.start),
        })
    }

    /// Reads a bank's manifest, if it is authentic.
    #[inline(never)]
    fn authenticate<'b>(
        &self,
        board: &mut Board<'_, impl NorFlash, impl NorFlash, impl FnMut()>,
        bank: bool,
        buffer: &'b mut [u8; ENVELOPE_LEN],
        manifest: &mut Manifest<'b>,
    ) -> Result<(), Error> {
        let (trust, envelope) = (&self.trust, &mut Envelope::default());
        (board.feed_watchdog)();
        board.banks.move_to(&self.layout.envelopes[usize::from(bank)])?;
        envelope.read(read_envelope(&mut board.banks, buffer)?)?;
        trust.check_not_empty()?;
        let generation = trust.latest_generation(
            #[inline(always)]
            |key| has_signed(key, envelope, &trust.hashes),
        )?;
        let feed: Feed = &mut |hasher| Ok(hasher.update(envelope.manifest)?);
        compare(&trust.hashes, &envelope.digest, feed, Error::ManifestMismatch)?;
        manifest.mark = Mark::new(generation, 0, envelope.digest.bytes);
        manifest.read(envelope.manifest, bank, &trust.hashes)
    }

    #[inline(never)]
    fn check_applies(&self, bank: bool, manifest: &Manifest<'_>) -> Result<(), Error> {
        if manifest.vendor != self.device.vendor() {
            return Err(Error::WrongVendor);
        }
        if manifest.class != self.device.class() {
            return Err(Error::WrongClass);
        }
        self.check_len(bank, &manifest.image)
    }

    /// Fails unless an image fits its bank, and the place where it runs.
    #[inline(always)]
    pub(super) fn check_len(&self, bank: bool, image: &Image<'_>) -> Result<(), Error> {
        let fits = |range: &Range<u32>| image.len <= range.end.wrapping_sub(range.start) as usize;
        if !fits(self.image_range(bank)?) || !self.layout.run.as_ref().is_none_or(fits) {
            return Err(StorageError::TooLarge.into());
        }
        if image.len < SHORTEST_IMAGE { Err(Error::WrongSize) } else { Ok(()) }
    }

    #[inline(never)]
    fn check_in_place(
        &self,
        Board { banks, run, feed_watchdog, chunk }: &mut Board<
            '_,
            impl NorFlash,
            impl NorFlash,
            impl FnMut(),
        >,
        bank: bool,
        image: &Image<'_>,
    ) -> Result<(), Error> {
        let hashes = &self.trust.hashes;
        match &self.layout.run {
            Some(range) => check_image(hashes, run, range, image, None, (feed_watchdog, chunk)),
            None => check_image(
                hashes,
                banks,
                self.image_range(bank)?,
                image,
                None,
                (feed_watchdog, chunk),
            ),
        }
    }

    /// Copies a bank's image to `RUN`, if it is intact. If there is no such place, fails with `cause`.
    #[inline(always)]
    fn copy(
        &self,
        Board { banks, run, feed_watchdog, chunk }: &mut Board<
            '_,
            impl NorFlash,
            impl NorFlash,
            impl FnMut(),
        >,
        bank: bool,
        image: &Image<'_>,
        cause: Error,
    ) -> Result<(), Error> {
        run.move_to(self.layout.run.as_ref().ok_or(cause)?)?;
        let mut copy = |keystream: Option<&Keystream<'_>>| {
            let (range, mut offset) = (self.image_range(bank)?, 0);
            check_image(
                &self.trust.hashes,
                banks,
                range,
                image,
                keystream,
                (feed_watchdog, chunk),
            )?;
            scan_with_buffer(chunk, banks, 0..image.len as u32, keystream, &mut |chunk| {
                feed_watchdog();
                run.write(offset, chunk)?;
                offset += chunk.len() as u32;
                Ok(())
            })
        };
        match self.key {
            Some(_) => copy(self.decryptor().for_reading(image.encryption)?.as_ref()),
            None if image.encryption.is_empty() => copy(None),
            None => Err(Error::NoDecryptionKey),
        }
    }
}

/// Copies a stored envelope to `buffer`, where it cannot change between its check and its use.
fn read_envelope<'b>(slot: &mut impl Slot, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
    let stored = &mut Aligned([0; HEADER_LEN as usize]);
    slot.read(0, &mut stored.0)?;
    let &[magic, version, len, checksum] = stored.0.as_chunks().0 else {
        return Err(Error::NoImage);
    };
    if magic != MAGIC {
        return Err(Error::NoImage);
    }
    // Bounded twice, so that one skip cannot let the read overrun the stack.
    let (len, room) = (u32::from_le_bytes(len), buffer.len());
    let envelope =
        buffer.get_mut(..arch::opaque(len.min(room as u32)) as usize).ok_or(Error::Disturbed)?;
    if len as usize > room {
        return Err(Error::BufferTooSmall);
    }
    slot.read(HEADER_LEN, envelope)?;
    if header::of_parts(version, &[envelope])[3] != checksum {
        return Err(Error::DamagedEnvelope);
    }
    if version == VERSION { Ok(envelope) } else { Err(Error::UnsupportedStoredVersion) }
}

#[inline(always)]
fn has_signed(
    key: &TrustedKey<'_>,
    envelope: &Envelope<'_>,
    hashes: &Hashes<'_>,
) -> Result<(), Error> {
    let mut verdict = Err(Error::UnknownSigner);
    for signature in envelope.signatures() {
        if verdict.is_err_and(|cause| !cause.is_fault())
            && key.is_named_by(
                Algorithm::from_cose(signature.algorithm),
                Some(signature.key_id),
                hashes,
            )?
        {
            verdict = key
                .verify(&cose::to_be_signed(signature.protected, envelope.signed), signature.bytes);
        }
    }
    verdict
}

#[inline(never)]
fn check_image(
    hashes: &Hashes<'_>,
    slot: &mut FlashSlot<impl NorFlash>,
    range: &Range<u32>,
    image: &Image<'_>,
    keystream: Option<&Keystream<'_>>,
    (feed_watchdog, buffer): (&mut impl FnMut(), &mut Aligned<CHUNK_LEN>),
) -> Result<(), Error> {
    slot.move_to(range)?;
    let feed: Feed = &mut |hasher| {
        let visit: Visit = &mut |chunk| {
            feed_watchdog();
            Ok(hasher.update(chunk)?)
        };
        scan_with_buffer(buffer, slot, 0..image.len as u32, keystream, visit)
    };
    compare(hashes, &image.digest, feed, Error::ImageMismatch)
}

#[inline(never)]
fn compare(
    hashes: &Hashes<'_>,
    digest: &shape::Digest<'_>,
    feed: Feed<'_>,
    mismatch: Error,
) -> Result<(), Error> {
    let mut found = Digest::default();
    digest.hash(hashes)?.digest(feed, &mut found)?;
    if found == digest.bytes { Ok(()) } else { Err(mismatch) }
}
