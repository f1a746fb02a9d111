//! HSS in X.509 (RFC 9802). TLS has no code point for it, since each handshake would use up a leaf.

use pqmote_core::hash::{Bits192, Hash, Sha256, Shake256};
use pqmote_lms::VerifyingKey;
use pqmote_sig::{Verifier, VerifyError};

use crate::Scheme;
use crate::auth::algorithm::identifier::HSS;

impl Scheme {
    /// HSS with SHA-256, for a CA only.
    pub const LMS: Self = Self {
        id: None,
        is_for_ca_only: true,
        key_algorithm: HSS,
        signature_algorithm: HSS,
        verify: |key, message, signature| verify(Sha256, key, message, signature),
    };

    /// HSS with any of its four standard hashes, for a CA only. List this or
    /// [`LMS`](Self::LMS), not both.
    pub const LMS_ANY_HASH: Self = Self { verify: verify_with_any_hash, ..Self::LMS };
}

fn verify(
    hash: impl Hash,
    key: &[u8],
    message: &[u8],
    signature: &[u8],
) -> Result<(), VerifyError> {
    VerifyingKey::hss(hash, key)?.verify(message, signature)
}

fn verify_with_any_hash(key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), VerifyError> {
    if let Ok(key) = VerifyingKey::hss(Sha256, key) {
        key.verify(message, signature)
    } else if let Ok(key) = VerifyingKey::hss(Bits192(Sha256), key) {
        key.verify(message, signature)
    } else if let Ok(key) = VerifyingKey::hss(Shake256, key) {
        key.verify(message, signature)
    } else {
        verify(Bits192(Shake256), key, message, signature)
    }
}
