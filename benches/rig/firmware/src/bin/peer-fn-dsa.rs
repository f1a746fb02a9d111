//! Benchmark: Falcon-512 verification by the crate `fn-dsa-vrfy`.

#![no_std]
#![no_main]

use fn_dsa_vrfy::{DOMAIN_NONE, HASH_ID_ORIGINAL_FALCON, VerifyingKey, VerifyingKey512};

fn verify([key, message, signature]: &[&[u8]; 3]) -> Result<(), ()> {
    let key = VerifyingKey512::decode(key).ok_or(())?;
    key.verify(signature, &DOMAIN_NONE, &HASH_ID_ORIGINAL_FALCON, message).then_some(()).ok_or(())
}

pqmote_firmware::program!(verify);
