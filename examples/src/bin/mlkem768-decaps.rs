//! Benchmark: ML-KEM-768 decapsulation, with the checks of the expanded key.

#![no_std]
#![no_main]

use pqmote::mlkem::{ExpandedKey, MlKem768};
use pqmote_firmware::kex::{Refusal, expect_shared};

fn decapsulate([key, ciphertext, expected]: &[&[u8]; 3]) -> Result<(), Refusal> {
    expect_shared(&ExpandedKey::<MlKem768>::new(key)?.decapsulate(ciphertext)?, expected)
}

pqmote_firmware::program!(decapsulate);
