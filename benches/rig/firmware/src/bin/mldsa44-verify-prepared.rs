//! Benchmark: ML-DSA-44 verification with a prepared key, read where the host put it.

#![no_std]
#![no_main]

use pqmote::mldsa::{MlDsa44, PreparedKey};
use pqmote::sig::{Verifier, VerifyError};

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    PreparedKey::<MlDsa44>::new(key)?.verify(message, signature)
}

pqmote_firmware::program!(verify);
