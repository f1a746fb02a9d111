//! LMS and HSS hash-based signatures: all 80 parameter sets of RFC 8554 and RFC 9858, with one to
//! eight levels or as bare LMS.
//!
//! **The private key is stateful.** Each signature uses up one leaf of a tree, and two signatures
//! from one leaf can let anyone forge more. So a [`SigningKey`] needs an [`IndexStore`]. Verifying
//! has no state.
//!
//! The hash is a type parameter, and all levels of a key use the same one, as SP 800-208 requires.
//! The tree height, the Winternitz width and the level count come from the key.
//!
//! ```
//! use pqmote_core::hash::Sha256;
//! use pqmote_lms::{Height, Level, Params, PrivateKey, SigningKey, VerifyingKey, Width};
//! use pqmote_sig::{NoRng, Signer, Verifier};
//! # let mut rng = pqmote_testkit::SeededRng::new(1);
//! # let store = pqmote_testkit::RamStore::at(0);
//!
//! const PARAMS: Params = Params::single(Level::new(Height::H5, Width::W4));
//!
//! let mut private = PrivateKey::generate(Sha256, PARAMS, &mut rng)?;
//! let public = private.public_key()?;
//!
//! let mut buffer = [0; PARAMS.signature_len::<Sha256>()];
//! let mut signer = SigningKey::new(private, store);
//! let signature = signer.sign(b"firmware", &mut NoRng, &mut buffer)?;
//!
//! VerifyingKey::hss(Sha256, public.as_bytes())?.verify(b"firmware", signature)?;
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```

#![no_std]

mod codes;
mod hashes;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod inspect;
mod ots;
mod params;
mod sign;
mod verify;

pub use inspect::{KeyInfo, LevelInfo, SignatureInfo};
pub use params::{Form, Height, Level, Params, Width};
pub use pqmote_sig::{ReadError, SignatureReader};
#[cfg(feature = "embedded-io-07")]
pub use pqmote_sig::{Seekable, Sequential, SequentialError};
#[cfg(feature = "embedded-storage-async-04")]
pub use sign::asynch;
pub use sign::{
    CacheStatus, Candidate, IndexStore, Join, PrivateKey, Progress, PublicKey, SignError, Signing,
    SigningKey,
};
#[cfg(feature = "embedded-storage-03")]
pub use sign::{DeviceError, DeviceSigner, DeviceSigning, FlashIndex, KEY_RECORD_LEN, RecordError};
pub use verify::{ReaderVerification, Verification, VerifyingKey};
