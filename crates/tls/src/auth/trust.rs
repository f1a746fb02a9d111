use pqmote_sig::{FormatError, VerifyError};

use super::certificate::Certificate;
use super::der::{SEQUENCE, is_pem, only_value};
use super::spki::Spki;
#[cfg(feature = "x509")]
pub(crate) use super::x509::Search;
#[cfg(feature = "x509")]
use super::x509::{Anchors, Shown, Time};
use super::{Sink, certificate_type};
use crate::error::require;
use crate::handshake::{Messages, Side};
use crate::wire::Reader;
use crate::{CertificateError, ConfigError, Error, Place, Psk, Scheme, SchemeId};

/// A public key that the peer may have. It needs no clock and no CA.
#[derive(Debug, Clone, Copy)]
pub struct Pin<'a> {
    scheme: Scheme,
    key: &'a [u8],
}

impl<'a> Pin<'a> {
    /// `key` is as the scheme encodes it, with no SubjectPublicKeyInfo around it. A point of P-256 or
    /// P-384 is uncompressed, and an RSA key is an RSAPublicKey in DER.
    pub const fn new(scheme: Scheme, key: &'a [u8]) -> Self {
        Self { scheme, key }
    }

    fn spki(&self) -> Spki<'a> {
        Spki { algorithm: self.scheme.key_algorithm, key: self.key }
    }
}

/// Who a client has proved to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Peer<'a> {
    /// The holder of the pin at this index.
    Pin(usize),
    /// The subject of this certificate, in DER.
    Certificate(&'a [u8]),
    /// A holder of the pre-shared key at this index.
    Psk(usize),
}

/// Finds the key in a certificate. It is a pointer, so that firmware with raw keys links no X.509.
#[derive(Clone, Copy)]
pub(crate) struct KeyFinder(fn(&[u8]) -> Option<Spki<'_>>);

/// What a peer is judged by.
#[derive(Clone, Copy)]
pub(crate) enum Trust<'a> {
    /// The peer shows a raw key, or with a finder a certificate.
    Pins(&'a [Pin<'a>], Option<KeyFinder>),
    #[cfg(feature = "x509")]
    Anchors(Anchors<'a>, Time),
    Psks(&'a [Psk<'a>]),
}

/// Without anchors, a Certificate message is judged in one step.
#[cfg(not(feature = "x509"))]
#[derive(Default)]
pub(crate) struct Search {
    pub expiry: Option<u64>,
}

/// A key that was accepted.
pub(crate) enum PeerKey {
    Pinned(usize),
    /// A key of this algorithm, at this range of what the handshake buffer keeps.
    #[cfg(feature = "x509")]
    Certified(&'static [u8], core::ops::Range<usize>),
    PreShared(usize),
}

/// Whoever signed a pinned certificate does not matter, but a server may insist on finding its CA's
/// scheme listed. These are the code points of RFC 8446, section 4.2.3, and those of ML-DSA.
const ANY_ISSUER: [u16; 19] = [
    0x0904, 0x0905, 0x0906, 0x0403, 0x0503, 0x0603, 0x0807, 0x0808, 0x0804, 0x0805, 0x0806, 0x0809,
    0x080A, 0x080B, 0x0401, 0x0501, 0x0601, 0x0203, 0x0201,
];

impl<'a> Trust<'a> {
    pub fn leaf_pins(pins: &'a [Pin<'a>]) -> Self {
        Self::Pins(pins, Some(KeyFinder(|der| Some(Certificate::parse(der)?.key))))
    }

    #[cfg_attr(not(feature = "x509"), expect(unused_variables))]
    pub fn check(&self, host: Option<&str>) -> Result<(), Error> {
        let can_verify = self.schemes().any(|scheme| scheme.handshake_id().is_some());
        require(can_verify || !self.psks().is_empty(), ConfigError::NothingTrusted)?;
        match self {
            Self::Pins(pins, _) => match pins.iter().position(|pin| is_pem(pin.key)) {
                Some(index) => Err(ConfigError::Pem(Place::Pin(index as u16)).into()),
                None => Ok(()),
            },
            #[cfg(feature = "x509")]
            Self::Anchors(anchors, _) => anchors.check(host),
            Self::Psks(psks) => require(psks.iter().all(Psk::is_valid), ConfigError::InvalidPsk),
        }
    }

