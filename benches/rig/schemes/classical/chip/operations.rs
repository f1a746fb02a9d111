//! The operations of the benchmarks, each from the encoded key.

use pqmote::kex::{KeyExchange, X25519};
use pqmote::sig::{FormatError, KeyPair, Sha2, Signer, Verifier, VerifyError, p256, p384, rsa};
use pqmote_runtime::expect::{Recorded, Refusal, expect_message};
use pqmote_runtime::inputs::{KeyGeneration, Signing, Verification};

pub fn verify<K: KeyPair>(signed: &Verification<'_>) -> Result<(), VerifyError> {
    K::verifying_key(signed.key)?.verify(signed.message, signed.signature)
}

/// The key is uncompressed, and the message is a digest.
pub fn verify_p256_digest(signed: &Verification<'_>) -> Result<(), VerifyError> {
    let digest = signed.message.first_chunk().ok_or(FormatError::Truncated)?;
    p256::VerifyingKey::new(signed.key)?.verify_digest(digest, signed.signature)
}

pub fn verify_p384(signed: &Verification<'_>) -> Result<(), VerifyError> {
    p384::VerifyingKey::new(signed.key)?.verify(Sha2::SHA_384, signed.message, signed.signature)
}

/// The key is the modulus, for the exponent 65,537.
pub fn verify_rsa(signed: &Verification<'_>) -> Result<(), VerifyError> {
    rsa::VerifyingKey::new(signed.key, &[1, 0, 1])?.verify_pkcs1(
        Sha2::SHA_256,
        signed.message,
        signed.signature,
    )
}

pub fn sign<K: KeyPair + Signer>(input: &Signing<'_>) -> Result<(), ()> {
    let (mut key, mut out) = (K::from_bytes(input.key).map_err(drop)?, [0; 64]);
    let signature = key.sign(input.message, &mut Recorded(input.random), &mut out).map_err(drop)?;
    expect_message(signature, input.signature).map_err(drop)
}

/// One X25519 scalar multiplication. Every point costs the same as the base point.
pub fn multiply(KeyGeneration { random, key }: &KeyGeneration<'_>) -> Result<(), Refusal> {
    expect_message(X25519::offer(&mut Recorded(random), &mut [0; 32])?.1, key)
}
