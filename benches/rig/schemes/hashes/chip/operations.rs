//! Hashing a message.

use pqmote::hash::{Hash, Hasher, Sha256};
use pqmote::sig::VerifyError;
use pqmote_core::keccak::Sha3_256;
use pqmote_runtime::expect::{Refusal, expect_message};

use super::inputs::Hashing;

pub fn sha256(input: &Hashing<'_>) -> Result<(), VerifyError> {
    let (mut hasher, mut digest) = (Sha256.hasher(), [0; 32]);
    hasher.update(input.message)?;
    hasher.finish(&mut digest)?;
    if digest.iter().eq(input.digest) { Ok(()) } else { Err(VerifyError::Mismatch) }
}

/// Below 136 bytes, that is one Keccak-f1600.
pub fn sha3_256(input: &Hashing<'_>) -> Result<(), Refusal> {
    let mut digest = [0; 32];
    Sha3_256::new().absorb(input.message).finish(&mut digest);
    expect_message(&digest, input.digest)
}
