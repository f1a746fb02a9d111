//! Benchmark: ECDSA P-256 verification by the `p256` crate, from an uncompressed key and a digest.

#![no_std]
#![no_main]

use pqmote::sig::p256::VerifyingKey;
use pqmote::sig::{FormatError, VerifyError};

fn verify([key, digest, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    let digest = digest.first_chunk().ok_or(FormatError::Truncated)?;
    VerifyingKey::new(key)?.verify_digest(digest, signature)
}

pqmote_firmware::program!(verify);
