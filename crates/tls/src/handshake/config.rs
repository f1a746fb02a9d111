#[cfg(feature = "x509")]
use core::time::Duration;

use super::protocols;
use super::ticket::Tickets;
#[cfg(feature = "x509")]
use crate::Anchors;
#[cfg(feature = "x509")]
use crate::auth::Time;
use crate::auth::{Sink, Trust};
use crate::error::require;
use crate::suite::SuiteList;
use crate::{ConfigError, Error, Identity, Pin, Psk};

/// How a client knows its server, and who the client is. No client accepts just any server.
pub struct ClientConfig<'a> {
    pub(super) settings: Settings<'a>,
    pub(super) protocols: &'a [&'a str],
    pub(super) tickets: Option<Tickets<'a>>,
    #[cfg(feature = "hazmat")]
    pub(crate) watcher: Option<crate::hazmat::Watcher<'a>>,
}

pqmote_core::opaque_debug!(ClientConfig<'_>);

/// What decides who the two sides are.
pub(super) struct Settings<'a> {
    pub trust: Trust<'a>,
    pub host: Option<&'a str>,
    pub identity: Option<Identity<'a>>,
}

impl<'a> ClientConfig<'a> {
    fn new(trust: Trust<'a>, host: Option<&'a str>) -> Self {
        Self {
            settings: Settings { trust, host, identity: None },
            protocols: &[],
            tickets: None,
            #[cfg(feature = "hazmat")]
            watcher: None,
        }
    }

    /// The server must have a certificate for `host`, a DNS name or an IP address, under `anchors`.
    /// It must be valid at `now`, the time since the start of 1970, UTC.
    #[cfg(feature = "x509")]
    pub fn x509(anchors: Anchors<'a>, host: &'a str, now: Duration) -> Self {
        Self::new(Trust::Anchors(anchors, Time::now(now)), Some(host))
    }

    /// Like [`x509`](Self::x509), for a device with no clock. `earliest` is a time that has surely
    /// passed, such as that of the firmware's build.
    ///
    /// **A certificate that expires after `earliest` is accepted for ever,** and so is a ticket that
    /// the server takes. Refused is only a chain that is not valid at any time from `earliest` on.
    #[cfg(feature = "x509")]
    pub fn x509_ignoring_expiry_after(
        anchors: Anchors<'a>,
        host: &'a str,
        earliest: Duration,
    ) -> Self {
        Self::new(Trust::Anchors(anchors, Time::at_least(earliest)), Some(host))
    }

    /// The server must have one of these raw public keys (RFC 7250).
    pub fn pinned(pins: &'a [Pin<'a>]) -> Self {
        Self::new(Trust::Pins(pins, None), None)
    }

    /// Like [`pinned`](Self::pinned), for a server that picks its raw public key by name.
    pub fn pinned_with_host(pins: &'a [Pin<'a>], host: &'a str) -> Self {
        Self::new(Trust::Pins(pins, None), Some(host))
    }

    /// The server's own X.509 certificate must hold one of these keys. Its issuer, dates and names do
    /// not count, and `host` only tells the server which certificate to send.
    pub fn pinned_in_certificate(pins: &'a [Pin<'a>], host: &'a str) -> Self {
        Self::new(Trust::leaf_pins(pins), Some(host))
    }

    /// The server must have this key too. Neither side shows a certificate.
    pub fn pre_shared(psk: &'a Psk<'a>) -> Self {
        Self::new(Trust::Psks(core::slice::from_ref(psk)), None)
    }

    /// Like [`pre_shared`](Self::pre_shared), for a server that picks its keys by name.
    pub fn pre_shared_with_host(psk: &'a Psk<'a>, host: &'a str) -> Self {
        Self::new(Trust::Psks(core::slice::from_ref(psk)), Some(host))
    }

    /// Proves `identity`, if the server asks for one of its scheme and type.
    #[must_use]
    pub fn with_identity(mut self, identity: Identity<'a>) -> Self {
        self.settings.identity = Some(identity);
        self
    }

    /// Offers these application protocols (ALPN), most preferred first. A server may choose none:
    /// see [`Connection::alpn`](crate::Connection::alpn).
    #[must_use]
    pub fn with_alpn(self, protocols: &'a [&'a str]) -> Self {
        Self { protocols, ..self }
    }

    /// Resumes with the ticket in `buffer`, and stores the next one there. The key exchange still runs.
    ///
    /// The buffer may start with any content. A ticket is offered once, and only if it is whole, fits
    /// the hello, has not expired, and came with the same host, trust, identity and groups. Otherwise the
    /// handshake is a full one. With pins or no clock, only the server judges expiry. **A ticket is as secret as a private key,** until it expires.
    #[must_use]
    pub fn with_ticket(self, buffer: &'a mut [u8]) -> Self {
        Self { tickets: Some(Tickets::new(buffer)), ..self }
    }

    pub(super) fn check<L: SuiteList>(&self) -> Result<(), Error> {
        let Settings { trust, host, identity } = &self.settings;
        require(self.settings.server_name().is_none_or(is_dns_name), ConfigError::InvalidHost)?;
        check_trust::<L>(trust, *host)?;
        let stands_alone = identity.is_none() && self.tickets.is_none();
        require(stands_alone || trust.psks().is_empty(), ConfigError::PskStandsAlone)?;
        protocols::check(self.protocols)?;
        identity.as_ref().map_or(Ok(()), Identity::check)
    }
}

