//! The two passes over a bank. Each reads all that it checks from flash.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::bytes::Aligned;

use super::Bootloader;
use super::arch::{self, Stored};
use super::fence::Fenced;
use super::read::{Reader, read_envelope};
use super::shape::{Envelope, Image, Manifest};
use crate::choice::Attempt;
use crate::digest::Hashes;
use crate::record::{Mark, Record};
use crate::{Algorithm, CHUNK_LEN, Error, Stage, StorageError, TrustedKey, cose};

/// The jump reads a stack pointer and an entry point, which the digest must cover.
const SHORTEST_IMAGE: usize = 8;

/// The drivers, and the buffer that an image passes through.
pub(super) struct Board<'c, B, R, W> {
    pub(super) banks: Fenced<B>,
    pub(super) run: Fenced<R>,
    pub(super) feed_watchdog: W,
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
        buffer: &mut Stored<ENVELOPE_LEN>,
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
        buffer: &mut Stored<ENVELOPE_LEN>,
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
        buffer: &'b mut Stored<ENVELOPE_LEN>,
        manifest: &mut Manifest<'b>,
    ) -> Result<(), Error> {
        let (trust, envelope) = (&self.trust, &mut Envelope::default());
        (board.feed_watchdog)();
        let range = &self.layout.envelopes[usize::from(bank)];
        envelope.read(read_envelope(&mut board.banks, range, buffer)?)?;
        trust.check_not_empty()?;
        let generation = trust.latest_generation(
            #[inline(always)]
            |key| has_signed(key, envelope, &trust.hashes),
        )?;
        envelope.digest.compare(&trust.hashes, Error::ManifestMismatch, |hasher| {
            Ok(hasher.update(envelope.manifest)?)
        })?;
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
        board: &mut Board<'_, impl NorFlash, impl NorFlash, impl FnMut()>,
        bank: bool,
        image: &Image<'_>,
    ) -> Result<(), Error> {
        let Board { banks, run, feed_watchdog, chunk } = board;
        let (hashes, reader) = (&self.trust.hashes, &mut Reader { image, feed_watchdog, chunk });
        match &self.layout.run {
            Some(range) => reader.check(hashes, run, range.start, None),
            None => reader.check(hashes, banks, self.image_range(bank)?.start, None),
        }
    }

    /// Copies a bank's image to `RUN`, if it is intact. If there is no such place, fails with `cause`.
    #[inline(always)]
    fn copy(
        &self,
        board: &mut Board<'_, impl NorFlash, impl NorFlash, impl FnMut()>,
        bank: bool,
        image: &Image<'_>,
        cause: Error,
    ) -> Result<(), Error> {
        let Board { banks, run, feed_watchdog, chunk } = board;
        let (from, to) =
            (self.image_range(bank)?.start, self.layout.run.as_ref().ok_or(cause)?.start);
        let decryptor;
        let keystream = match self.key {
            Some(_) => {
                decryptor = self.decryptor();
                &decryptor.for_reading(image.encryption)?
            }
            None if image.encryption.is_empty() => &None,
            None => return Err(Error::NoDecryptionKey),
        };
        let (keystream, reader) = (keystream.as_ref(), &mut Reader { image, feed_watchdog, chunk });
        reader.check(&self.trust.hashes, banks, from, keystream)?;
        reader.scan(banks, from, keystream, |offset, chunk, len| run.write(to + offset, chunk, len))
    }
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
