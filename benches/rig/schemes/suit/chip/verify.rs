//! Authenticates an envelope, checks its conditions, and hashes the image where it lies.

use pqmote::suit::{Component, Error, MappedSlot, Policy, Scheme, TrustStore, TrustedKey};

use super::inputs::{MEASURED_DEVICE, Update};

pub fn verify(Update { key, image, envelope }: &Update<'_>) -> Result<(), Error> {
    let keys = [TrustedKey::new(Scheme::LMS, key)];
    let manifest = TrustStore::new(&keys, Policy::POST_QUANTUM).authenticate(envelope);
    // Moving it out of the `Result` would link `memcpy`, which nothing else here needs.
    let manifest = manifest.as_ref().map_err(|cause| *cause)?;
    manifest.validate(&MEASURED_DEVICE, &mut Component::main(MappedSlot(image)))
}
