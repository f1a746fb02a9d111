//! From webpki's errors to ours, which name the certificate where webpki does not.

use super::path::Chain;
use crate::auth::certificate::Certificate;
use crate::{Algorithm, CertificateError, Place};

/// None if the chain does not lead to `anchor`, or if one of our own checks has named the cause.
#[inline(never)]
pub(super) fn cause(
    error: &webpki::Error,
    chain: &Chain<'_>,
    anchor: &Certificate<'_>,
) -> Option<CertificateError> {
    use webpki::Error::*;
    Some(match error {
        UnknownIssuer | InvalidSignatureForPublicKey => return None,
        CertExpired { .. } => CertificateError::Expired,
        CertNotValidYet { .. } => CertificateError::NotYetValid,
        UnsupportedCertVersion => match chain.parsed().find(|(_, it)| it.is_version_1) {
            Some((position, _)) => CertificateError::Version1(Place::Peer(position)),
            None => CertificateError::Malformed,
        },
        UnsupportedSignatureAlgorithmContext(_)
        | UnsupportedSignatureAlgorithmForPublicKeyContext(_) => {
            missing_algorithm(chain, anchor).unwrap_or(CertificateError::UnsupportedScheme)
        }
        CaUsedAsEndEntity
        | EndEntityUsedAsCa
        | NameConstraintViolation
        | PathLenConstraintViolated
        | RequiredEkuNotFoundContext(_) => CertificateError::Unauthorized,
        MaximumNameConstraintComparisonsExceeded
        | MaximumPathDepthExceeded
        | MaximumPathBuildCallsExceeded
        | MaximumSignatureChecksExceeded => CertificateError::ChainTooLong,
        _ => CertificateError::Malformed,
    })
}

/// The first certificate whose signature no listed scheme verifies.
fn missing_algorithm(chain: &Chain<'_>, anchor: &Certificate<'_>) -> Option<CertificateError> {
    chain.parsed().find_map(|(position, subject)| {
        let key = match subject.issuer == anchor.subject {
            true => anchor.key.algorithm,
            false => chain.parsed().find(|(_, it)| it.subject == subject.issuer)?.1.key.algorithm,
        };
        let (signature, mut schemes) = (subject.signature_algorithm, chain.anchors.schemes.iter());
        let is_listed =
            schemes.any(|it| it.key_algorithm == key && it.signature_algorithm == signature);
        let algorithm = Algorithm::of(key, Some(signature));
        (!is_listed).then_some(CertificateError::MissingAlgorithm(Place::Peer(position), algorithm))
    })
}
