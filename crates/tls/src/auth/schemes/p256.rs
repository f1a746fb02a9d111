//! ECDSA on P-256 in TLS (RFC 8446) and in X.509 (RFC 5480). Both write signatures in DER.

use pqmote_core::bytes;
use pqmote_sig::p256::{SigningKey, VerifyingKey};
use pqmote_sig::{StatelessSigner, Verifier};
use sha2::{Digest, Sha384};

use super::ecdsa::from_der;
use crate::auth::algorithm::identifier::{ECDSA_SHA256, ECDSA_SHA384, P256_KEY};
use crate::{HandshakeKey, Scheme, SchemeId};

pub const MAX_DER_LEN: usize = 72;

impl Scheme {
    /// ECDSA on P-256 with SHA-256. **A quantum computer breaks it.**
    pub const P256: Self = Self::new(SchemeId::P256, P256_KEY, |key, message, signature| {
        VerifyingKey::new(key)?.verify(message, &from_der::<64>(signature)?)
    })
    .with_signature_algorithm(ECDSA_SHA256);

    /// ECDSA on P-256 with SHA-384, for a CA only. **A quantum computer breaks it.**
    // Peers match a certificate's signature to a code point by its hash, not by its curve.
    pub const P256_SHA384: Self = Self::new(SchemeId::P384, P256_KEY, |key, message, signature| {
        // FIPS 186-5, section 6.4.2, takes the leftmost bits.
        let mut digest = [0; 32];
        bytes::copy(&mut digest, &Sha384::digest(message));
        VerifyingKey::new(key)?.verify_digest(&digest, &from_der::<64>(signature)?)
    })
    .with_signature_algorithm(ECDSA_SHA384)
    .for_ca_only();
}

impl HandshakeKey for SigningKey {
    const SCHEME: Scheme = Scheme::P256;

    fn signer(&mut self) -> &mut impl StatelessSigner {
        self
    }

    fn has_public_key(&self, public_key: &[u8]) -> bool {
        let ours @ [.., last] = self.public_key();
        match public_key.split_first() {
            Some((&form @ (2 | 3), x)) => form & 1 == last & 1 && ours.get(1..33) == Some(x),
            _ => ours == public_key,
        }
    }
}
