//! The constants of [`Scheme`](super::Scheme), and the keys that sign handshakes.

#[cfg(any(feature = "p256", feature = "p384"))]
pub(super) mod ecdsa;
#[cfg(feature = "ed25519")]
mod ed25519;
#[cfg(feature = "lms")]
mod hss;
#[cfg(feature = "ml-dsa")]
mod mldsa;
#[cfg(feature = "p256")]
pub(super) mod p256;
#[cfg(feature = "p384")]
mod p384;
#[cfg(feature = "rsa")]
mod rsa;
#[cfg(feature = "slh-dsa")]
mod slhdsa;
