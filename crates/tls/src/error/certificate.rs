use core::fmt;

use super::{Error, Place};
use crate::{Alert, Algorithm};

/// Why the peer's certificate or raw public key was refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum CertificateError {
    /// The client sent none.
    Missing,
    /// One side has X.509 where the other has raw public keys.
    WrongType,
    /// The raw public key is none of the pins.
    NotPinned,
    /// The chain leads to none of the anchors.
    UnknownCa,
    /// A certificate's validity has ended.
    Expired,
    /// A certificate's validity has not begun. The clock may be wrong.
    NotYetValid,
    /// The certificate is not for this host.
    WrongName,
    /// The certificate is not for this role or for signing, or an issuer was not allowed to issue it.
    Unauthorized,
    /// An issuer's signature is not valid.
    BadSignature,
    /// The peer's own key is of a scheme that is listed for CAs only.
    UnsupportedScheme,
    /// The chain has too many certificates, or takes too many signature checks.
    ChainTooLong,
    /// A certificate is not valid X.509, or has an unknown critical extension.
    Malformed,
    /// The signature on this certificate, or the peer's own key, needs a scheme that was not listed.
    MissingAlgorithm(Place, Algorithm),
    /// This certificate has version 1, as OpenSSL before 3.2 writes it when given no extension.
    Version1(Place),
    /// The server's certificate has the host in its CN, but not in its subjectAltName.
    NameOnlyInCommonName,
    /// This issuer's keyUsage lacks keyCertSign, or it is an anchor that is not marked as a CA.
    MayNotIssue(Place),
    /// This certificate's RSA key does not have 2,048 to 4,096 bits, or has too long an exponent.
    KeySize(Place),
}

impl CertificateError {
    pub(super) fn alert(self) -> Alert {
        match self {
            Self::Missing => Alert::CERTIFICATE_REQUIRED,
            Self::WrongType
            | Self::UnsupportedScheme
            | Self::MissingAlgorithm(..)
            | Self::Version1(_)
            | Self::KeySize(_) => Alert::UNSUPPORTED_CERTIFICATE,
            Self::UnknownCa => Alert::UNKNOWN_CA,
            Self::Expired | Self::NotYetValid => Alert::CERTIFICATE_EXPIRED,
            Self::NotPinned
            | Self::WrongName
            | Self::NameOnlyInCommonName
            | Self::Unauthorized
            | Self::MayNotIssue(_)
            | Self::BadSignature
            | Self::ChainTooLong
            | Self::Malformed => Alert::BAD_CERTIFICATE,
        }
    }
}

impl fmt::Display for CertificateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MissingAlgorithm(place, algorithm) => {
                return write!(f, "{place} needs {algorithm}");
            }
            Self::Version1(place) => {
                return write!(f, "{place} has X.509 version 1: issue it again with an extension");
            }
            Self::MayNotIssue(place) => {
                return write!(
                    f,
                    "{place} may not issue: it needs CA:TRUE, and keyCertSign in any keyUsage"
                );
            }
            Self::KeySize(place) => {
                return write!(f, "{place} has an RSA key that is not of 2,048 to 4,096 bits");
            }
            Self::NameOnlyInCommonName => {
                "the server's certificate has the host only in its CN: it needs a subjectAltName"
            }
            Self::Missing => "the client sent no certificate",
            Self::WrongType => "one side has X.509 where the other has raw public keys",
            Self::NotPinned => "the peer's key is not pinned",
            Self::UnknownCa => "the certificate is not from a trusted CA",
            Self::Expired => "a certificate has expired",
            Self::NotYetValid => "a certificate is not valid yet",
            Self::WrongName => "the certificate is for another host",
            Self::Unauthorized => "a certificate is used beyond what its issuer allows",
            Self::BadSignature => "a certificate's signature is not valid",
            Self::UnsupportedScheme => {
                "the peer's own key is of a scheme that is listed for CAs only"
            }
            Self::ChainTooLong => "the certificate chain is too long",
            Self::Malformed => "a certificate is malformed",
        })
    }
}

impl core::error::Error for CertificateError {}

impl From<CertificateError> for Error {
    fn from(cause: CertificateError) -> Self {
        Self::Certificate(cause)
    }
}
