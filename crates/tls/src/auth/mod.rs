//! Who the peer is, and who we are.

mod algorithm;
mod certificate;
mod der;
mod identity;
mod psk;
mod scheme;
mod schemes;
mod signing_request;
mod spki;
mod trust;
#[cfg(feature = "x509")]
mod x509;

pub use algorithm::Algorithm;
pub use identity::{HandshakeKey, Identity};
pub use psk::Psk;
pub use scheme::Scheme;
pub use signing_request::{RequestError, SigningRequest};
pub(crate) use spki::Sink;
#[cfg(feature = "hazmat")]
pub(crate) use trust::Entries;
pub use trust::{Peer, Pin};
pub(crate) use trust::{PeerKey, Search, Trust};
#[cfg(feature = "x509")]
pub use x509::Anchors;
#[cfg(feature = "x509")]
pub(crate) use x509::Time;

/// Certificate types (RFC 7250, section 3).
pub(crate) mod certificate_type {
    pub const X509: u8 = 0;
    pub const RAW_PUBLIC_KEY: u8 = 2;
}
