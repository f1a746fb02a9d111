//! Benchmark: ECDSA P-256 verification by the `p256` crate, from an uncompressed key and a digest.

#![no_std]
#![no_main]

use p256::ecdsa::signature::hazmat::PrehashVerifier;
use p256::ecdsa::{Error, Signature, VerifyingKey};
use pqmote::sig::VerifyError;

fn verify([key, digest, signature]: &[&[u8]; 3]) -> Result<(), Error> {
    VerifyingKey::from_sec1_bytes(key)?.verify_prehash(digest, &Signature::from_slice(signature)?)
}

pqmote_firmware::program!(|fields| verify(fields).map_err(|_| VerifyError::Mismatch));
