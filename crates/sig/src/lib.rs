//! The signature traits that every pqmote scheme implements.
//!
//! | To | Use |
//! | --- | --- |
//! | verify a message in memory, also through `&dyn` | [`Verifier`] |
//! | verify a message that arrives in pieces | [`StreamingVerifier`], then [`Verification`] |
//! | sign a message in memory | [`Signer`] |
//! | sign a message that arrives in pieces | [`StreamingSigner`], then [`Signing`] |
//! | sign with a key that may have to wait, as for async flash | [`AsyncSigner`] |
//! | make, store and load keys, whatever the scheme | [`KeyPair`] |
//!
//! The key decides the algorithm and its parameters; a signature never does.
//!
//! The features `ed25519` and `p256` add the classical schemes, and [`hybrid`] pairs any two keys.
//! `p384` and `rsa` add verifiers for certificates, where the caller names the hash.
//! With the feature `signature`, `RustCrypto` gives any public key the trait of that crate.

#![no_std]

#[cfg(any(feature = "ed25519", feature = "p256"))]
mod classical;
mod context;
#[cfg(feature = "ed25519")]
pub mod ed25519;
mod error;
pub mod hybrid;
#[cfg(feature = "embedded-io-07")]
mod io;
mod key_pair;
#[cfg(feature = "p256")]
mod nonce;
#[cfg(feature = "p256")]
pub mod p256;
#[cfg(feature = "p384")]
pub mod p384;
mod pre_hash;
mod reader;
mod references;
#[cfg(feature = "rsa")]
pub mod rsa;
#[cfg(feature = "signature")]
mod rust_crypto;
#[doc(hidden)]
pub mod scheme;
#[doc(hidden)]
pub mod sha512;
#[cfg(any(feature = "p384", feature = "rsa"))]
mod sha_2;
mod sign;
mod verify;

pub use context::{Context, ContextTooLong};
pub use error::{FormatError, VerifyError};
#[cfg(feature = "embedded-io-07")]
pub use io::{Seekable, Sequential, SequentialError};
pub use key_pair::KeyPair;
pub use pre_hash::{DigestLengthError, PreHash};
pub use rand_core::TryCryptoRng;
pub use reader::{ReadError, SignatureReader};
#[cfg(feature = "signature")]
pub use rust_crypto::RustCrypto;
#[cfg(any(feature = "p384", feature = "rsa"))]
pub use sha_2::Sha2;
pub use sign::{AsyncSigner, NoRng, NoRngError, Signer, Signing, StatelessSigner, StreamingSigner};
pub use verify::{StreamingVerifier, Verification, Verifier};
