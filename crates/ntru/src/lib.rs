//! NTRUEncrypt SVES, **for study and comparison: use ML-KEM instead.** These two parameter sets are
//! no NIST standard, and their security figures are the designers' classical estimates.
//!
//! Keys and ciphertexts match those of Security Innovation's libntruencrypt 1.1.0. Conformance to
//! IEEE 1363.1 is not claimed, and libntru, NTRU-HPS, NTRU-HRSS and NTRU Prime do not interoperate.
//!
//! | Set | Public key | Private key | Ciphertext | Longest message |
//! | --- | ---: | ---: | ---: | ---: |
//! | [`Ees1087Ep1`] | 1,500 | 1,674 | 1,495 | 178 |
//! | [`Ees1499Ep1`] | 2,067 | 2,285 | 2,062 | 247 |
//!
//! [`PublicKey`] encrypts and [`PrivateKey`] decrypts. Each set is also a
//! [`KeyExchange`](pqmote_kex::KeyExchange), whose shared secret is an encrypted message of 32 bytes.
//!
//! # Timing
//!
//! Decryption runs the same instructions for every key and every ciphertext of the right length,
//! up to its verdict. **The addresses that it reads and writes depend on secrets**, so a core with a
//! data cache gives them away. The same holds for encryption, whose time also shows the length of
//! the message. Key generation does not take constant time.

// A step that holds polynomials is never inlined: their room would stay in the caller's frame
// through the other steps.

#![no_std]

#[cfg(kernel = "thumb2")]
mod arch;
mod error;
mod exchange;
mod keygen;
mod keys;
mod packing;
mod params;
mod ring;
mod sample;
#[cfg(feature = "self-test")]
#[doc(hidden)]
pub mod self_test;
mod sves;
mod trits;

pub use error::{DecryptError, EncryptError, KeyError};
pub use exchange::ExchangeSecret;
pub use keys::{PrivateKey, PublicKey};
pub use params::{Ees1087Ep1, Ees1499Ep1, ParameterSet};
