//! ECDSA on P-256 in TLS (RFC 8446) and in X.509 (RFC 5480). Both write signatures in DER.

use p256::ecdsa::Signature;
use pqmote_core::bytes;
use pqmote_sig::p256::{SigningKey, VerifyingKey};
use pqmote_sig::{FormatError, StatelessSigner, Verifier};

use crate::{HandshakeKey, Scheme, SchemeId};

pub(super) const MAX_DER_LEN: usize = 72;

impl Scheme {
    /// ECDSA on P-256 with SHA-256. **A quantum computer breaks it.**
    pub const P256: Self = Self {
        id: Some(SchemeId::P256),
        // id-ecPublicKey (1.2.840.10045.2.1), with secp256r1 (1.2.840.10045.3.1.7)
        key_algorithm:
            b"\x06\x07\x2A\x86\x48\xCE\x3D\x02\x01\x06\x08\x2A\x86\x48\xCE\x3D\x03\x01\x07",
        // ecdsa-with-SHA256 (1.2.840.10045.4.3.2)
        #[cfg(feature = "x509")]
        signature_algorithm: b"\x06\x08\x2A\x86\x48\xCE\x3D\x04\x03\x02",
        verify: |key, message, signature| {
            let signature = Signature::from_der(signature).or(Err(FormatError::NotCanonical))?;
            VerifyingKey::new(key)?.verify(message, &signature.to_bytes())
        },
    };
}

impl HandshakeKey for SigningKey {
    const SCHEME: Scheme = Scheme::P256;

    fn signer(&mut self) -> &mut impl StatelessSigner {
        self
    }
}

/// Rewrites r and s, the first `len` bytes of `signature`, in DER. Returns the new length.
pub(super) fn to_der(signature: &mut [u8], len: usize) -> Option<usize> {
    let der = Signature::from_slice(signature.get(..len)?).ok()?.to_der();
    bytes::copy(signature, der.as_bytes());
    Some(der.len())
}
