//! Ed25519 in TLS (RFC 8446) and in X.509 (RFC 8410).

use pqmote_sig::ed25519::{SigningKey, VerifyingKey};
use pqmote_sig::{StatelessSigner, Verifier};

use crate::auth::algorithm::identifier::ED25519;
use crate::{HandshakeKey, Scheme, SchemeId};

impl Scheme {
    /// Ed25519. **A quantum computer breaks it.**
    pub const ED25519: Self = Self::new(SchemeId::ED25519, ED25519, |key, message, signature| {
        VerifyingKey::new(key)?.verify(message, signature)
    });
}

impl HandshakeKey for SigningKey {
    const SCHEME: Scheme = Scheme::ED25519;

    fn signer(&mut self) -> &mut impl StatelessSigner {
        self
    }

    fn has_public_key(&self, public_key: &[u8]) -> bool {
        self.public_key() == public_key
    }
}