    /// Empty unless the peer proves itself with one of them.
    pub fn psks(&self) -> &'a [Psk<'a>] {
        if let Self::Psks(psks) = self { psks } else { &[] }
    }

    pub fn certificate_type(&self) -> u8 {
        match self {
            Self::Pins(_, None) => certificate_type::RAW_PUBLIC_KEY,
            _ => certificate_type::X509,
        }
    }

    /// In milliseconds since 1970, or 0 if no time was given.
    pub fn now(&self) -> u64 {
        match self {
            #[cfg(feature = "x509")]
            Self::Anchors(_, time) => time.millis,
            _ => 0,
        }
    }

    #[inline(never)]
    fn nth_scheme(&self, index: usize) -> Option<&'a Scheme> {
        match self {
            Self::Pins(pins, _) => pins.get(index).map(|pin| &pin.scheme),
            #[cfg(feature = "x509")]
            Self::Anchors(anchors, _) => anchors.schemes.get(index),
            Self::Psks(_) => None,
        }
    }

    fn schemes(&self) -> impl Iterator<Item = &'a Scheme> {
        (0..).map_while(|index| self.nth_scheme(index))
    }

    /// The code points that may sign the handshake, or else certificates, each once.
    pub fn list_schemes(&self, for_issuers: bool, add: &mut dyn FnMut(u16)) {
        if for_issuers && matches!(self, Self::Pins(..)) {
            return ANY_ISSUER.into_iter().for_each(add);
        }
        let id = |scheme: &Scheme| scheme.id.filter(|_| for_issuers || !scheme.is_for_ca_only);
        for (index, scheme) in self.schemes().enumerate() {
            if let Some(new) = id(scheme)
                && self.schemes().take(index).all(|earlier| id(earlier) != Some(new))
            {
                add(new.code());
            }
        }
    }

    /// Whether certificates may have other signatures than the handshake, and TLS can name them all.
    /// A peer that is given a list refuses to send what is not on it.
    pub fn has_list_for_issuers(&self) -> bool {
        match self {
            Self::Pins(_, finder) => finder.is_some(),
            _ => {
                self.schemes().any(|scheme| scheme.is_for_ca_only)
                    && self.schemes().all(|scheme| scheme.id.is_some())
            }
        }
    }

    /// What a ticket is bound to.
    pub fn describe(&self, field: Sink<'_>) {
        match self {
            Self::Pins(pins, finder) => {
                field(if finder.is_some() { b"leaf pins" } else { b"pins" });
                pins.iter().for_each(|pin| field(pin.key));
            }
            #[cfg(feature = "x509")]
            Self::Anchors(anchors, time) => {
                field(if time.is_earliest { b"anchors without a clock" } else { b"anchors" });
                anchors.describe(field);
            }
            Self::Psks(_) => {}
        }
        field(b"schemes");
        self.schemes().for_each(|scheme| scheme.describe(field));
    }

    /// Judges the Certificate message (RFC 8446, section 4.4.2) that `sender` sent. Each call checks
    /// at most one signature, and gives None while more is to do.
    #[inline(never)]
    #[cfg_attr(not(feature = "x509"), expect(unused_variables))]
    pub fn judge(
        &self,
        messages: &mut Messages<'_>,
        search: &mut Search,
        sender: Side,
        host: Option<&str>,
    ) -> Result<Option<PeerKey>, Error> {
        let mut entries = Entries::of(messages.body())?;
        let leaf = entries.next()?.ok_or(match sender {
            Side::Client => CertificateError::Missing.into(),
            Side::Server => Error::Malformed,
        })?;
        match self {
            Self::Pins(pins, finder) => {
                while entries.next()?.is_some() {
                    require(finder.is_some(), Error::IllegalParameter)?;
                }
                let key = match finder {
                    Some(KeyFinder(find)) => Some(find(leaf).ok_or(CertificateError::Malformed)?),
                    None => only_value(leaf, SEQUENCE).and_then(Spki::from_content),
                };
                let index = pins.iter().position(|pin| Some(pin.spki()) == key);
                Ok(Some(PeerKey::Pinned(index.ok_or(CertificateError::NotPinned)?)))
            }
            #[cfg(feature = "x509")]
            Self::Anchors(anchors, time) => {
                let shown = Shown { leaf, rest: entries, sender, host, time: *time };
                let Some((algorithm, key)) = anchors.judge(shown, search)? else { return Ok(None) };
                // A server tells its user who the client is. A client knows, and saves the room.
                let (kept, key) = match (sender, leaf.get(key.clone())) {
                    (Side::Server, Some(bytes)) => (bytes, 0..key.len()),
                    _ => (leaf, key),
                };
                messages.keep(messages.range_of(kept));
                Ok(Some(PeerKey::Certified(algorithm, key)))
            }
            Self::Psks(_) => Err(Error::UnexpectedMessage),
        }
    }

    /// Verifies the handshake's signature. One key may be listed with several schemes, as for RSA.
    #[cfg_attr(not(feature = "x509"), expect(unused_variables))]
    pub fn verify(
        &self,
        peer: &PeerKey,
        kept: &[u8],
        id: SchemeId,
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        let is_named = |scheme: &Scheme| scheme.handshake_id() == Some(id);
        let found = match (self, peer) {
            (Self::Pins(pins, _), PeerKey::Pinned(index)) => {
                let key = pins.get(*index).map(Pin::spki);
                let pin = pins.iter().find(|pin| is_named(&pin.scheme) && Some(pin.spki()) == key);
                pin.map(|pin| (&pin.scheme, pin.key))
            }
            #[cfg(feature = "x509")]
            (_, PeerKey::Certified(algorithm, key)) => {
                let scheme =
                    self.schemes().find(|it| is_named(it) && it.key_algorithm == *algorithm);
                scheme.zip(kept.get(key.clone()))
            }
            _ => None,
        };
        let (scheme, key) = found.ok_or(Error::IllegalParameter)?;
        (scheme.verify)(key, message, signature).map_err(|error| match is_about_key_size(error) {
            true => CertificateError::KeySize(Place::Peer(0)).into(),
            false => Error::BadSignature,
        })
    }
}

pub(super) fn is_about_key_size(error: VerifyError) -> bool {
    matches!(error, VerifyError::Malformed(FormatError::UnsupportedKeySize))
}

impl PeerKey {
    #[cfg_attr(not(feature = "x509"), expect(unused_variables))]
    pub fn client<'k>(&self, kept: &'k [u8]) -> Peer<'k> {
        match self {
            Self::Pinned(index) => Peer::Pin(*index),
            #[cfg(feature = "x509")]
            Self::Certified(..) => Peer::Certificate(kept),
            Self::PreShared(index) => Peer::Psk(*index),
        }
    }
}

/// The entries of a Certificate message.
pub(crate) struct Entries<'m>(Reader<'m>);

impl<'m> Entries<'m> {
    pub fn of(mut body: Reader<'m>) -> Result<Self, Error> {
        require(body.vector(1)?.is_empty(), Error::IllegalParameter)?;
        body.last_vector(3).map(Self)
    }

    pub fn next(&mut self) -> Result<Option<&'m [u8]>, Error> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let data = self.0.vector(3)?;
        require(!data.is_empty(), Error::Malformed)?;
        require(self.0.vector(2)?.is_empty(), Error::UnsolicitedExtension)?;
        Ok(Some(data.0))
    }
}
