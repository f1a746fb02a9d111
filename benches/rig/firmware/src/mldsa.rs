//! The operations of the ML-DSA benchmarks, which differ in their parameter set alone.

use pqmote::Secret;
use pqmote::mldsa::{ExpandedKey, KeyError, ParameterSet, SignError, VerifyingKey};
use pqmote::sig::{Signer, Verifier, VerifyError};

use crate::kex::{Recorded, expect_message};

/// Why a sample was refused.
#[derive(defmt::Format)]
pub enum Refusal {
    /// The seed has too few bytes.
    ShortSeed,
    /// The private key was not accepted.
    Key(KeyError),
    /// Nothing was signed.
    Sign(SignError),
    /// The key or the signature is not the expected one.
    OtherResult,
}

/// Verifies in one call, from the encoded key.
#[inline(always)]
pub fn verify<P: ParameterSet>([key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    VerifyingKey::<P>::new(key)?.verify(message, signature)
}

/// From the seed to the expanded key.
#[inline(always)]
pub fn generate<P: ParameterSet, const N: usize>(
    [seed, expected]: &[&[u8]; 2],
    out: &mut Secret<N>,
) -> Result<(), Refusal> {
    let key = ExpandedKey::<P>::generate(&mut Recorded(seed), out).or(Err(Refusal::ShortSeed))?;
    expect_message(key.expose(), expected).or(Err(Refusal::OtherResult))
}

/// Makes a hedged signature in `out`, from the encoded key.
#[inline(always)]
pub fn sign<P: ParameterSet>(
    [key, message, random, expected]: &[&[u8]; 4],
    out: &mut [u8],
) -> Result<(), Refusal> {
    let mut key = ExpandedKey::<P>::new(key).map_err(Refusal::Key)?;
    let signature = key.sign(message, &mut Recorded(random), out).map_err(Refusal::Sign)?;
    expect_message(signature, expected).or(Err(Refusal::OtherResult))
}
