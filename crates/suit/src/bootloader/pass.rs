//! The two passes over a bank. Each reads all that it checks from flash.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::bytes::Aligned;
use pqmote_core::hash::Digest;

use super::Bootloader;
use super::arch;
use super::fence::{Fenced, Stored};
use super::shape::{self, Envelope, Image, Manifest};
use crate::choice::Attempt;
use crate::decryptor::Keystream;
use crate::digest::{Feed, Hashes};
use crate::header::{self, HEADER_LEN, MAGIC, VERSION};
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
        board: &mut Board<'_, impl NorFlash, impl NorFlash, impl FnMut()>,
        bank: bool,
        image: &Image<'_>,
    ) -> Result<(), Error> {
        let Board { banks, run, feed_watchdog, chunk } = board;
        let (hashes, reader) = (&self.trust.hashes, &mut Reader::new(image, feed_watchdog, chunk));
        match &self.layout.run {
            Some(range) => reader.check(hashes, run, range.start),
            None => reader.check(hashes, banks, self.image_range(bank)?.start),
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
        let mut copy = |keystream: Option<&Keystream<'_>>| {
            let mut reader = Reader::new(image, feed_watchdog, chunk);
            reader.keystream = keystream;
            reader.check(&self.trust.hashes, banks, from)?;
            reader.scan(banks, from, |offset, chunk, len| run.write(to + offset, chunk, len))
        };
        match self.key {
            Some(_) => copy(self.decryptor().for_reading(image.encryption)?.as_ref()),
            None if image.encryption.is_empty() => copy(None),
            None => Err(Error::NoDecryptionKey),
        }
    }
}

/// Copies a stored envelope to `buffer`, where it cannot change between its check and its use.
#[inline(always)]
fn read_envelope<'b, const ENVELOPE_LEN: usize>(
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

/// Passes over an image.
struct Reader<'r, W> {
    image: &'r Image<'r>,
    keystream: Option<&'r Keystream<'r>>,
    feed_watchdog: &'r mut W,
    chunk: &'r mut Aligned<CHUNK_LEN>,
}

impl<'r, W: FnMut()> Reader<'r, W> {
    #[inline(always)]
    fn new(
        image: &'r Image<'r>,
        feed_watchdog: &'r mut W,
        chunk: &'r mut Aligned<CHUNK_LEN>,
    ) -> Self {
        Self { image, keystream: None, feed_watchdog, chunk }
    }

    /// Fails unless the image at `start` has its digest.
    #[inline(never)]
    fn check(
        &mut self,
        hashes: &Hashes<'_>,
        flash: &mut Fenced<impl NorFlash>,
        start: u32,
    ) -> Result<(), Error> {
        let digest = &self.image.digest;
        let feed: Feed = &mut move |hasher| {
            self.scan(flash, start, |_, chunk, len| Ok(hasher.update(&chunk[..len])?))
        };
        compare(hashes, digest, feed, Error::ImageMismatch)
    }

    /// Shows `visit` each chunk's offset, its buffer and its length.
    #[inline(always)]
    fn scan(
        &mut self,
        flash: &mut Fenced<impl NorFlash>,
        start: u32,
        mut visit: impl FnMut(u32, &mut [u8; CHUNK_LEN], usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (chunk, mut offset) = (&mut self.chunk.0, 0);
        while offset < self.image.len {
            let len = (self.image.len - offset).min(CHUNK_LEN);
            (self.feed_watchdog)();
            flash.read(start + offset as u32, chunk, len)?;
            self.keystream.inspect(|it| it.apply(offset as u32, &mut chunk[..len]));
            visit(offset as u32, chunk, len)?;
            offset += len;
        }
        Ok(())
    }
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
