//! A SUIT envelope and its image.

use pqmote::sig::{FormatError, VerifyError};
use pqmote::suit::{self, Algorithm, Component, Error, Identity, Policy, StorageError};
use pqmote::suit::{TrustStore, TrustedKey, VerifyParts};

use crate::border;
use crate::schemes::is_hss;
use crate::slot::{Reader, Slot};
use crate::status::*;
use crate::verify::{Key, Scheme};

/// The most keys that a `pqmote_device` can have.
pub const PQMOTE_MOST_KEYS: usize = 8;

/// Who a device is, and whom it trusts.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct Device {
    /// The keys that may sign. One that is listed twice counts once.
    pub keys: *const Key,
    /// How many there are.
    pub key_count: usize,
    /// How many of them must have signed: at least 1.
    pub signatures_needed: usize,
    /// As `pqmote suit show` prints it.
    pub vendor_id: [u8; 16],
    /// As `pqmote suit show` prints it.
    pub class_id: [u8; 16],
}

/// What was verified.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Update {
    /// Store it once the image has proved itself, as the next `lowest_sequence_number`.
    pub sequence_number: u64,
    /// The bytes at the start of the slot that are the image. The rest of the slot is not checked.
    pub image_len: usize,
}

/// Checks that `device`'s keys have signed `envelope`, that it is for that device, that its sequence
/// number is at least `lowest_sequence_number`, and that `slot` starts with its image.
///
/// It fills `update` only on success.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_suit_verify(
    device: *const Device,
    envelope: *const u8,
    envelope_len: usize,
    slot: *const Slot,
    lowest_sequence_number: u64,
    update: *mut Update,
) -> Status {
    status_of(|| {
        border::check(update)?;
        // SAFETY: the header's rules.
        let (device, envelope, reader) = unsafe {
            (*border::value(device)?, border::input(envelope, envelope_len)?, Reader::new(slot)?)
        };
        let Device { key_count, signatures_needed, .. } = device;
        if key_count > PQMOTE_MOST_KEYS || !(1..=key_count).contains(&signatures_needed) {
            return Err(PQMOTE_ERROR_POLICY);
        }
        // The places past `key_count` repeat the first key, and are left out of the store.
        // SAFETY: the header's rules.
        let mut keys = [unsafe { Checked::read(device.keys) }?; PQMOTE_MOST_KEYS];
        for (index, key) in keys.iter_mut().enumerate().take(key_count) {
            // SAFETY: the header's rules, for `key_count` keys.
            *key = unsafe { Checked::read(device.keys.add(index)) }?;
        }
        let trusted =
            keys.each_ref().map(|key| TrustedKey::from_parts(key.algorithm, key.bytes, key));

        let store =
            TrustStore::new(&trusted[..key_count], Policy::at_least(signatures_needed as u8));
        let manifest = store.authenticate(envelope).map_err(code_for)?;
        let sequence_number = manifest.sequence_number();
        if sequence_number < lowest_sequence_number {
            return Err(PQMOTE_ERROR_ROLLBACK);
        }
        let (identity, mut image) =
            (Identity::new(device.vendor_id, device.class_id), Image { reader, len: 0 });
        manifest.validate(&identity, &mut Component::main(&mut image)).map_err(code_for)?;
        // SAFETY: checked, and no input is in use any more.
        unsafe { update.write(Update { sequence_number, image_len: image.len }) };
        Ok(())
    })
}

/// A key of a scheme that SUIT has a number for.
#[derive(Clone, Copy)]
struct Checked {
    scheme: &'static Scheme,
    algorithm: Algorithm,
    bytes: &'static [u8],
}

impl Checked {
    unsafe fn read(key: *const Key) -> Result<Self> {
        // SAFETY: promised by the caller.
        let (scheme, bytes) = unsafe { Key::read(key) }?;
        match scheme.in_suit.ok_or(PQMOTE_ERROR_UNSUPPORTED)? {
            // COSE has only HSS, and in both forms one key would count twice.
            Algorithm::Lms if !is_hss(bytes) => Err(PQMOTE_ERROR_KEY),
            algorithm => Ok(Self { scheme, algorithm, bytes }),
        }
    }
}

impl VerifyParts for Checked {
    fn verify_parts(&self, message: &[&[u8]], signature: &[u8]) -> core::result::Result<(), Error> {
        self.scheme.verify(self.bytes, message, signature).map_err(|code| match code {
            PQMOTE_ERROR_KEY => Error::BadTrustedKey(FormatError::InvalidKey),
            _ => Error::Signature(VerifyError::Mismatch),
        })
    }
}

/// A slot, and how much of it has been read.
struct Image {
    reader: Reader,
    len: usize,
}

impl suit::Slot for Image {
    fn capacity(&self) -> u32 {
        self.reader.size().try_into().unwrap_or(u32::MAX)
    }

    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> core::result::Result<(), StorageError> {
        self.reader.read(offset as usize, buffer).then_some(()).ok_or(StorageError::Failed)?;
        self.len = self.len.max(offset as usize + buffer.len());
        Ok(())
    }

    fn write(&mut self, _: u32, _: &[u8]) -> core::result::Result<(), StorageError> {
        Err(StorageError::ReadOnly)
    }
}

fn code_for(error: Error) -> u32 {
    match error {
        Error::Malformed(_) => PQMOTE_ERROR_MALFORMED,
        Error::BadTrustedKey(_) => PQMOTE_ERROR_KEY,
        Error::Unsigned | Error::UnknownSigner | Error::PolicyNotMet => PQMOTE_ERROR_UNSIGNED,
        Error::Signature(_)
        | Error::ManifestMismatch
        | Error::SeverableMismatch
        | Error::WrongSize
        | Error::ImageMismatch
        | Error::ContentMismatch
        | Error::Storage(StorageError::TooLarge) => PQMOTE_ERROR_MISMATCH,
        Error::WrongVendor | Error::WrongClass | Error::WrongDevice | Error::WrongSlot => {
            PQMOTE_ERROR_WRONG_DEVICE
        }
        Error::Storage(_) => PQMOTE_ERROR_READ,
        _ => PQMOTE_ERROR_UNSUPPORTED,
    }
}
