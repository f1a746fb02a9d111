//! Benchmark: LMS verification with SHAKE256.

#![no_std]
#![no_main]

use pqmote::hash::Shake256;
use pqmote::lms::VerifyingKey;
use pqmote::sig::{Verifier, VerifyError};

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    VerifyingKey::hss(Shake256, key)?.verify(message, signature)
}

pqmote_firmware::program!(verify);
