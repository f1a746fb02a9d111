use core::fmt;

use super::{Error, Place};
use crate::buffers::{MIN_RECEIVE_LEN, MIN_SEND_LEN};

/// What is wrong with a configuration or its buffers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ConfigError {
    /// The receive buffer cannot hold a record of 512 bytes, the least that TLS can negotiate.
    ReceiveBufferTooSmall,
    /// The send buffer has fewer than 64 bytes, or with [`Buffers::shared`](crate::Buffers::shared) 96.
    SendBufferTooSmall,
    /// The host is neither a DNS name nor an IP address.
    InvalidHost,
    /// There is no pin, no anchor, or no scheme that can sign a handshake.
    NothingTrusted,
    /// An anchor is not a certificate in DER.
    InvalidAnchor,
    /// More than 17 schemes are listed.
    TooManySchemes,
    /// More than six intermediates are allowed.
    TooManyIntermediates,
    /// Our chain or our public key is missing, is not in DER, or is too long for TLS.
    InvalidIdentity,
    /// This is text in PEM, where DER or a raw key is needed.
    Pem(Place),
    /// Our private key is not that of our first certificate, or of our raw public key.
    KeyMismatch,
    /// A pre-shared key is under 16 bytes, its identity is not of 1 to 1,024, or no suite has its hash.
    InvalidPsk,
    /// A client with a pre-shared key was also given an identity or a buffer for tickets.
    PskStandsAlone,
    /// The name of an application protocol does not have 1 to 255 bytes.
    InvalidProtocol,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ReceiveBufferTooSmall => {
                return write!(f, "the receive buffer must hold {MIN_RECEIVE_LEN} bytes");
            }
            Self::SendBufferTooSmall => {
                return write!(f, "the send buffer must hold {MIN_SEND_LEN} bytes, and 32 more beside a shared one");
            }
            Self::InvalidHost => "the host is neither a DNS name nor an IP address",
            Self::NothingTrusted => "there is no pin, anchor or scheme to check a handshake with",
            Self::InvalidAnchor => "a trust anchor is not a certificate in DER",
            Self::TooManySchemes => "more than 17 schemes are listed",
            Self::TooManyIntermediates => "more than six intermediates are allowed",
            Self::InvalidIdentity => "our chain or public key is missing, not in DER, or too long",
            Self::Pem(place) => {
                return write!(f, "{place} is PEM text, where binary is needed: `openssl x509 -outform der` converts a certificate");
            }
            Self::KeyMismatch => "our private key is not that of our first certificate or raw key",
            Self::InvalidPsk => {
                "a pre-shared key needs 16 bytes, an identity of 1 to 1,024, and a suite with its hash"
            }
            Self::PskStandsAlone => "a client with a pre-shared key takes no identity and no tickets",
            Self::InvalidProtocol => "an application protocol's name must have 1 to 255 bytes",
        })
    }
}

impl core::error::Error for ConfigError {}

impl From<ConfigError> for Error {
    fn from(cause: ConfigError) -> Self {
        Self::Config(cause)
    }
}
