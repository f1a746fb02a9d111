//! Verifying, making a key and signing.

use pqmote::sig::{Signer, Verifier, VerifyError};
use pqmote::slhdsa::{
    ParameterSet, Sha2_128f, Sha2_128s, Sha2_192s, Sha2_256s, Shake128s, SigningKey, VerifyingKey,
};
use pqmote_runtime::expect::{Recorded, expect_message};
use pqmote_runtime::inputs::{KeyGeneration, Signing, Verification};

pub fn verify<P: ParameterSet>(signed: &Verification<'_>) -> Result<(), VerifyError> {
    VerifyingKey::<P>::new(signed.key)?.verify(signed.message, signed.signature)
}

pub fn verify_any(signed: &Verification<'_>) -> Result<(), VerifyError> {
    match signed.signature.len() {
        Sha2_192s::SIGNATURE_LEN => verify::<Sha2_192s>(signed),
        Sha2_256s::SIGNATURE_LEN => verify::<Sha2_256s>(signed),
        _ => verify::<Sha2_128s>(signed).or_else(|_| verify::<Shake128s>(signed)),
    }
}

pub fn generate(input: &KeyGeneration<'_>) -> Result<(), ()> {
    let key = SigningKey::<Sha2_128f>::generate(&mut Recorded(input.random)).map_err(drop)?;
    expect_message(key.public_key().as_bytes(), input.key).map_err(drop)
}

pub fn sign(input: &Signing<'_>) -> Result<(), ()> {
    let (mut key, out) = (
        SigningKey::<Sha2_128f>::from_bytes(input.key).map_err(drop)?,
        &mut [0; Sha2_128f::SIGNATURE_LEN],
    );
    let signature = key.sign(input.message, &mut Recorded(input.random), out).map_err(drop)?;
    expect_message(signature, input.signature).map_err(drop)
}
