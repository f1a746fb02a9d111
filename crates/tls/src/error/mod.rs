mod certificate;
mod config;
mod place;

use core::fmt;

pub use self::certificate::CertificateError;
pub use self::config::ConfigError;
pub use self::place::Place;
use crate::Alert;

/// Why a connection has ended. From then on, every call on it gives the same error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The connection was set up wrongly. Nothing was sent.
    Config(ConfigError),
    /// The random number generator failed. Nothing was sent.
    RngFailed,
    /// One of our own messages does not fit the handshake buffer.
    HandshakeBufferTooSmall {
        /// The length that would hold this message. A later one may need more.
        needed: usize,
    },
    /// Our key did not sign.
    SigningFailed,
    /// Our [`Suite`](crate::suite::Suite) did not encrypt a record, so no alert can be sent either.
    CipherFailed,
    /// A handshake message from the peer does not fit the handshake buffer.
    MessageTooLarge {
        /// The length that would hold this message. A later one may need more.
        needed: usize,
    },
    /// A record is longer than TLS allows, or than was negotiated.
    RecordOverflow,
    /// A record does not fit the receive buffer: the peer knows neither `record_size_limit` nor
    /// `max_fragment_length`. In a shared buffer, a message so far and the record may not fit together.
    RecordTooLarge {
        /// The length that would hold this record.
        needed: usize,
    },
    /// A record or a message came out of order, or is not TLS.
    UnexpectedMessage,
    /// The peer sent more than 32 ChangeCipherSpecs, empty records, warnings, tickets or KeyUpdates
    /// while no data moved.
    NoProgress,
    /// A message has a wrong length, or a field that is cut short.
    Malformed,
    /// A field has a value that is forbidden, or that was not offered.
    IllegalParameter,
    /// A message lacks an extension that it must have.
    MissingExtension,
    /// The peer answered an extension that we did not send.
    UnsolicitedExtension,
    /// The peer does not speak TLS 1.3.
    UnsupportedVersion,
    /// The client offers none of the server's cipher suites.
    NoCommonSuite,
    /// The client offers none of the server's groups.
    NoCommonGroup,
    /// The client does not accept the scheme of the server's key.
    NoCommonScheme,
    /// The client offers none of the server's application protocols.
    NoCommonProtocol,
    /// The server did not take our pre-shared key, or the client offers none of ours.
    UnknownPsk,
    /// The client names one of our pre-shared keys, but has another secret or hash for it.
    WrongPsk,
    /// The peer's key share is invalid.
    KeyShare(pqmote_kex::Error),
    /// The peer's certificate or raw key was refused.
    Certificate(CertificateError),
    /// The peer's signature of the handshake is not valid.
    BadSignature,
    /// The peer's Finished does not match the handshake.
    BadFinished,
    /// A record was altered, replayed or reordered.
    BadRecordTag,
    /// The peer ended the connection with this alert. One that answers a hello may come in the
    /// clear, and then anyone on the path could have sent it.
    Alert(Alert),
    /// The input ended without close_notify, so data may be missing.
    Truncated,
    /// We have closed our side. After the handshake this stops only writing.
    Closed,
}

