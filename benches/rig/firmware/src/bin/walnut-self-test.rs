//! Self-test: the WalnutDSA kernel is the expected one, and agrees with its portable twin.

#![no_std]
#![no_main]

use pqmote::braid::walnut::{KERNEL, kernel_agrees_with_twin};

/// Tries one state of nine 64-bit words with each 32-bit word of `letters`.
fn compare([kernel, state, letters]: &[&[u8]; 3]) -> Result<(), &'static str> {
    if *kernel != KERNEL.as_bytes() {
        return Err("this build has another kernel");
    }
    let state: [_; 9] = state.as_chunks().0.try_into().map_err(|_| "a state has 72 bytes")?;
    let agrees = |letters: &[u8; 4]| {
        kernel_agrees_with_twin(state.map(u64::from_le_bytes), u32::from_le_bytes(*letters))
    };
    if letters.as_chunks().0.iter().all(agrees) { Ok(()) } else { Err("the twins differ") }
}

pqmote_firmware::program!(compare);
