//! Benchmark: LMS verification with the tuned SHA-256.

#![no_std]
#![no_main]

use pqmote::hash::Sha256;
use pqmote::lms::VerifyingKey;
use pqmote::sig::{Verifier, VerifyError};

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    VerifyingKey::hss(Sha256, key)?.verify(message, signature)
}

pqmote_firmware::program!(verify);
