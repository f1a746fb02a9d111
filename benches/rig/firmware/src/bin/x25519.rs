//! Benchmark: one X25519 scalar multiplication. Every point costs the same as the base point.

#![no_std]
#![no_main]

use pqmote::kex::{KeyExchange, X25519};
use pqmote_firmware::kex::{Recorded, Refusal, expect_message};

fn multiply([scalar, expected]: &[&[u8]; 2]) -> Result<(), Refusal> {
    expect_message(X25519::offer(&mut Recorded(scalar), &mut [0; 32])?.1, expected)
}

pqmote_firmware::program!(multiply);
