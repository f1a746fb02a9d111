use pqmote_sig::{Signer, StatelessSigner, TryCryptoRng};

use super::certificate::Certificate;
use super::certificate_type;
use super::der::is_pem;
use super::spki::{Sink, Spki};
use crate::error::require;
use crate::handshake::kind;
use crate::seed::{Purpose, Seed};
use crate::wire::Writer;
use crate::{ConfigError, Error, Place, Scheme, SchemeId};

/// A private key that may sign handshakes: one that signing does not use up.
///
/// ML-DSA, Ed25519 and P-256 keys implement it. Implement it on a type of your own for a secure
/// element, or for another scheme. An LMS key cannot take part:
///
/// ```compile_fail,E0277
/// use pqmote_core::hash::Sha256;
/// use pqmote_lms::{IndexStore, SigningKey};
/// use pqmote_tls::{HandshakeKey, Scheme};
///
/// struct Stateful<S>(SigningKey<'static, Sha256, S>);
///
/// impl<S: IndexStore<Error: core::error::Error>> HandshakeKey for Stateful<S> {
///     const SCHEME: Scheme = Scheme::ML_DSA_44;
///
///     fn signer(&mut self) -> &mut impl pqmote_sig::StatelessSigner {
///         &mut self.0
///     }
/// }
/// ```
pub trait HandshakeKey {
    /// The scheme of its signatures. With one that is for a CA only, the program does not build.
    const SCHEME: Scheme;

    /// The key. For P-256 it gives r and s, 32 bytes each.
    fn signer(&mut self) -> &mut impl StatelessSigner;

    /// Whether `public_key`, as a certificate encodes it, is this key's. It lets a mix-up be named
    /// before anything is sent. A key that cannot tell says yes, and the peer then refuses it.
    fn has_public_key(&self, public_key: &[u8]) -> bool {
        _ = public_key;
        true
    }
}

pub(super) fn max_signature_len<K: HandshakeKey>(key: &mut K) -> usize {
    #[cfg(feature = "p256")]
    if id_of::<K>() == SchemeId::P256 {
        return super::schemes::p256::MAX_DER_LEN;
    }
    key.signer().max_signature_len()
}

/// Returns the length of the signature, which is at the front of `out`, as TLS and X.509 encode it.
pub(super) fn sign<K: HandshakeKey, R: TryCryptoRng + ?Sized>(
    key: &mut K,
    message: &[u8],
    rng: &mut R,
    out: &mut [u8],
) -> Option<usize> {
    let len = key.signer().sign(message, rng, out).ok()?.len();
    #[cfg(feature = "p256")]
    if id_of::<K>() == SchemeId::P256 {
        return super::schemes::ecdsa::to_der(out);
    }
    Some(len)
}

#[inline(always)]
fn id_of<K: HandshakeKey>() -> SchemeId {
    const { K::SCHEME.handshake_id().expect("this scheme cannot sign a handshake") }
}

/// [`HandshakeKey`] as a trait object. Firmware with no identity links none of it.
trait Sign {
    fn check(&self, credential: Credential<'_>) -> Result<(), Error>;
    fn write_certificate(&self, credential: Credential<'_>, sink: Sink<'_>);
    fn write_verify(
        &mut self,
        signed: &[u8],
        seed: &Seed<'_>,
        out: &mut Writer<'_>,
    ) -> Result<(), Error>;
}

impl<K: HandshakeKey> Sign for K {
    fn check(&self, credential: Credential<'_>) -> Result<(), Error> {
        let Spki { algorithm, key } = credential.key()?;
        let is_ours = algorithm == const { K::SCHEME.key_algorithm } && self.has_public_key(key);
        require(is_ours, ConfigError::KeyMismatch)
    }

    fn write_certificate(&self, credential: Credential<'_>, sink: Sink<'_>) {
        credential.write_message(sink);
    }

    fn write_verify(
        &mut self,
        signed: &[u8],
        seed: &Seed<'_>,
        out: &mut Writer<'_>,
    ) -> Result<(), Error> {
        let message = out.open_message(kind::CERTIFICATE_VERIFY);
        out.u16(id_of::<K>().code());
        let signature = out.open(2);
        let room = out.peek(max_signature_len(self))?;
        let len = sign(self, signed, &mut seed.stream(Purpose::Signature), room);
        out.skip(len.ok_or(Error::SigningFailed)?);
        out.close(signature);
        out.close(message);
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Credential<'a> {
    Chain(&'a [&'a [u8]]),
    RawKey(Spki<'a>),
}

impl<'a> Credential<'a> {
    /// The length of the Certificate message. An entry adds its length and empty extensions.
    fn message_len(self) -> usize {
        8 + match self {
            Self::Chain(chain) => chain.iter().map(|der| der.len() + 5).sum(),
            Self::RawKey(spki) => spki.len() + 5,
        }
    }

