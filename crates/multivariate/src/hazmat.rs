//! For known answers only. **Whoever chooses the digests can make a GF(31) key use the same vinegars
//! twice**, since they depend on only 24 of its 40 digits.

use pqmote_core::hash::Digest;
use pqmote_sig::{Context, VerifyError};

use crate::{ParameterSet, SignError, SigningKey, SigningSet, VerifyingKey};

/// Signs as if `digest` were the SHA-256 of a message.
pub fn sign_digest<'o, P: SigningSet>(
    key: &SigningKey<'_, P>,
    digest: &Digest,
    out: &'o mut [u8],
) -> Result<&'o [u8], SignError> {
    key.sign_digest(digest, out)
}

/// Verifies as if `digest` were the SHA-256 of a message.
pub fn verify_digest<P: ParameterSet>(
    key: &VerifyingKey<'_, P>,
    digest: &Digest,
    signature: &[u8],
) -> Result<(), VerifyError> {
    VerifyingKey::<P>::check(signature, Context::EMPTY)?;
    key.judge(digest, signature)
}
