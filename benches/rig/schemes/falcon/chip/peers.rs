//! Falcon-512 verification by the crate `fn-dsa-vrfy`.

use fn_dsa_vrfy::{DOMAIN_NONE, HASH_ID_ORIGINAL_FALCON, VerifyingKey, VerifyingKey512};
use pqmote_runtime::inputs::Verification;

pub fn fn_dsa(Verification { key, message, signature }: &Verification<'_>) -> Result<(), ()> {
    let key = VerifyingKey512::decode(key).ok_or(())?;
    key.verify(signature, &DOMAIN_NONE, &HASH_ID_ORIGINAL_FALCON, message).then_some(()).ok_or(())
}
