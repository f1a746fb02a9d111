//! SLH-DSA in X.509 (RFC 9909). TLS has no final code point for it.

use pqmote_sig::Verifier;
use pqmote_slhdsa::{Sha2_128s, VerifyingKey};

use crate::Scheme;
use crate::auth::algorithm::identifier::SLH_DSA_SHA2_128S;

impl Scheme {
    /// SLH-DSA-SHA2-128s, for a CA only.
    pub const SLH_DSA_SHA2_128S: Self = Self {
        id: None,
        is_for_ca_only: true,
        key_algorithm: SLH_DSA_SHA2_128S,
        signature_algorithm: SLH_DSA_SHA2_128S,
        verify: |key, message, signature| {
            VerifyingKey::<Sha2_128s>::new(key)?.verify(message, signature)
        },
    };
}
