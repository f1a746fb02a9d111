//! Benchmark: authenticates an envelope, checks its conditions, and hashes the image where it lies.

#![no_std]
#![no_main]

use pqmote::suit::{
    Component, Error, Identity, MappedSlot, Policy, Scheme, TrustStore, TrustedKey,
};

const DEVICE: Identity = Identity::named("arm.com", "suit");

fn verify([key, image, envelope]: &[&[u8]; 3]) -> Result<(), Error> {
    let keys = [TrustedKey::new(Scheme::LMS, key)];
    let manifest = TrustStore::new(&keys, Policy::POST_QUANTUM).authenticate(envelope);
    // Moving it out of the `Result` would link `memcpy`, which nothing else here needs.
    let manifest = manifest.as_ref().map_err(|cause| *cause)?;
    manifest.validate(&DEVICE, &mut Component::main(MappedSlot(image)))
}

pqmote_firmware::program!(verify);
