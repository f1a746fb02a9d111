//! Whether a certificate that is trusted may serve this handshake.

use rustls_pki_types::CertificateDer;
use webpki::EndEntityCert;

use super::path::Chain;
use super::{LeafKey, Shown, refusal, server_name};
use crate::auth::certificate::{Certificate, extension, usage};
use crate::error::require;
use crate::handshake::Side;
use crate::wire::range_in;
use crate::{Algorithm, CertificateError, Error, Place};

/// A path was found, or else the leaf `is_anchor`.
#[inline(never)]
pub(super) fn accept(
    chain: &Chain<'_>,
    shown: &Shown<'_>,
    is_anchor: bool,
) -> Result<LeafKey, Error> {
    let leaf = &Certificate::parse(shown.leaf).ok_or(CertificateError::Malformed)?;
    if is_anchor {
        check_anchor(chain, shown, leaf)?;
    }
    // RFC 8446, section 4.4.2.2.
    require(leaf.allows(usage::DIGITAL_SIGNATURE), CertificateError::Unauthorized)?;
    if shown.sender == Side::Server {
        check_name(shown, leaf, is_anchor)?;
    }

    let of_its_kind =
        || chain.anchors.schemes.iter().filter(|it| it.key_algorithm == leaf.key.algorithm);
    match of_its_kind().find(|scheme| scheme.handshake_id().is_some()) {
        Some(scheme) => Ok((scheme.key_algorithm, range_in(shown.leaf, leaf.key.key))),
        None if of_its_kind().next().is_some() => Err(CertificateError::UnsupportedScheme.into()),
        None => {
            let algorithm = Algorithm::of(leaf.key.algorithm, None);
            Err(CertificateError::MissingAlgorithm(Place::Peer(0), algorithm).into())
        }
    }
}

/// It needs no issuer, and may be a CA's: `openssl req -x509` marks every certificate so.
fn check_anchor(chain: &Chain<'_>, shown: &Shown<'_>, leaf: &Certificate<'_>) -> Result<(), Error> {
    match chain.alone(shown.leaf, shown.time.seconds) {
        Ok(()) | Err(webpki::Error::CaUsedAsEndEntity) => {}
        Err(webpki::Error::CertNotValidYet { .. }) if shown.time.is_earliest => {}
        Err(error) => refusal::cause(&error, chain, leaf).map_or(Ok(()), Err)?,
    }
    require(leaf.serves(shown.sender), CertificateError::Unauthorized)
}

fn check_name(shown: &Shown<'_>, leaf: &Certificate<'_>, is_anchor: bool) -> Result<(), Error> {
    let der = CertificateDer::from(shown.leaf);
    let parsed = EndEntityCert::try_from(&der).or(Err(CertificateError::Malformed))?;
    if parsed.verify_is_valid_for_subject_name(&server_name(shown.host)?).is_ok() {
        return Ok(());
    }
    let host = shown.host.unwrap_or_default().as_bytes();
    let host = host.strip_suffix(b".").unwrap_or(host);
    let is_common_name = leaf.common_name().is_some_and(|name| name.eq_ignore_ascii_case(host));
    require(is_common_name, CertificateError::WrongName)?;
    // A CN escapes a CA's name constraints, so it counts only where the user trusts this very certificate.
    let has_no_other_name = leaf.extension(extension::SUBJECT_ALT_NAME).is_none();
    require(is_anchor && has_no_other_name, CertificateError::NameOnlyInCommonName)
}
