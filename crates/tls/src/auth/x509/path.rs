//! One run of webpki, in which it verifies no signature. It is told what earlier checks found, and
//! the first signature that it still needs is noted.
//!
//! So a verifier's stack never lies beneath webpki's recursion, whose depth the peer chooses, and
//! other tasks can run between two signatures.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::time::Duration;
use core::{array, fmt};

use rustls_pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, SignatureVerificationAlgorithm,
    TrustAnchor, UnixTime,
};
use webpki::Error::{CertExpired, CertNotValidYet};
use webpki::{EndEntityCert, KeyUsage, VerifiedPath};

use super::{Anchors, MAX_SCHEMES, Time};
use crate::auth::certificate::{Certificate, extension};
use crate::auth::der::{SEQUENCE, only_value};
use crate::handshake::Side;

/// What the peer has sent, leaf first, with what it is judged by.
pub(super) struct Chain<'c> {
    pub certificates: &'c [CertificateDer<'c>],
    pub anchors: &'c Anchors<'c>,
    pub sender: Side,
    pub time: Time,
}

/// One signature. `subject` and `issuer` are positions in the chain, each below 8. A leaf issues
/// nothing, so the issuer 0 is the anchor.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub scheme: usize,
    pub issuer: usize,
    pub subject: usize,
}

/// A set of links.
#[derive(Clone, Copy, Default)]
pub(super) struct Links([u8; 8]);

impl Links {
    pub fn add(&mut self, link: Link) {
        self.0.get_mut(link.issuer).into_iter().for_each(|row| *row |= 1 << link.subject);
    }

    fn has(&self, link: Link) -> bool {
        self.0.get(link.issuer).is_some_and(|row| row >> link.subject & 1 == 1)
    }

    /// Returns how many there were.
    pub fn forget_the_anchors(&mut self) -> u8 {
        let [row, ..] = &mut self.0;
        core::mem::take(row).count_ones() as u8
    }
}

/// What the checks so far have found.
#[derive(Default)]
pub(super) struct Verdicts {
    pub checked: Links,
    pub valid: Links,
}

pub(super) enum Outcome {
    Found,
    Needs(Link),
    Refused(webpki::Error),
}

/// None if its name constraints are malformed.
pub(super) fn as_anchor<'a>(certificate: &Certificate<'a>) -> Option<TrustAnchor<'a>> {
    let name_constraints = match certificate.extension(extension::NAME_CONSTRAINTS) {
        Some(value) => Some(only_value(value, SEQUENCE)?.into()),
        None => None,
    };
    let (subject, key_info) = (certificate.subject.into(), certificate.key_info.into());
    Some(TrustAnchor { subject, subject_public_key_info: key_info, name_constraints })
}

