//! **Rainbow and TTS are broken.** Beullens ("Breaking Rainbow Takes a Weekend on a Laptop", CRYPTO
//! 2022, ePrint 2022/214, after ePrint 2020/1343) recovers a private key for the level-1 parameters
//! of round 2 in about 53 hours, and improves on earlier attacks for every submitted set. NIST did
//! not select Rainbow (NIST IR 8413). The other sets here are layered alike and smaller, and have no
//! claimed security level. TTS is a sparse Rainbow, and Ding, Schmidt and Yin (Int. J. Inf. Secur.
//! 5(4), 2006) broke an earlier instance. This crate is for study and comparison only.
//!
//! | Set | Field | Layers | Public key | Private key | Signature |
//! | --- | --- | --- | ---: | ---: | ---: |
//! | [`Rainbow1Classic`] | GF(16) | (36, 32, 32) | 161,600 | 103,648 | 66 |
//! | [`Rainbow256`] | GF(256) | (17, 12, 12) | 20,664 | 14,408 | 57 |
//! | [`Rainbow31`] | GF(31) | (24, 20, 20) | 53,600 | 60,960 | 40 |
//! | [`Tts`] | GF(31) | (24, 20, 20) | 53,600 | 8,608 | 40 |
//! | [`Rainbow2`], [`Tts2`] | GF(31) | (28, 24, 4, 24) | 107,900 | verify only | 50 |
//!
//! Keys are borrowed, so they can stay in flash, and a verification reads the public key once, in
//! order. Signing is deterministic. Its time shows how many tries it took, and the addresses that
//! TTS reads depend on its private key.

#![no_std]

mod error;
mod field;
mod gf31;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod layers;
mod public_map;
mod round3;
mod sets;
mod sha256;
mod sign;
mod solver;
mod verify;

pub use error::{KeyError, SignError};
pub use sets::{
    ParameterSet, Rainbow1Classic, Rainbow2, Rainbow31, Rainbow256, SigningSet, Tts, Tts2,
};
pub use sign::{Signing, SigningKey};
pub use verify::{Verification, VerifyingKey};
