//! What a boot loader and its application agree on: who may sign, and which device this is.

#![no_std]

pub mod mpu;

use pqmote::hash::Sha256Small;
use pqmote::suit::{Identity, Layout, Policy, Scheme, TrustStore, TrustedKey};

include!(env!("RELEASE_KEY"));

pub const ENVELOPE_LEN: usize = 3072;

const KEYS: &[TrustedKey] = &[TrustedKey::new(Scheme::lms::<Sha256Small>(), &PUBLIC_KEY)];
const TRUST: TrustStore = TrustStore::new(KEYS, Policy::ANY).with_hash(&Sha256Small);

pub type Bootloader = pqmote::suit::Bootloader<'static, ENVELOPE_LEN>;

pub const fn bootloader(layout: Layout) -> Bootloader {
    Bootloader::new(TRUST, Identity::named("example.com", "sensor"), layout)
}
