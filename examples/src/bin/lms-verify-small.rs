//! Benchmark: LMS verification in the `small` profile.

#![no_std]
#![no_main]

use pqmote::hash::Sha256Small;
use pqmote::lms::VerifyingKey;
use pqmote::sig::{Verifier, VerifyError};

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    VerifyingKey::hss(Sha256Small, key)?.verify(message, signature)
}

pqmote_firmware::program!(verify);
