//! **WalnutDSA is broken: forgeries take seconds to minutes.** See Hart et al. (PKC 2018, ePrint
//! 2017/1160), Beullens and Blackburn (ePrint 2018/318), Kotov, Menshov and Ushakov (ePrint
//! 2018/393), and Merz and Petit ("Factoring Products of Braids via Garside Normal Form"). Its
//! signatures are malleable, and signing is not constant-time. WalnutDSA and Walnut Digital
//! Signature Algorithm are trademarks of Veridify Security, formerly SecureRF, whose 2016 paper also
//! claims E-Multiplication and Algebraic Eraser and says that the inventors hold patents in the
//! area; their scope and expiry have not been checked. This crate is for study and comparison only.
//!
//! | Module | Holds |
//! | --- | --- |
//! | [`group`] | braid words on any number of strands, a normal form, and handle reduction |
//! | [`field`] | GF(32) and GF(256) |
//! | [`emul`] | E-Multiplication: the action of a braid on a matrix and a permutation |
//! | [`walnut`] | WalnutDSA keys, signing and verifying, in three versions |
//!
//! Nothing here allocates.

#![no_std]

#[cfg(kernel = "thumb2")]
mod arch;
pub mod emul;
pub mod field;
pub mod group;
pub mod walnut;
