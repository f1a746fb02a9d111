//! Benchmark: LMS verification of a signature that comes from a reader.

#![no_std]
#![no_main]

use pqmote::hash::Sha256;
use pqmote::lms::{ReadError, SignatureReader, VerifyingKey};
use pqmote::prelude::*;

/// Stands in for the driver of an external flash.
struct Flash<'a>(&'a [u8]);

#[derive(Debug, defmt::Format)]
struct OutOfBounds;

impl SignatureReader for Flash<'_> {
    type Error = OutOfBounds;

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), OutOfBounds> {
        buffer.copy_from_slice(self.0.get(offset..offset + buffer.len()).ok_or(OutOfBounds)?);
        Ok(())
    }
}

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), ReadError<OutOfBounds>> {
    let key = VerifyingKey::hss(Sha256, key)?;
    let mut verification = key.begin_from_reader(Flash(signature), signature.len());
    verification.update(message);
    verification.finish()
}

pqmote_firmware::program!(verify);
