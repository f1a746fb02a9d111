//! Reads MCUboot's images, for the `pqmote` command and the C library. It is not a public API.
//!
//! ```text
//! | header | body | protected entries | unprotected entries | padding | trailer |
//! |<------ what the hash covers ----->|
//! ```
//!
//! An entry is what MCUboot calls a TLV. The layout is that of MCUboot's `docs/design.md`.

#![no_std]

mod error;
mod image;

pub use error::Error;
pub use image::{Entry, Image, Slot};

/// The types of entry.
pub mod kind {
    /// The hash of the public key whose signature comes next.
    pub const KEY_HASH: u16 = 0x01;
    /// The image's hash, by SHA-256.
    pub const SHA_256: u16 = 0x10;
    /// The image's hash, by SHA-384.
    pub const SHA_384: u16 = 0x11;
    /// The image's hash, by SHA-512.
    pub const SHA_512: u16 = 0x12;
    /// A bare LMS signature of the hash, as in MCUboot's pull request 2707.
    pub const LMS: u16 = 0x26;
    /// An ML-DSA signature of the hash. The number is provisional, from the vendors' range.
    pub const ML_DSA: u16 = 0xE0;
    /// An SLH-DSA signature of the hash. The number is provisional, from the vendors' range.
    pub const SLH_DSA: u16 = 0xE1;
}
