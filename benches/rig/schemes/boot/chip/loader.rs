//! The boot loaders that are measured, and those whose instructions are skipped.

#![allow(unsafe_code)]

use pqmote::hash::Sha256Small;
use pqmote::suit::{Bootloader, Error, Identity, Policy, Scheme, TrustStore, TrustedKey};
use pqmote_runtime::harness;

use super::flash::Mapped;
use super::inputs::{LAYOUT, LMS_KEYS, ML_DSA_KEYS, PowerOn};

pqmote::suit::small_memory_functions!();

const DEVICE: Identity = Identity::named("arm.com", "suit");

type Loader = Bootloader<'static, 3072>;

const fn trusting(keys: &'static [TrustedKey<'static>]) -> Loader {
    Bootloader::new(TrustStore::new(keys, Policy::ANY).with_hash(&Sha256Small), DEVICE, LAYOUT)
}

const LMS_KEY: TrustedKey<'_> = TrustedKey::new(Scheme::lms::<Sha256Small>(), LMS_KEYS.0);
const ML_DSA_KEY: TrustedKey<'_> = TrustedKey::new(Scheme::ML_DSA_44_SMALL, ML_DSA_KEYS.0);

pub const LMS: Loader = trusting(&[LMS_KEY]);
pub const ML_DSA: Loader = trusting(&[ML_DSA_KEY]);

/// These have a key to revoke too.
pub const TWO_LMS: Loader = trusting(&[
    LMS_KEY.in_generation(1),
    TrustedKey::new(Scheme::lms::<Sha256Small>(), LMS_KEYS.1),
]);
pub const TWO_ML_DSA: Loader = trusting(&[
    ML_DSA_KEY.in_generation(1),
    TrustedKey::new(Scheme::ML_DSA_44_SMALL, ML_DSA_KEYS.1),
]);

/// A whole boot, on flash that the host has put in the input.
#[inline(always)]
pub fn measured(loader: &'static Loader, input: &PowerOn<'_>) -> Result<(), Error> {
    let verified = loader.boot(Mapped(input.flash.as_ptr() as usize), || {})?;
    if input.starts {
        // SAFETY: the host never asks for it.
        unsafe { verified.start() }
    }
    Ok(())
}

#[inline(always)]
pub fn whole(loader: &'static Loader) -> ! {
    match loader.boot(Mapped(LAYOUT.flash_base as usize), || {}) {
        // SAFETY: it runs from reset, and the flash is at that address.
        Ok(verified) => unsafe { verified.start() },
        Err(_) => harness::fail("nothing to start"),
    }
}
