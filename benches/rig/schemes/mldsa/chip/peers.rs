//! ML-DSA-44 verification by other crates.

use libcrux_ml_dsa::ml_dsa_44::{MLDSA44Signature, MLDSA44VerificationKey, portable};
use ml_dsa::{MlDsa44, Signature, VerifyingKey};
use pqmote_runtime::inputs::Verification;

pub fn libcrux(&Verification { key, message, signature }: &Verification<'_>) -> Result<(), ()> {
    let key = MLDSA44VerificationKey::new(key.try_into().map_err(drop)?);
    let signature = MLDSA44Signature::new(signature.try_into().map_err(drop)?);
    portable::verify(&key, message, &[], &signature).map_err(drop)
}

pub fn rust_crypto(&Verification { key, message, signature }: &Verification<'_>) -> Result<(), ()> {
    let key = VerifyingKey::<MlDsa44>::decode(key.try_into().map_err(drop)?);
    let signature = Signature::decode(signature.try_into().map_err(drop)?).ok_or(())?;
    key.verify_with_context(message, &[], &signature).then_some(()).ok_or(())
}
