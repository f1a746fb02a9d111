//! ML-DSA (FIPS 204), the post-quantum signature whose private key has no state.
//!
//! ```
//! use pqmote_mldsa::{MlDsa44, ParameterSet, SeedKey, VerifyingKey};
//! use pqmote_sig::{Signer, Verifier};
//! # let mut rng = pqmote_testkit::SeededRng::new(0);
//!
//! let mut key = SeedKey::<MlDsa44>::generate(&mut rng)?;
//! let mut out = [0; MlDsa44::SIGNATURE_LEN];
//! let signature = key.sign(b"image", &mut rng, &mut out)?;
//!
//! let trusted: &[u8] = key.public_key().as_bytes();
//! VerifyingKey::<MlDsa44>::new(trusted)?.verify(b"image", signature)?;
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! | Key | Type | Kept |
//! | --- | --- | --- |
//! | public | [`VerifyingKey`] | borrowed, so it can lie in flash |
//! | public, for a boot loader | [`SmallKey`] | borrowed; the least stack and flash |
//! | public, expanded in advance | [`PreparedKey`] | borrowed; larger, and much faster |
//! | private, as a 32-byte seed | [`SeedKey`] | owned, with all that comes from the seed |
//! | private, expanded | [`ExpandedKey`] | borrowed; the form that needs the least RAM |
//!
//! Signing is hedged unless the key is made [`deterministic`](ExpandedKey::deterministic).
//! HashML-DSA and external μ start from a [`KeyHash`].

#![no_std]
#![deny(clippy::integer_division_remainder_used)]

#[cfg(arm_dsp)]
mod arch;
mod challenge;
mod codec;
mod error;
mod expanded_key;
mod field;
mod hint;
mod keygen;
mod message;
mod ntt;
mod params;
mod poly;
mod prepared_key;
mod rounding;
mod sample;
mod seed_key;
#[cfg(feature = "self-test")]
#[doc(hidden)]
pub mod self_test;
mod sign;
mod signing;
mod small_key;
mod verify;
mod verifying_key;

pub use error::{KeyError, SignError};
pub use expanded_key::ExpandedKey;
pub use message::{KeyHash, Mu, MuHasher};
pub use params::{MlDsa44, MlDsa65, MlDsa87, ParameterSet};
pub use pqmote_sig::{DigestLengthError, PreHash};
pub use prepared_key::PreparedKey;
pub use seed_key::SeedKey;
pub use signing::Signing;
pub use small_key::SmallKey;
pub use verify::Verification;
pub use verifying_key::VerifyingKey;

/// The bytes in a private key's seed, ξ.
pub const SEED_LEN: usize = 32;
