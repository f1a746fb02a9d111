//! The SUIT case, its budget and its inputs.

use pqmote::hash::Sha256;
use pqmote_testkit::SeededRng;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::suit::{Envelope, Manifest};

use super::cases::{Budget, Case, Samples, TUNED};
use crate::firmware::{OptLevel, Sample};

pub const CASES: &[Case] = &[Case {
    name: "suit-verify-lms-50k",
    profile: "fast",
    program: "suit-verify-lms",
    opt: OptLevel::Size,
    inputs: || Ok(Samples::mean_of(updates(&[50_000; 64]))),
    boards: TUNED,
    budgets: &[Budget { board: "qemu-m4", limits: [2_600_000, 2_048, 14_000] }],
}];

/// An H10/W4 key's first updates, with images of these lengths: the key, the image, the envelope.
pub fn updates(lens: &[usize]) -> Vec<Sample> {
    let (mut key, mut rng) = (TestKey::new(Sha256, params(&[(10, 4)]), 0), SeededRng::new(1));
    let public = key.public_key();
    let update = |(index, len): (u64, &usize)| {
        let image = rng.bytes(*len);
        let envelope = Envelope::of(&Manifest::for_image(index, &image).encode());
        let envelope = envelope.signed(-46, &public, |message| key.sign_at(index, message));
        vec![public.clone(), image, envelope.encode()]
    };
    (0..).zip(lens).map(update).collect()
}
