//! Benchmark: P-256 signing, from the 32 bytes of the private key.

#![no_std]
#![no_main]

use pqmote::sig::Signer;
use pqmote::sig::p256::SigningKey;
use pqmote_firmware::kex::{Recorded, expect_message};

pqmote_firmware::program!(|[key, message, random, expected]| {
    let (mut key, mut out) = (SigningKey::from_bytes(key).map_err(drop)?, [0; 64]);
    let signature = key.sign(message, &mut Recorded(random), &mut out).map_err(drop)?;
    expect_message(signature, expected).map_err(drop)
});
