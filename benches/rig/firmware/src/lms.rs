//! The operation of the LMS benchmarks, which differ in their hash alone.

use pqmote::hash::Hash;
use pqmote::lms::VerifyingKey;
use pqmote::sig::{Verifier, VerifyError};

/// Verifies in one call, from the encoded key.
#[inline(always)]
pub fn verify(hash: impl Hash, [key, message, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    VerifyingKey::hss(hash, key)?.verify(message, signature)
}
