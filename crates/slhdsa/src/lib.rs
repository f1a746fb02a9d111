//! SLH-DSA (FIPS 205), the hash-based signature whose private key has no state.
//!
//! ```
//! use pqmote_sig::{Signer, Verifier};
//! use pqmote_slhdsa::{ParameterSet, Sha2_128s, SigningKey, VerifyingKey};
//! # let mut rng = pqmote_testkit::SeededRng::new(0);
//!
//! let mut key = SigningKey::<Sha2_128s>::generate(&mut rng)?;
//! let mut out = [0; Sha2_128s::SIGNATURE_LEN];
//! let signature = key.sign(b"image", &mut rng, &mut out)?;
//!
//! let trusted: &[u8] = key.public_key().as_bytes();
//! VerifyingKey::<Sha2_128s>::new(trusted)?.verify(b"image", signature)?;
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! Firmware links only the parameter set that it names. Numbers of sections and algorithms in this
//! crate are those of FIPS 205.

#![no_std]

mod address;
mod digits;
mod error;
mod functions;
mod message;
mod params;
mod sign;
mod signing_key;
mod trees;
mod verify;
mod verifying_key;

pub use error::{KeyError, SignError};
pub use functions::{OnUnit, Software};
pub use message::PreHashed;
pub use params::*;
pub use pqmote_sig::{DigestLengthError, PreHash};
pub use signing_key::{Pieces, SigningKey};
pub use trees::{Join, Task};
pub use verifying_key::{ReaderVerification, Verification, VerifyingKey};
