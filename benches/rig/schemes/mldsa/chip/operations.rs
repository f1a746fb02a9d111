//! The operations of the ML-DSA benchmarks, which differ in their parameter set alone.

use pqmote::Secret;
use pqmote::mldsa::{
    ExpandedKey, KeyError, MlDsa44, ParameterSet, PreparedKey, SignError, SmallKey, VerifyingKey,
};
use pqmote::sig::{Signer, Verifier, VerifyError};
use pqmote_runtime::expect::{Recorded, expect_message};
use pqmote_runtime::inputs::{KeyGeneration, Signing, Verification};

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
pub fn verify<P: ParameterSet>(
    Verification { key, message, signature }: &Verification<'_>,
) -> Result<(), VerifyError> {
    VerifyingKey::<P>::new(key)?.verify(message, signature)
}

/// The same in the least memory.
#[inline(always)]
pub fn verify_small<P: ParameterSet>(signed: &Verification<'_>) -> Result<(), VerifyError> {
    SmallKey::<P>::new(signed.key)?.verify(signed.message, signed.signature)
}

/// The same with a prepared key, which is read where the host put it.
pub fn verify_prepared<P: ParameterSet>(signed: &Verification<'_>) -> Result<(), VerifyError> {
    PreparedKey::<P>::new(signed.key)?.verify(signed.message, signed.signature)
}

/// From the seed to the expanded key.
#[inline(always)]
pub fn generate<P: ParameterSet, const N: usize>(
    KeyGeneration { random: seed, key: expected }: &KeyGeneration<'_>,
    out: &mut Secret<N>,
) -> Result<(), Refusal> {
    let key = ExpandedKey::<P>::generate(&mut Recorded(seed), out).or(Err(Refusal::ShortSeed))?;
    expect_message(key.expose(), expected).or(Err(Refusal::OtherResult))
}

/// Makes a hedged signature in `out`, from the encoded key.
#[inline(always)]
pub fn sign<P: ParameterSet, const N: usize>(
    Signing { key, message, random, signature: expected }: &Signing<'_>,
    out: &mut [u8; N],
) -> Result<(), Refusal> {
    let mut key = ExpandedKey::<P>::new(key).map_err(Refusal::Key)?;
    let signature = key.sign(message, &mut Recorded(random), out).map_err(Refusal::Sign)?;
    expect_message(signature, expected).or(Err(Refusal::OtherResult))
}

/// The same with a workspace, which is on the stack and is filled for this one signature.
pub fn sign_with_workspace<const N: usize>(
    Signing { key, message, random, signature: expected }: &Signing<'_>,
    out: &mut [u8; N],
) -> Result<(), Refusal> {
    let (key, mut workspace) = (ExpandedKey::<MlDsa44>::new(key), [0; MlDsa44::WORKSPACE_LEN]);
    let mut key = key.and_then(|key| key.with_workspace(&mut workspace)).map_err(Refusal::Key)?;
    let signature = key.sign(message, &mut Recorded(random), out).map_err(Refusal::Sign)?;
    expect_message(signature, expected).or(Err(Refusal::OtherResult))
}
