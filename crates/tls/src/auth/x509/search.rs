//! The search for a path, one anchor and one signature at a time.

use super::path::{Chain, Link, Outcome, Verdicts, as_anchor};
use super::refusal;
use crate::auth::certificate::Certificate;
use crate::auth::trust::is_about_key_size;
use crate::{CertificateError, Place};

/// How far the judging of a chain has come.
#[derive(Default)]
pub(crate) struct Search {
    anchor: usize,
    verdicts: Verdicts,
    checks: u8,
    /// Why the anchors so far were ruled out, unless the chain just does not lead to them.
    refusal: Option<CertificateError>,
    /// When an accepted chain stops being valid, in seconds since 1970.
    pub expiry: Option<u64>,
}

impl Search {
    /// Checks one signature, or else comes to an end. Returns whether there is a valid path.
    pub(super) fn advance(&mut self, chain: &Chain<'_>) -> Result<bool, CertificateError> {
        let Some(link) = self.next_link(chain)? else { return Ok(true) };
        // An honest chain takes one check for each certificate.
        if usize::from(self.checks) >= 2 * chain.certificates.len() {
            return Err(CertificateError::ChainTooLong);
        }
        self.checks += 1;
        self.verdicts.checked.add(link);
        match self.check(chain, link) {
            Ok(()) => self.verdicts.valid.add(link),
            Err(cause) => self.refusal = Some(cause),
        }
        Ok(false)
    }

    /// None if a path is complete.
    #[inline(never)]
    fn next_link(&mut self, chain: &Chain<'_>) -> Result<Option<Link>, CertificateError> {
        while let Some(anchor) = self.anchor(chain) {
            if chain.parsed().any(|(_, it)| it.issuer == anchor.subject) {
                let trusted = as_anchor(&anchor).ok_or(CertificateError::Malformed)?;
                match chain.find_path(
                    trusted,
                    anchor.as_issuer().unwrap_or_default(),
                    &self.verdicts,
                ) {
                    Outcome::Found => return Ok(None),
                    Outcome::Needs(link) => return Ok(Some(link)),
                    Outcome::Refused(error) => {
                        self.refusal = refusal::cause(&error, chain, &anchor).or(self.refusal);
                    }
                }
            }
            if self.refusal == Some(CertificateError::ChainTooLong) {
                break;
            }
            self.anchor += 1;
            self.verdicts.valid.forget_the_anchors();
            // Anchors may share a name, and ruling one out takes checks that are not the peer's doing.
            self.checks -= self.verdicts.checked.forget_the_anchors();
        }
        let has_leaf = matches!(chain.parsed().next(), Some((0, _)));
        let otherwise =
            if has_leaf { CertificateError::UnknownCa } else { CertificateError::Malformed };
        Err(self.refusal.unwrap_or(otherwise))
    }

    fn anchor<'c>(&self, chain: &Chain<'c>) -> Option<Certificate<'c>> {
        Certificate::parse(chain.anchors.certificates.get(self.anchor)?)
    }

    #[inline(never)]
    fn check(&self, chain: &Chain<'_>, link: Link) -> Result<(), CertificateError> {
        let at = |position: usize| Certificate::parse(chain.certificates.get(position)?);
        let (issuer, place) = match link.issuer {
            0 => (self.anchor(chain), Place::Anchor(self.anchor as u16)),
            position => (at(position), Place::Peer(position as u16)),
        };
        let (Some(issuer), Some(subject), Some(scheme)) =
            (&issuer, &at(link.subject), chain.anchors.schemes.get(link.scheme))
        else {
            return Err(CertificateError::Malformed);
        };
        (scheme.verify)(issuer.key.key, subject.signed, subject.signature).map_err(|error| {
            match is_about_key_size(error) {
                true => CertificateError::KeySize(place),
                false => CertificateError::BadSignature,
            }
        })?;
        issuer.as_issuer().ok_or(CertificateError::MayNotIssue(place))?;
        // webpki holds only intermediates to that.
        issuer.serves(chain.sender).then_some(()).ok_or(CertificateError::Unauthorized)
    }
}

impl<'c> Chain<'c> {
    /// Each certificate that can be parsed, with its position.
    pub(super) fn parsed(&self) -> impl Iterator<Item = (u16, Certificate<'c>)> {
        let numbered = (0..).zip(self.certificates);
        numbered.filter_map(|(position, der)| Some((position, Certificate::parse(der)?)))
    }
}