    /// The Certificate message (RFC 8446, section 4.4.2).
    fn write_message(self, sink: Sink<'_>) {
        let u24 = |len: usize| [(len >> 16) as u8, (len >> 8) as u8, len as u8];
        let len = self.message_len();
        for piece in [&[kind::CERTIFICATE][..], &u24(len - 4), &[0], &u24(len - 8)] {
            sink(piece);
        }
        match self {
            Self::Chain(chain) => {
                for der in chain {
                    [&u24(der.len())[..], der, &[0, 0]].into_iter().for_each(&mut *sink);
                }
            }
            Self::RawKey(spki) => {
                sink(&u24(spki.len()));
                spki.write(sink);
                sink(&[0, 0]);
            }
        }
    }

    /// The key that it shows, if all of it is well formed.
    fn key(self) -> Result<Spki<'a>, ConfigError> {
        let refusal = |index: usize, bytes| match is_pem(bytes) {
            true => ConfigError::Pem(Place::Own(index as u16)),
            false => ConfigError::InvalidIdentity,
        };
        match self {
            Self::RawKey(spki) if spki.key.is_empty() || is_pem(spki.key) => {
                Err(refusal(0, spki.key))
            }
            Self::RawKey(spki) => Ok(spki),
            Self::Chain(chain) => {
                let mut first = None;
                for (index, der) in chain.iter().enumerate() {
                    let certificate = Certificate::parse(der).ok_or_else(|| refusal(index, der))?;
                    first = first.or(Some(certificate.key));
                }
                first.ok_or(ConfigError::InvalidIdentity)
            }
        }
    }
}

/// Our private key, with what we show the peer. The latter is sent from where it lies.
///
/// The key is `Send`, so that a connection is. A secure element on a shared bus needs a
/// critical-section mutex, not a `RefCell`.
pub struct Identity<'a> {
    key: &'a mut (dyn Sign + Send),
    scheme: SchemeId,
    credential: Credential<'a>,
}

pqmote_core::opaque_debug!(Identity<'_>);

impl<'a> Identity<'a> {
    /// X.509 certificates in DER: the one for `key`, then any intermediates.
    pub fn x509<K: HandshakeKey + Send>(key: &'a mut K, chain: &'a [&'a [u8]]) -> Self {
        Self { key, scheme: id_of::<K>(), credential: Credential::Chain(chain) }
    }

    /// A raw public key (RFC 7250), as the scheme encodes it: the bytes of the peer's
    /// [`Pin`](crate::Pin).
    pub fn raw_key<K: HandshakeKey + Send>(key: &'a mut K, public_key: &'a [u8]) -> Self {
        let spki = Spki { algorithm: const { K::SCHEME.key_algorithm }, key: public_key };
        Self { key, scheme: id_of::<K>(), credential: Credential::RawKey(spki) }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        require(self.message_len() < 1 << 24, ConfigError::InvalidIdentity)?;
        self.key.check(self.credential)
    }

    pub(crate) fn scheme(&self) -> SchemeId {
        self.scheme
    }

    pub(crate) fn certificate_type(&self) -> u8 {
        match self.credential {
            Credential::Chain(_) => certificate_type::X509,
            Credential::RawKey(_) => certificate_type::RAW_PUBLIC_KEY,
        }
    }

    /// The length of the Certificate message.
    pub(crate) fn message_len(&self) -> usize {
        self.credential.message_len()
    }

    /// The Certificate message.
    pub(crate) fn write_message(&self, sink: Sink<'_>) {
        self.key.write_certificate(self.credential, sink);
    }

    /// What a ticket is bound to.
    pub(crate) fn describe(&self, field: Sink<'_>) {
        match self.credential {
            Credential::Chain(chain) => chain.iter().for_each(|der| field(der)),
            Credential::RawKey(spki) => field(spki.key),
        }
    }

    /// The CertificateVerify message (section 4.4.3).
    pub(crate) fn write_verify(
        &mut self,
        signed: &[u8],
        seed: &Seed<'_>,
        out: &mut Writer<'_>,
    ) -> Result<(), Error> {
        self.key.write_verify(signed, seed, out)
    }
}
