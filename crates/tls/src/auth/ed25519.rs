//! Ed25519 in TLS (RFC 8446) and in X.509 (RFC 8410).

use pqmote_sig::ed25519::{SigningKey, VerifyingKey};
use pqmote_sig::{StatelessSigner, Verifier};

use crate::{HandshakeKey, Scheme, SchemeId};

/// 1.3.101.112
const ALGORITHM: &[u8] = &[6, 3, 0x2B, 101, 112];

impl Scheme {
    /// Ed25519. **A quantum computer breaks it.**
    pub const ED25519: Self = Self::new(SchemeId::ED25519, ALGORITHM, |key, message, signature| {
        VerifyingKey::new(key)?.verify(message, signature)
    });
}

impl HandshakeKey for SigningKey {
    const SCHEME: Scheme = Scheme::ED25519;

    fn signer(&mut self) -> &mut impl StatelessSigner {
        self
    }
}
