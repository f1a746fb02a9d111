use super::certificate_type;
use super::spki::Spki;
#[cfg(feature = "x509")]
use super::x509::Anchors;
use crate::error::require;
use crate::handshake::{Messages, Side};
use crate::wire::Reader;
use crate::{CertificateError, ConfigError, Error, Scheme, SchemeId};

/// A raw public key (RFC 7250) that the peer may have. It needs no clock and no CA.
#[derive(Debug, Clone, Copy)]
pub struct Pin<'a> {
    scheme: Scheme,
    key: &'a [u8],
}

impl<'a> Pin<'a> {
    /// `key` is as the scheme encodes it, with no SubjectPublicKeyInfo around it. A P-256 point is
    /// uncompressed.
    pub const fn new(scheme: Scheme, key: &'a [u8]) -> Self {
        Self { scheme, key }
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
}

/// What a peer's Certificate is judged by.
#[derive(Clone, Copy)]
pub(crate) enum Trust<'a> {
    Pins(&'a [Pin<'a>]),
    /// With the time since 1970.
    #[cfg(feature = "x509")]
    Anchors(Anchors<'a>, core::time::Duration),
}

/// A key that was accepted, and is still to sign the handshake.
pub(crate) enum PeerKey<'a> {
    Pinned(usize, &'a Pin<'a>),
    /// The key is at this range of what the handshake buffer keeps.
    #[cfg(feature = "x509")]
    Certified(&'a Scheme, core::ops::Range<usize>),
}

impl<'a> Trust<'a> {
    pub fn check(&self, host: Option<&str>) -> Result<(), Error> {
        require(self.scheme_ids().next().is_some(), ConfigError::NothingTrusted)?;
        match (self, host) {
            (Self::Pins(_), _) => Ok(()),
            #[cfg(feature = "x509")]
            (Self::Anchors(anchors, _), host) => anchors.check(host),
        }
    }

    pub fn certificate_type(&self) -> u8 {
        match self {
            Self::Pins(_) => certificate_type::RAW_PUBLIC_KEY,
            #[cfg(feature = "x509")]
            Self::Anchors(..) => certificate_type::X509,
        }
    }

    fn nth_scheme(&self, index: usize) -> Option<&'a Scheme> {
        match self {
            Self::Pins(pins) => pins.get(index).map(|pin| &pin.scheme),
            #[cfg(feature = "x509")]
            Self::Anchors(anchors, _) => anchors.schemes.get(index),
        }
    }

    /// The schemes that the peer may sign with, each once.
    pub fn scheme_ids(&self) -> impl Iterator<Item = u16> {
        let all = || (0..).map_while(|index| self.nth_scheme(index)).filter_map(|scheme| scheme.id);
        let is_new = move |(index, id): &(_, _)| all().take(*index).all(|earlier| earlier != *id);
        all().enumerate().filter(is_new).map(|(_, id)| id.code())
    }

    /// Judges the Certificate message (RFC 8446, section 4.4.2) that `sender` sent.
    #[inline(never)]
    #[cfg_attr(not(feature = "x509"), expect(unused_variables))]
    pub fn judge(
        &self,
        messages: &mut Messages<'_>,
        sender: Side,
        host: Option<&str>,
    ) -> Result<PeerKey<'a>, Error> {
        let mut body = messages.body();
        require(body.vector(1)?.is_empty(), Error::IllegalParameter)?;
        let mut entries = Entries(body.last_vector(3)?);
        let leaf = entries.next()?.ok_or(match sender {
            Side::Client => CertificateError::Missing.into(),
            Side::Server => Error::Malformed,
        })?;
        match self {
            Self::Pins(pins) => {
                require(entries.next()?.is_none(), Error::IllegalParameter)?;
                let is_leaf = |Pin { scheme, key }: &Pin<'_>| {
                    Spki { algorithm: scheme.key_algorithm, key }.is(leaf)
                };
                let found = pins.iter().enumerate().find(|(_, pin)| is_leaf(pin));
                let (index, pin) = found.ok_or(CertificateError::NotPinned)?;
                Ok(PeerKey::Pinned(index, pin))
            }
            #[cfg(feature = "x509")]
            Self::Anchors(anchors, now) => {
                let (scheme, key) = anchors.judge(leaf, entries, sender, host, *now)?;
                // A server tells its user who the client is. A client knows, and saves the room.
                let (kept, key) = match (sender, leaf.get(key.clone())) {
                    (Side::Server, Some(bytes)) => (bytes, 0..key.len()),
                    _ => (leaf, key),
                };
                messages.keep(messages.range_of(kept));
                Ok(PeerKey::Certified(scheme, key))
            }
        }
    }
}

#[cfg_attr(not(feature = "x509"), expect(unused_variables))]
impl PeerKey<'_> {
    fn scheme(&self) -> &Scheme {
        match self {
            Self::Pinned(_, pin) => &pin.scheme,
            #[cfg(feature = "x509")]
            Self::Certified(scheme, _) => scheme,
        }
    }

    pub fn scheme_id(&self) -> Option<SchemeId> {
        self.scheme().id
    }

    pub fn verify(&self, kept: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let key = match self {
            Self::Pinned(_, pin) => pin.key,
            #[cfg(feature = "x509")]
            Self::Certified(_, key) => kept.get(key.clone()).unwrap_or_default(),
        };
        (self.scheme().verify)(key, message, signature).or(Err(Error::BadSignature))
    }

    pub fn client<'k>(&self, kept: &'k [u8]) -> Peer<'k> {
        match self {
            Self::Pinned(index, _) => Peer::Pin(*index),
            #[cfg(feature = "x509")]
            Self::Certified(..) => Peer::Certificate(kept),
        }
    }
}

/// The entries of a Certificate message.
pub(super) struct Entries<'m>(Reader<'m>);

impl<'m> Entries<'m> {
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