impl Chain<'_> {
    /// Looks for a path to `anchor`, through at most `max_depth` intermediates.
    #[inline(never)]
    pub fn find_path(
        &self,
        anchor: TrustAnchor<'_>,
        max_depth: usize,
        verdicts: &Verdicts,
    ) -> Outcome {
        let anchor_key = &anchor.subject_public_key_info;
        let oracle = &Oracle { chain: self, anchor_key, verdicts, wanted: AtomicUsize::new(0) };
        let adapters: [_; MAX_SCHEMES] = array::from_fn(|scheme| Adapter { scheme, oracle });
        let algorithms = adapters.each_ref().map(|it| it as &dyn SignatureVerificationAlgorithm);
        let algorithms = algorithms.get(..self.anchors.schemes.len()).unwrap_or_default();

        let (anchor, mut time) = (core::slice::from_ref(&anchor), self.time.seconds);
        loop {
            let result = self.run(self.certificates, algorithms, anchor, max_depth, time);
            let error = match (result, oracle.wanted()) {
                (Ok(()), _) => return Outcome::Found,
                (_, Some(link)) => return Outcome::Needs(link),
                (Err(error), _) => error,
            };
            // With no clock, any later time will do. The ones to try are those when a certificate begins.
            let is_about_dates = matches!(error, CertExpired { .. } | CertNotValidYet { .. });
            match (self.time.is_earliest && is_about_dates).then(|| self.next_start(time)).flatten()
            {
                Some(start) => time = start,
                None => return Outcome::Refused(error),
            }
        }
    }

    fn next_start(&self, after: u64) -> Option<u64> {
        let start = |der: &CertificateDer<'_>| match self.alone(der, after) {
            Err(CertNotValidYet { not_before, .. }) => Some(not_before.as_secs()),
            _ => None,
        };
        self.certificates.iter().filter_map(start).filter(|&start| start > after).min()
    }

    /// What webpki says of one certificate with no issuer in sight. It looks at the dates first.
    #[inline(never)]
    pub fn alone(&self, der: &[u8], time: u64) -> Result<(), webpki::Error> {
        self.run(&[der.into()], &[], &[], 0, time)
    }

    /// When the first certificate that has not expired will, in seconds since 1970.
    pub fn expiry(&self) -> Option<u64> {
        let end = |der: &CertificateDer<'_>| match self.alone(der, u64::MAX) {
            Err(CertExpired { not_after, .. }) => Some(not_after.as_secs()),
            _ => None,
        };
        self.certificates.iter().filter_map(end).filter(|&end| end >= self.time.seconds).min()
    }

    #[inline(never)]
    fn run(
        &self,
        certificates: &[CertificateDer<'_>],
        algorithms: &[&dyn SignatureVerificationAlgorithm],
        anchors: &[TrustAnchor<'_>],
        max_depth: usize,
        time: u64,
    ) -> Result<(), webpki::Error> {
        let (leaf, intermediates) = certificates.split_first().ok_or(webpki::Error::BadDer)?;
        let time = UnixTime::since_unix_epoch(Duration::from_secs(time));
        let usage = match self.sender {
            Side::Client => KeyUsage::client_auth(),
            Side::Server => KeyUsage::server_auth(),
        };
        let leaf = EndEntityCert::try_from(leaf)?;
        let is_short = &|path: &VerifiedPath<'_>| match path.intermediate_certificates().count()
            <= max_depth
        {
            true => Ok(()),
            false => Err(webpki::Error::PathLenConstraintViolated),
        };
        leaf.verify_for_usage(algorithms, anchors, intermediates, time, usage, None, Some(is_short))
            .map(drop)
    }
}

/// Answers webpki's questions about signatures.
struct Oracle<'o> {
    chain: &'o Chain<'o>,
    anchor_key: &'o [u8],
    verdicts: &'o Verdicts,
    /// A link in three bytes under a fourth that is set, or 0. Atomic only because webpki wants `Sync`.
    wanted: AtomicUsize,
}

impl Oracle<'_> {
    /// webpki copies nothing, so an address tells which certificate a key or a message is from.
    fn link(&self, scheme: usize, key: &[u8], message: &[u8]) -> Option<Link> {
        let lies_in = |whole: &[u8], part: &[u8]| whole.as_ptr_range().contains(&part.as_ptr());
        let position = |part| self.chain.certificates.iter().position(|der| lies_in(der, part));
        let issuer = match lies_in(self.anchor_key, key) {
            true => 0,
            false => position(key).filter(|&position| position > 0)?,
        };
        Some(Link { scheme, issuer, subject: position(message)? })
    }

    fn is_valid(&self, link: Link) -> bool {
        if !self.verdicts.checked.has(link) && self.wanted().is_none() {
            self.wanted
                .store(1 << 24 | link.scheme << 16 | link.issuer << 8 | link.subject, Relaxed);
        }
        self.verdicts.valid.has(link)
    }

    fn wanted(&self) -> Option<Link> {
        let bytes = (self.wanted.load(Relaxed) as u32).to_be_bytes();
        let [is_set, scheme, issuer, subject] = bytes.map(usize::from);
        (is_set != 0).then_some(Link { scheme, issuer, subject })
    }
}

/// A scheme, by its index, as webpki wants it.
struct Adapter<'a> {
    scheme: usize,
    oracle: &'a Oracle<'a>,
}

impl Adapter<'_> {
    fn scheme(&self) -> Option<&crate::Scheme> {
        self.oracle.chain.anchors.schemes.get(self.scheme)
    }
}

impl SignatureVerificationAlgorithm for Adapter<'_> {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        _: &[u8],
    ) -> Result<(), InvalidSignature> {
        let link = self.oracle.link(self.scheme, key, message);
        link.filter(|&link| self.oracle.is_valid(link)).map(drop).ok_or(InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        AlgorithmIdentifier::from_slice(self.scheme().map_or(&[], |it| it.key_algorithm))
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        AlgorithmIdentifier::from_slice(self.scheme().map_or(&[], |it| it.signature_algorithm))
    }
}

/// Not derived: the vtable would link the formatting of every field.
impl fmt::Debug for Adapter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scheme")
    }
}
