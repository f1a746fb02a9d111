//! Our signature in an MCUboot image.

use pqmote::hash::{Hash, Hasher, Sha256};
use pqmote::sig::sha512::Sha512;
use pqmote_mcuboot::{Error, Image, kind};

use crate::border;
use crate::schemes::is_hss;
use crate::slot::{Reader, Slot};
use crate::status::*;
use crate::verify::Key;

type Hashed<'a> = core::result::Result<&'a [u8], Error>;

/// The function with which MCUboot hashes an image.
#[derive(Debug)]
pub struct ImageHash {
    compute: for<'a> fn(&Image<'_, Reader>, &'a mut [u8; 64]) -> Hashed<'a>,
}

/// MCUboot's default.
#[unsafe(no_mangle)]
pub static PQMOTE_SHA256: ImageHash = ImageHash { compute: sha256 };
/// For MCUboot with ECDSA on P-384.
#[unsafe(no_mangle)]
pub static PQMOTE_SHA384: ImageHash = ImageHash {
    compute: |image, out| sha512(image, &mut { Sha512::SHA_384 }, out).map(|()| &out[..48]),
};
/// For MCUboot with `MCUBOOT_SHA512`.
#[unsafe(no_mangle)]
pub static PQMOTE_SHA512: ImageHash =
    ImageHash { compute: |image, out| sha512(image, &mut { Sha512::NEW }, out).map(|()| &out[..]) };

const PIECE_LEN: usize = 256;

fn sha256<'a>(image: &Image<'_, Reader>, out: &'a mut [u8; 64]) -> Hashed<'a> {
    let (mut hasher, mut outcome, out) = (Sha256.hasher(), Ok(()), &mut out.as_chunks_mut().0[0]);
    image
        .stream_hashed(&mut [0; PIECE_LEN], |piece| outcome = outcome.and(hasher.update(piece)))?;
    outcome.and(hasher.finish(out)).map(|()| &out[..]).or(Err(Error::Unreadable))
}

fn sha512(
    image: &Image<'_, Reader>,
    hasher: &mut Sha512,
    out: &mut [u8; 64],
) -> core::result::Result<(), Error> {
    image
        .stream_hashed(&mut [0; PIECE_LEN], |piece| hasher.update(piece))
        .map(|()| hasher.finish(out))
}

impl pqmote_mcuboot::Slot for Reader {
    fn size(&self) -> usize {
        self.size()
    }

    fn read(&self, offset: usize, buffer: &mut [u8]) -> core::result::Result<(), Error> {
        self.read(offset, buffer).then_some(()).ok_or(Error::Unreadable)
    }
}

fn code_for(error: Error) -> u32 {
    match error {
        Error::Unreadable => PQMOTE_ERROR_READ,
        Error::OldFormat | Error::BigEndian | Error::Encrypted | Error::Compressed => {
            PQMOTE_ERROR_UNSUPPORTED
        }
        _ => PQMOTE_ERROR_MALFORMED,
    }
}

/// Checks that `slot` starts with an image that `pqmote mcuboot sign` has signed with `key`. It hashes
/// the image itself, and looks at neither the stored hash nor the classical signature.
///
/// The signature is read into `buffer`, which needs the scheme's `_SIGNATURE_LEN`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqmote_mcuboot_verify(
    key: *const Key,
    hash: *const ImageHash,
    slot: *const Slot,
    buffer: *mut u8,
    buffer_len: usize,
) -> Status {
    status_of(|| {
        // SAFETY: the header's rules.
        let ((scheme, key), hash, slot) =
            unsafe { (Key::read(key)?, border::value(hash)?, Reader::new(slot)?) };
        // SAFETY: the header's rules.
        let buffer = unsafe {
            border::output((buffer, buffer_len), buffer_len, &[(key.as_ptr(), key.len())])
        }?;
        let kind = scheme.in_mcuboot.ok_or(PQMOTE_ERROR_UNSUPPORTED)?;
        // The signature is bare, so an HSS key loses its level count.
        let key = match kind == kind::LMS && is_hss(key) {
            true => key.strip_prefix(&1u32.to_be_bytes()).ok_or(PQMOTE_ERROR_KEY)?,
            false => key,
        };

        let (image, digest) = (Image::read(&slot).map_err(code_for)?, &mut [0; 64]);
        let digest = (hash.compute)(&image, digest).map_err(code_for)?;
        let mut refusal = PQMOTE_ERROR_UNSIGNED;
        // Several keys may have signed.
        for entry in image.entries() {
            let entry = entry.map_err(code_for)?;
            if entry.kind != kind {
                continue;
            }
            refusal = match buffer.get_mut(..entry.value.len()) {
                Some(signature) => {
                    slot.read(entry.value.start, signature)
                        .then_some(())
                        .ok_or(PQMOTE_ERROR_READ)?;
                    let Err(code) = scheme.verify(key, &[digest], signature) else { return Ok(()) };
                    code
                }
                None => PQMOTE_ERROR_SHORT_BUFFER,
            };
        }
        Err(refusal)
    })
}