impl<'a> Settings<'a> {
    /// What goes in `server_name`: no address, and no final dot (RFC 6066, section 3).
    pub fn server_name(&self) -> Option<&'a str> {
        let name = self.host.filter(|host| !looks_like_an_address(host))?;
        Some(name.strip_suffix('.').unwrap_or(name))
    }

    /// What a ticket is bound to.
    pub fn describe(&self, field: Sink<'_>) {
        field(b"host");
        field(self.host.unwrap_or_default().as_bytes());
        self.trust.describe(field);
        field(b"identity");
        self.identity.iter().for_each(|identity| identity.describe(field));
    }
}

/// No DNS name does. An address is only parsed where a certificate must have it.
fn looks_like_an_address(host: &str) -> bool {
    let count = |mark| host.bytes().filter(|&byte| byte == mark).count();
    let has_only =
        |radix| host.bytes().all(|it| it == b'.' || it == b':' || char::from(it).is_digit(radix));
    match count(b':') {
        0 => count(b'.') == 3 && has_only(10),
        colons => colons >= 2 && has_only(16),
    }
}

pub(crate) fn is_dns_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    (1..=253).contains(&name.len()) && name.bytes().all(is_allowed)
}

fn check_trust<L: SuiteList>(trust: &Trust<'_>, host: Option<&str>) -> Result<(), Error> {
    trust.check(host)?;
    let has_a_suite = |psk: &Psk<'_>| L::all().any(|suite| psk.serves(suite));
    require(trust.psks().iter().all(has_a_suite), ConfigError::InvalidPsk)
}

/// Who a server is, and which clients it accepts.
pub struct ServerConfig<'a> {
    /// None with pre-shared keys.
    pub(super) identity: Option<Identity<'a>>,
    pub(super) trust: Option<Trust<'a>>,
    pub(super) protocols: &'a [&'a str],
}

pqmote_core::opaque_debug!(ServerConfig<'_>);

impl<'a> ServerConfig<'a> {
    /// Proves `identity`, and accepts any client.
    pub fn new(identity: Identity<'a>) -> Self {
        Self { identity: Some(identity), trust: None, protocols: &[] }
    }

    /// Accepts only a client with one of these keys. Neither side shows a certificate.
    pub fn pre_shared(psks: &'a [Psk<'a>]) -> Self {
        Self { identity: None, trust: Some(Trust::Psks(psks)), protocols: &[] }
    }

    /// Accepts only a client with a certificate under `anchors`. It must be valid at `now`, the time
    /// since the start of 1970, UTC.
    #[cfg(feature = "x509")]
    #[must_use]
    pub fn require_x509(self, anchors: Anchors<'a>, now: Duration) -> Self {
        Self { trust: Some(Trust::Anchors(anchors, Time::now(now))), ..self }
    }

    /// Like [`require_x509`](Self::require_x509), for a device with no clock. It gives up what
    /// [`ClientConfig::x509_ignoring_expiry_after`] does.
    #[cfg(feature = "x509")]
    #[must_use]
    pub fn require_x509_ignoring_expiry_after(
        self,
        anchors: Anchors<'a>,
        earliest: Duration,
    ) -> Self {
        Self { trust: Some(Trust::Anchors(anchors, Time::at_least(earliest))), ..self }
    }

    /// Accepts only a client with one of these raw public keys.
    #[must_use]
    pub fn require_pinned(self, pins: &'a [Pin<'a>]) -> Self {
        Self { trust: Some(Trust::Pins(pins, None)), ..self }
    }

    /// Picks the first of these application protocols (ALPN) that the client offers, and refuses a
    /// client that offers only others. One that offers none is accepted.
    #[must_use]
    pub fn with_alpn(self, protocols: &'a [&'a str]) -> Self {
        Self { protocols, ..self }
    }

    pub(super) fn psks(&self) -> &'a [Psk<'a>] {
        self.trust.as_ref().map_or(&[], Trust::psks)
    }

    /// What a client's Certificate is judged by, if one is asked for.
    pub(super) fn client_trust(&self) -> Option<&Trust<'a>> {
        self.trust.as_ref().filter(|_| self.identity.is_some())
    }

    pub(super) fn check<L: SuiteList>(&self) -> Result<(), Error> {
        self.identity.as_ref().map_or(Ok(()), Identity::check)?;
        self.trust.as_ref().map_or(Ok(()), |trust| check_trust::<L>(trust, None))?;
        require(self.identity.is_some() || !self.psks().is_empty(), ConfigError::InvalidIdentity)?;
        protocols::check(self.protocols)
    }
}
