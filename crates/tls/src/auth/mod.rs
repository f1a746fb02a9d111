//! Who the peer is, and who we are.

#[cfg(feature = "ed25519")]
mod ed25519;
#[cfg(feature = "lms")]
mod hss;
mod identity;
#[cfg(feature = "x509")]
mod key_usage;
#[cfg(feature = "ml-dsa")]
mod mldsa;
#[cfg(feature = "p256")]
mod p256;
mod scheme;
mod spki;
mod trust;
#[cfg(feature = "x509")]
mod x509;

pub use identity::{HandshakeKey, Identity};
pub use scheme::Scheme;
pub use trust::{Peer, Pin};
pub(crate) use trust::{PeerKey, Trust};
#[cfg(feature = "x509")]
pub use x509::Anchors;

/// Certificate types (RFC 7250, section 3).
pub(crate) mod certificate_type {
    pub const X509: u8 = 0;
    pub const RAW_PUBLIC_KEY: u8 = 2;
}
