//! ECDSA on P-384 in TLS (RFC 8446) and in X.509 (RFC 5480).

use pqmote_sig::p384::VerifyingKey;
use pqmote_sig::{Sha2, VerifyError};

use super::ecdsa::from_der;
use crate::auth::algorithm::identifier::{ECDSA_SHA256, ECDSA_SHA384, ECDSA_SHA512, P384_KEY};
use crate::{Scheme, SchemeId};

macro_rules! scheme {
    ($id:ident, $hash:ident, $algorithm:ident) => {
        Scheme::new(SchemeId::$id, P384_KEY, |key, message, signature| {
            verify(Sha2::$hash, key, message, signature)
        })
        .with_signature_algorithm($algorithm)
    };
}

// Peers match a certificate's signature to a code point by its hash, not by its curve.
impl Scheme {
    /// ECDSA on P-384 with SHA-384. **A quantum computer breaks it.**
    pub const P384: Self = scheme!(P384, SHA_384, ECDSA_SHA384);
    /// ECDSA on P-384 with SHA-256, for a CA only. **A quantum computer breaks it.**
    pub const P384_SHA256: Self = scheme!(P256, SHA_256, ECDSA_SHA256).for_ca_only();
    /// ECDSA on P-384 with SHA-512, for a CA only. **A quantum computer breaks it.**
    pub const P384_SHA512: Self = scheme!(P521, SHA_512, ECDSA_SHA512).for_ca_only();
}

fn verify(hash: Sha2, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), VerifyError> {
    let signature = from_der::<96>(signature)?;
    VerifyingKey::new(key)?.verify(hash, message, &signature)
}
