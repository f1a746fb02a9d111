use pqmote_sig::VerifyError;

use crate::SchemeId;

type Verify = fn(key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), VerifyError>;

/// A way to verify signatures, with its names in TLS and in X.509. Firmware links the verifier of
/// each constant that it names.
///
/// There is no constant for a research scheme. To try one, bind it with [`new`](Self::new).
#[derive(Debug, Clone, Copy)]
pub struct Scheme {
    /// None if the scheme only signs certificates.
    pub(super) id: Option<SchemeId>,
    pub(super) key_algorithm: &'static [u8],
    #[cfg(feature = "x509")]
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
        Self {
            id: Some(id),
            key_algorithm: algorithm,
            #[cfg(feature = "x509")]
            signature_algorithm: algorithm,
            verify,
        }
    }

    /// The same scheme for the signatures on certificates, but not for the peer's own key. Use it to
    /// keep a classical issuer without also accepting a classical handshake signature.
    #[cfg(feature = "x509")]
    #[must_use]
    pub const fn for_ca_only(self) -> Self {
        Self { id: None, ..self }
    }
}
