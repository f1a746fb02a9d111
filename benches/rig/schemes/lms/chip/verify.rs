//! The ways to verify, each from the encoded key.

use pqmote::hash::{Hash, Sha256};
use pqmote::lms::{ReadError, SignatureReader, VerifyingKey};
use pqmote::prelude::*;
use pqmote::sig::VerifyError;
use pqmote_runtime::inputs::Verification;

#[inline(always)]
pub fn in_one_call(hash: impl Hash, signed: &Verification<'_>) -> Result<(), VerifyError> {
    VerifyingKey::hss(hash, signed.key)?.verify(signed.message, signed.signature)
}

pub fn in_pages(
    Verification { key, message, signature }: &Verification<'_>,
) -> Result<(), VerifyError> {
    let key = VerifyingKey::hss(Sha256, key)?;
    let mut verification = key.begin(signature)?;
    for page in message.chunks(4096) {
        verification.update(page);
    }
    verification.finish()
}

/// Stands in for the driver of an external flash.
struct Flash<'a>(&'a [u8]);

#[derive(Debug, defmt::Format)]
pub struct OutOfBounds;

impl SignatureReader for Flash<'_> {
    type Error = OutOfBounds;

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), OutOfBounds> {
        buffer.copy_from_slice(self.0.get(offset..offset + buffer.len()).ok_or(OutOfBounds)?);
        Ok(())
    }
}

pub fn from_a_reader(
    Verification { key, message, signature }: &Verification<'_>,
) -> Result<(), ReadError<OutOfBounds>> {
    let key = VerifyingKey::hss(Sha256, key)?;
    let mut verification = key.begin_from_reader(Flash(signature), signature.len());
    verification.update(message);
    verification.finish()
}