impl Error {
    /// The alert that tells the peer of this error, if one does.
    pub fn alert(self) -> Option<Alert> {
        Some(match self {
            Self::Config(_)
            | Self::RngFailed
            | Self::CipherFailed
            | Self::Alert(_)
            | Self::Truncated => return None,
            Self::HandshakeBufferTooSmall { .. } | Self::SigningFailed => Alert::INTERNAL_ERROR,
            Self::MessageTooLarge { .. } | Self::IllegalParameter | Self::KeyShare(_) => {
                Alert::ILLEGAL_PARAMETER
            }
            Self::RecordOverflow | Self::RecordTooLarge { .. } => Alert::RECORD_OVERFLOW,
            Self::UnexpectedMessage | Self::NoProgress => Alert::UNEXPECTED_MESSAGE,
            Self::Malformed => Alert::DECODE_ERROR,
            Self::MissingExtension => Alert::MISSING_EXTENSION,
            Self::UnsolicitedExtension => Alert::UNSUPPORTED_EXTENSION,
            Self::UnsupportedVersion => Alert::PROTOCOL_VERSION,
            Self::NoCommonSuite | Self::NoCommonGroup | Self::NoCommonScheme => {
                Alert::HANDSHAKE_FAILURE
            }
            Self::Certificate(cause) => cause.alert(),
            Self::NoCommonProtocol => Alert::NO_APPLICATION_PROTOCOL,
            // A stranger does not learn from the alert which identities we know (appendix E.6).
            Self::BadSignature | Self::BadFinished | Self::UnknownPsk | Self::WrongPsk => {
                Alert::DECRYPT_ERROR
            }
            Self::BadRecordTag => Alert::BAD_RECORD_MAC,
            Self::Closed => Alert::CLOSE_NOTIFY,
        })
    }
}

const LIST_A_GROUP: &str = "For a peer with no post-quantum group, list `group::X25519` or \
                            `group::Secp256r1` after `X25519MlKem768`";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Config(cause) => return cause.fmt(f),
            Self::HandshakeBufferTooSmall { needed } => {
                return write!(f, "our message needs a handshake buffer of {needed} bytes");
            }
            Self::MessageTooLarge { needed } => {
                return write!(f, "the peer's message needs a handshake buffer of {needed} bytes");
            }
            Self::RecordTooLarge { needed } => {
                return write!(f, "the peer's record needs a receive buffer of {needed} bytes");
            }
            Self::KeyShare(cause) => return write!(f, "the key share is invalid: {cause}"),
            Self::Certificate(cause) => return cause.fmt(f),
            Self::Alert(alert @ (Alert::HANDSHAKE_FAILURE | Alert::INSUFFICIENT_SECURITY)) => {
                return write!(
                    f,
                    "the peer sent the alert {alert}, so it may share no group, suite or scheme with \
                     us. {LIST_A_GROUP}. `pqmote tls probe` shows what a server needs"
                );
            }
            Self::NoCommonGroup => {
                return write!(f, "the two sides have no group in common. {LIST_A_GROUP}");
            }
            Self::Alert(alert) => return write!(f, "the peer sent the alert {alert}"),
            Self::RngFailed => "the random number generator failed",
            Self::SigningFailed => "our key did not sign the handshake",
            Self::CipherFailed => "our cipher did not encrypt a record",
            Self::RecordOverflow => "a record is longer than allowed",
            Self::UnexpectedMessage => "a message is out of order, or is not TLS",
            Self::NoProgress => "the peer sent too many records without data",
            Self::Malformed => "a message is malformed",
            Self::IllegalParameter => "a message has a value that is forbidden or was not offered",
            Self::MissingExtension => "a message lacks a required extension",
            Self::UnsolicitedExtension => "the peer answered an extension that was not sent",
            Self::UnsupportedVersion => "the peer does not speak TLS 1.3",
            Self::NoCommonSuite => "the two sides have no cipher suite in common",
            Self::NoCommonScheme => "the peer does not accept the scheme of our key",
            Self::NoCommonProtocol => "the two sides have no application protocol (ALPN) in common",
            Self::UnknownPsk => "the two sides have no pre-shared key in common",
            Self::WrongPsk => "the client has another secret or hash for its pre-shared key",
            Self::BadSignature => "the peer's signature of the handshake is not valid",
            Self::BadFinished => "the peer's Finished does not match the handshake",
            Self::BadRecordTag => "a record is not authentic",
            Self::Truncated => "the input ended without close_notify",
            Self::Closed => "our side of the connection is closed",
        })
    }
}

impl core::error::Error for Error {}

/// Fails with `error` unless `condition` holds.
#[inline(always)]
pub(crate) fn require(condition: bool, error: impl Into<Error>) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(error.into()) }
}
