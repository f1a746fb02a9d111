//! The scenarios by name, in groups that each make one program.

use pqmote::hash::{Sha256, Shake256};
use pqmote::kex::X25519;
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87};
use pqmote::mlkem::{MlKem512, MlKem768, MlKem1024, X25519MlKem768};
use pqmote::prelude::*;
use pqmote::tls::suite::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305};

use crate::{Scenario, Watch, controls, exchanges, lms, signatures, tls};

macro_rules! ml_kem {
    ($set:ty) => {
        exchanges::expanded_key::<W, $set, { <$set>::EXPANDED_KEY_LEN }>
    };
}

macro_rules! ml_dsa {
    ($set:ty) => {
        signatures::expanded_key::<W, $set, { <$set>::EXPANDED_KEY_LEN }, { <$set>::SIGNATURE_LEN }>
    };
}

/// Those that fit 16 KB of RAM.
pub fn small<W: Watch>(name: &[u8]) -> Option<Scenario> {
    Some(match name {
        b"controls" => controls::<W>,
        b"ml-kem-768" => ml_kem!(MlKem768),
        b"ml-dsa-44" => ml_dsa!(MlDsa44),
        b"x25519" => exchanges::exchange::<W, X25519>,
        b"ed25519" => signatures::ed25519::<W>,
        b"p256" => signatures::p256::<W>,
        _ => return None,
    })
}

/// With [`small`], each kind of operation once.
pub fn large<W: Watch>(name: &[u8]) -> Option<Scenario> {
    Some(match name {
        b"controls" => controls::<W>,
        b"ml-kem-768-seed" => exchanges::seed_key::<W, MlKem768>,
        b"ml-kem-768-exchange" => exchanges::exchange::<W, MlKem768>,
        b"ml-kem-768-kem" => exchanges::kem::<W, MlKem768>,
        b"x25519mlkem768" => exchanges::exchange::<W, X25519MlKem768>,
        b"ml-dsa-44-seed" => signatures::seed_key::<W, MlDsa44, { MlDsa44::SIGNATURE_LEN }>,
        b"lms-sha256" => lms::signing_key::<W, Sha256>,
        b"lms-device-sha256" => lms::device::<W, Sha256>,
        b"tls-aes-128" => tls::session::<W, Aes128Gcm>,
        _ => return None,
    })
}

/// The other parameter sets, hashes and cipher suites.
pub fn more<W: Watch>(name: &[u8]) -> Option<Scenario> {
    Some(match name {
        b"controls" => controls::<W>,
        b"ml-kem-512" => ml_kem!(MlKem512),
        b"ml-kem-512-seed" => exchanges::seed_key::<W, MlKem512>,
        b"ml-kem-1024" => ml_kem!(MlKem1024),
        b"ml-kem-1024-seed" => exchanges::seed_key::<W, MlKem1024>,
        b"ml-dsa-65" => ml_dsa!(MlDsa65),
        b"ml-dsa-87" => ml_dsa!(MlDsa87),
        b"lms-tall" => lms::tall_tree::<W>,
        b"lms-shake256" => lms::signing_key::<W, Shake256>,
        b"lms-device-plain" => lms::device::<W, lms::Plain>,
        b"lms-device-deep" => lms::device::<W, lms::Deep>,
        b"tls-aes-256" => tls::session::<W, Aes256Gcm>,
        b"tls-chacha20" => tls::session::<W, ChaCha20Poly1305>,
        _ => return None,
    })
}

/// All of those, Falcon, and the hashes that take long under an emulator.
#[cfg(not(target_os = "none"))]
pub fn any<W: Watch>(name: &[u8]) -> Option<Scenario> {
    match name {
        b"falcon-512" => Some(signatures::falcon::<W, pqmote::falcon::Falcon512>),
        b"falcon-1024" => Some(signatures::falcon::<W, pqmote::falcon::Falcon1024>),
        b"lms-device-shake256" => Some(lms::device::<W, Shake256>),
        b"lms-device-ascon" => Some(lms::device::<W, pqmote::hash::AsconHash256>),
        b"lms-device-small" => Some(lms::device::<W, pqmote::hash::Sha256Small>),
        _ => small::<W>(name).or(large::<W>(name)).or(more::<W>(name)),
    }
}
