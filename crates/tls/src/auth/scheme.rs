use pqmote_sig::VerifyError;

use super::Sink;
use crate::SchemeId;

type Verify = fn(key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), VerifyError>;

/// A way to verify signatures, with its names in TLS and in X.509. Firmware links the verifier of
/// each constant that it names.
///
/// There is no constant for a research scheme. To try one, bind it with [`new`](Self::new).
#[derive(Debug, Clone, Copy)]
pub struct Scheme {
    /// None if TLS has no code point for it.
    pub(super) id: Option<SchemeId>,
    pub(super) is_for_ca_only: bool,
    pub(super) key_algorithm: &'static [u8],
    pub(super) signature_algorithm: &'static [u8],
    pub(super) verify: Verify,
}

impl Scheme {
    /// Binds a scheme, which must be stateless, to a code point.
    ///
    /// `algorithm` is the content of the AlgorithmIdentifier of its keys and signatures: an OID in
    /// DER, and any parameters. `verify` is a
    /// `fn(key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), VerifyError>`.
    pub const fn new(id: SchemeId, algorithm: &'static [u8], verify: Verify) -> Self {
        let (key_algorithm, signature_algorithm) = (algorithm, algorithm);
        Self { id: Some(id), is_for_ca_only: false, key_algorithm, signature_algorithm, verify }
    }

    /// For a scheme whose signatures have another AlgorithmIdentifier than its keys, as with ECDSA.
    #[must_use]
    pub const fn with_signature_algorithm(self, algorithm: &'static [u8]) -> Self {
        Self { signature_algorithm: algorithm, ..self }
    }

    /// The same scheme for the signatures on certificates, but not for the peer's own key. Use it to
    /// keep a classical issuer without also accepting a classical handshake signature.
    #[must_use]
    pub const fn for_ca_only(self) -> Self {
        Self { is_for_ca_only: true, ..self }
    }

    /// None unless it may sign a handshake.
    pub(super) const fn handshake_id(&self) -> Option<SchemeId> {
        if self.is_for_ca_only { None } else { self.id }
    }

    /// What a ticket is bound to.
    pub(super) fn describe(&self, field: Sink<'_>) {
        let [high, low] = self.id.map_or(0, SchemeId::code).to_be_bytes();
        field(&[high, low, self.is_for_ca_only.into()]);
        field(self.key_algorithm);
        field(self.signature_algorithm);
    }
}
