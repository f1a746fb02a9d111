//! X.509 chains. `rustls-webpki` finds the path and checks its dates, names and constraints.

mod leaf;
mod path;
mod refusal;
mod search;

use core::ops::Range;
use core::time::Duration;

use rustls_pki_types::{CertificateDer, ServerName};

use self::path::Chain;
pub(crate) use self::search::Search;
use super::Sink;
use super::certificate::Certificate;
use super::der::is_pem;
use super::trust::Entries;
use crate::error::require;
use crate::handshake::Side;
use crate::{CertificateError, ConfigError, Error, Place, Scheme};

/// As many as this crate has.
const MAX_SCHEMES: usize = 17;
/// The most that webpki follows.
const MAX_INTERMEDIATES: usize = 6;
const DEFAULT_INTERMEDIATES: usize = 3;

/// The algorithm of the leaf's key, and where that key is in the leaf.
type LeafKey = (&'static [u8], Range<usize>);

/// What the caller knows of the time.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    /// Since 1970.
    pub millis: u64,
    seconds: u64,
    /// It may be any time later.
    pub is_earliest: bool,
}

impl Time {
    pub fn now(now: Duration) -> Self {
        let seconds = now.as_secs();
        let millis = seconds.saturating_mul(1000).saturating_add(now.subsec_millis().into());
        Self { millis, seconds, is_earliest: false }
    }

    pub fn at_least(earliest: Duration) -> Self {
        Self { is_earliest: true, ..Self::now(earliest) }
    }
}

/// What a peer has shown, and what for.
pub(super) struct Shown<'m> {
    pub leaf: &'m [u8],
    pub rest: Entries<'m>,
    pub sender: Side,
    pub host: Option<&'m str>,
    pub time: Time,
}

/// The CAs that a peer's X.509 chain must lead to. Revocation is not checked.
#[derive(Clone, Copy)]
pub struct Anchors<'a> {
    certificates: &'a [&'a [u8]],
    pub(super) schemes: &'a [Scheme],
    max_intermediates: usize,
    code: &'static Code,
}

pqmote_core::opaque_debug!(Anchors<'_>);

type Judge = fn(&Anchors<'_>, Shown<'_>, &mut Search) -> Result<Option<LeafKey>, Error>;

/// Reached only through [`Anchors::new`], so that firmware with pins links no X.509.
struct Code {
    check: fn(&Anchors<'_>, Option<&str>) -> Result<(), Error>,
    judge: Judge,
}

impl<'a> Anchors<'a> {
    /// Trusts these CA `certificates`, in DER. Their own dates and signatures are not checked. A peer
    /// may also show one of them as its own, as with a self-signed one, and then its dates count.
    /// One that is marked as a CA's, as `openssl req -x509` does by default, can vouch for any name.
    ///
    /// The peer and its issuers may sign with any of up to 16 `schemes`, except that
    /// one marked [`for_ca_only`](Scheme::for_ca_only) serves only issuers.
    pub const fn new(certificates: &'a [&'a [u8]], schemes: &'a [Scheme]) -> Self {
        let max_intermediates = DEFAULT_INTERMEDIATES;
        Self { certificates, schemes, max_intermediates, code: &Code { check, judge } }
    }

    /// Lets the peer send up to `count` certificates after its own: at most six, and by default
    /// three. Each one lets a peer that is not yet authenticated take two more signature checks.
    #[must_use]
    pub const fn with_max_intermediates(self, count: usize) -> Self {
        Self { max_intermediates: count, ..self }
    }

    pub(super) fn check(&self, host: Option<&str>) -> Result<(), Error> {
        (self.code.check)(self, host)
    }

    pub(super) fn judge(
        &self,
        shown: Shown<'_>,
        search: &mut Search,
    ) -> Result<Option<LeafKey>, Error> {
        (self.code.judge)(self, shown, search)
    }

    pub(super) fn describe(&self, field: Sink<'_>) {
        field(&[self.max_intermediates as u8]);
        self.certificates.iter().for_each(|der| field(der));
    }
}

fn server_name(host: Option<&str>) -> Result<ServerName<'_>, Error> {
    host.and_then(|host| host.try_into().ok()).ok_or(ConfigError::InvalidHost.into())
}

fn check(anchors: &Anchors<'_>, host: Option<&str>) -> Result<(), Error> {
    require(!anchors.certificates.is_empty(), ConfigError::NothingTrusted)?;
    require(anchors.schemes.len() <= MAX_SCHEMES, ConfigError::TooManySchemes)?;
    require(anchors.max_intermediates <= MAX_INTERMEDIATES, ConfigError::TooManyIntermediates)?;
    for (index, der) in anchors.certificates.iter().enumerate() {
        if Certificate::parse(der).as_ref().and_then(path::as_anchor).is_none() {
            require(!is_pem(der), ConfigError::Pem(Place::Anchor(index as u16)))?;
            return Err(ConfigError::InvalidAnchor.into());
        }
    }
    require(host.is_none() || server_name(host).is_ok(), ConfigError::InvalidHost)
}

fn judge(
    anchors: &Anchors<'_>,
    mut shown: Shown<'_>,
    search: &mut Search,
) -> Result<Option<LeafKey>, Error> {
    let mut all = [const { CertificateDer::from_slice(&[]) }; 1 + MAX_INTERMEDIATES];
    let (mut next, mut count) = (Some(shown.leaf), 0);
    while let Some(der) = next {
        let slot = all.get_mut(count).filter(|_| count <= anchors.max_intermediates);
        *slot.ok_or(CertificateError::ChainTooLong)? = der.into();
        (next, count) = (shown.rest.next()?, count + 1);
    }
    let certificates = all.get(..count).unwrap_or_default();
    let chain = &Chain { certificates, anchors, sender: shown.sender, time: shown.time };

    let is_anchor = anchors.certificates.contains(&shown.leaf);
    if !is_anchor && !search.advance(chain)? {
        return Ok(None);
    }
    search.expiry = chain.expiry();
    leaf::accept(chain, &shown, is_anchor).map(Some)
}
