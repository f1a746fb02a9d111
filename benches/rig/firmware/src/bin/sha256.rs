//! Benchmark: SHA-256 of a message, which is what each byte of an image costs.

#![no_std]
#![no_main]

use pqmote::hash::{Hash, Hasher, Sha256};
use pqmote::sig::VerifyError;

fn hash([message, expected]: &[&[u8]; 2]) -> Result<(), VerifyError> {
    let (mut hasher, mut digest) = (Sha256.hasher(), [0; 32]);
    hasher.update(message)?;
    hasher.finish(&mut digest)?;
    if digest.iter().eq(*expected) { Ok(()) } else { Err(VerifyError::Mismatch) }
}

pqmote_firmware::program!(hash);
