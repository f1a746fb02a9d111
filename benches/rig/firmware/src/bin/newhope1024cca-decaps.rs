//! Benchmark: NewHope1024-CCA decapsulation, from the encoded key.

#![no_std]
#![no_main]

use pqmote::rlwe::ExpandedKey;
use pqmote_firmware::kex::{Refusal, expect_shared};

fn decapsulate([key, ciphertext, expected]: &[&[u8]; 3]) -> Result<(), Refusal> {
    expect_shared(&ExpandedKey::<1024>::new(key)?.decapsulate(ciphertext)?, expected)
}

pqmote_firmware::program!(decapsulate);
