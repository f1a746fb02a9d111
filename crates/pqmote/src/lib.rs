//! Post-quantum cryptography for microcontrollers: `no_std`, no allocator, stable Rust.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `lms` | the module `lms`: LMS and HSS signatures (RFC 8554, RFC 9858) |
//! | `lms-non-standard` | LMS with SHA3-256 and Ascon-Hash256, under private-use type codes |
//! | `newhope` | the module `rlwe`: NewHope key exchange, which ML-KEM supersedes |
//! | `research` | `rlwe::research`: older Ring-LWE exchanges, for study only |
//! | `defmt` | `defmt::Format` for errors and parameters |
//! | `embedded-io-07` | signature readers over `embedded-io` 0.7 |
//! | `signature` | RustCrypto's `signature::Verifier` for public keys |
//!
//! No feature is on by default, and firmware links only what it calls.

#![no_std]

pub use pqmote_core::hash;
pub use pqmote_kex as kex;
#[cfg(feature = "lms")]
pub use pqmote_lms as lms;
#[cfg(feature = "newhope")]
pub use pqmote_rlwe as rlwe;
pub use pqmote_sig as sig;

/// The signature traits, without their names: `use pqmote::prelude::*;`
pub mod prelude {
    pub use pqmote_sig::{
        Signer as _, Signing as _, StreamingSigner as _, StreamingVerifier as _, Verification as _,
        Verifier as _,
    };
}
