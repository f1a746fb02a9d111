//! NewHope-CCA decapsulation, from the encoded key.

use pqmote::rlwe::ExpandedKey;
use pqmote_runtime::expect::{Refusal, expect_shared};
use pqmote_runtime::inputs::Decapsulation;

pub fn decapsulate<const N: usize>(input: &Decapsulation<'_>) -> Result<(), Refusal> {
    expect_shared(&ExpandedKey::<N>::new(input.key)?.decapsulate(input.ciphertext)?, input.shared)
}
