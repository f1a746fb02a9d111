//! Benchmark: ML-DSA-44 verification by the crate `ml-dsa`.

#![no_std]
#![no_main]

use ml_dsa::{MlDsa44, Signature, VerifyingKey};

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), ()> {
    let key = VerifyingKey::<MlDsa44>::decode((*key).try_into().map_err(drop)?);
    let signature = Signature::decode((*signature).try_into().map_err(drop)?).ok_or(())?;
    key.verify_with_context(message, &[], &signature).then_some(()).ok_or(())
}

pqmote_firmware::program!(verify);
