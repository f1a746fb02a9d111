//! Benchmark: ML-DSA-44 verification by the crate `libcrux-ml-dsa`.

#![no_std]
#![no_main]

use libcrux_ml_dsa::ml_dsa_44::{MLDSA44Signature, MLDSA44VerificationKey, portable};

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), ()> {
    let key = MLDSA44VerificationKey::new((*key).try_into().map_err(drop)?);
    let signature = MLDSA44Signature::new((*signature).try_into().map_err(drop)?);
    portable::verify(&key, message, &[], &signature).map_err(drop)
}

pqmote_firmware::program!(verify);
