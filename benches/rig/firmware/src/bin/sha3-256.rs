//! Benchmark: SHA3-256 of a message. Below 136 bytes, that is one Keccak-f1600.

#![no_std]
#![no_main]

use pqmote_core::keccak::Sha3_256;
use pqmote_firmware::kex::{Refusal, expect_message};

fn hash([message, expected]: &[&[u8]; 2]) -> Result<(), Refusal> {
    let mut digest = [0; 32];
    Sha3_256::new().absorb(message).finish(&mut digest);
    expect_message(&digest, expected)
}

pqmote_firmware::program!(hash);
