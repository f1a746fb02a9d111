//! The case, its budget and its inputs.

use pqmote::hash::Sha256;
use pqmote_checks::bench::{Budget, Case, Samples, TUNED};
use pqmote_runner::{Program, Sample, program};
use pqmote_testkit::SeededRng;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::suit::{Envelope, Manifest};

use super::inputs::Update;

pub const VERIFY: Program =
    program!("suit-verify-lms", "chip/verify", harness::run(verify)).with("protocols");

pub const CASES: &[Case] = &[Case::new(VERIFY, || Ok(Samples::mean_of(updates(&[50_000; 64]))))
    .named("suit-verify-lms-50k")
    .built_for_size()
    .on(TUNED)
    .within(&[Budget::in_cycles([2_950_000, 2_048, 14_000])])];

/// An H10/W4 key's first updates, with images of these lengths.
pub fn updates(lens: &[usize]) -> Vec<Sample> {
    let (mut key, mut rng) = (TestKey::new(Sha256, params(&[(10, 4)]), 0), SeededRng::new(1));
    let public = key.public_key();
    let update = |(index, len): (u64, &usize)| {
        let image = rng.bytes(*len);
        let envelope = Envelope::of(&Manifest::for_image(index, &image).encode());
        let envelope = envelope.signed(-46, &public, |message| key.sign_at(index, message));
        Sample::of(Update { key: &public, image: &image, envelope: &envelope.encode() })
    };
    (0..).zip(lens).map(update).collect()
}
