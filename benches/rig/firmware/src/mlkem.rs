//! The operations of the ML-KEM benchmarks, which differ in their parameter set alone.

use pqmote::Secret;
use pqmote::mlkem::{EncapsulationKey, ExpandedKey, ParameterSet};

use crate::kex::{Recorded, Refusal, expect_message, expect_shared};

/// From the seed to both encoded keys.
#[inline(always)]
pub fn generate<P: ParameterSet, const N: usize>(
    [seed, expected]: &[&[u8]; 2],
    out: &mut Secret<N>,
) -> Result<(), Refusal> {
    expect_message(ExpandedKey::<P>::generate(&mut Recorded(seed), out)?.expose(), expected)
}

/// With the check of the encoded key.
#[inline(always)]
pub fn encapsulate<P: ParameterSet>(
    [key, random, expected, secret]: &[&[u8]; 4],
    out: &mut [u8],
) -> Result<(), Refusal> {
    let key = EncapsulationKey::<P>::new(key)?;
    let (shared, ciphertext) = key.encapsulate(&mut Recorded(random), out)?;
    expect_message(ciphertext, expected)?;
    expect_shared(&shared, secret)
}

/// With the checks of the expanded key.
#[inline(always)]
pub fn decapsulate<P: ParameterSet>(
    [key, ciphertext, expected]: &[&[u8]; 3],
) -> Result<(), Refusal> {
    expect_shared(&ExpandedKey::<P>::new(key)?.decapsulate(ciphertext)?, expected)
}
