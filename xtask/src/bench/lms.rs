//! The LMS and SHA-256 cases, their budgets and their inputs.

use anyhow::Result;
use pqmote::hash::{AsconHash256, Bits192, Hash, Sha3_256, Sha256, Shake256};
use pqmote::lms::VerifyingKey;
use pqmote::sig::Verifier;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{MockUnit, SeededRng};
use sha2::Digest;

use super::cases::{ALL, Budget, Case, MESSAGE_LEN, Samples, TUNED};
use crate::firmware::{OptLevel, Sample};

const SIGNATURES: u64 = 64;
/// The default of `pqmote sign --fast-verify`.
const FAST_VERIFY_TRIES: usize = 1024;

const H10W4: Case = Case {
    name: "lms-verify-h10w4",
    profile: "fast",
    program: "lms-verify",
    opt: OptLevel::Size,
    inputs: || scaled(&[(10, 4)], 563),
    boards: TUNED,
    budgets: &[],
};

const fn other_hash(
    name: &'static str,
    program: &'static str,
    inputs: fn() -> Result<Samples>,
) -> Case {
    Case { name, program, inputs, ..H10W4 }
}

pub const CASES: &[Case] = &[
    Case {
        boards: ALL,
        budgets: &[
            Budget { board: "qemu-m4", limits: [1_000_000, 768, 4_608] },
            Budget { board: "qemu-rv32", limits: [2_100_000, 1_024, 16_384] },
        ],
        ..H10W4
    },
    Case {
        profile: "small",
        program: "lms-verify-small",
        boards: ALL,
        budgets: &[Budget { board: "qemu-m4", limits: [2_900_000, 600, 2_400] }],
        ..H10W4
    },
    Case {
        name: "lms-verify-h10w8",
        inputs: || scaled(&[(10, 8)], 4_487),
        budgets: &[Budget { board: "qemu-m4", limits: [7_850_000, 768, 4_608] }],
        ..H10W4
    },
    Case {
        name: "lms-verify-2xh5w4",
        inputs: || scaled(&[(5, 4), (5, 4)], 1_106),
        budgets: &[Budget { board: "qemu-m4", limits: [1_970_000, 768, 4_608] }],
        ..H10W4
    },
    Case { name: "lms-stream-h10w4", program: "verify", ..H10W4 },
    Case { name: "lms-reader-h10w4", program: "lms-verify-reader", ..H10W4 },
    Case { name: "lms-fast-verify-h10w4", inputs: || fast_verify(4), ..H10W4 },
    Case { name: "lms-fast-verify-h10w8", inputs: || fast_verify(8), ..H10W4 },
    other_hash("lms-hash-sha256", "lms-verify", || h10w4(Sha256)),
    other_hash("lms-hash-sha256-192", "lms-verify-sha256-192", || h10w4(Bits192(Sha256))),
    other_hash("lms-hash-shake256", "lms-verify-shake256", || h10w4(Shake256)),
    other_hash("lms-hash-shake256-192", "lms-verify-shake256-192", || h10w4(Bits192(Shake256))),
    other_hash("lms-hash-sha3-256", "lms-verify-sha3-256", || h10w4(Sha3_256)),
    other_hash("lms-hash-ascon", "lms-verify-ascon", || h10w4(AsconHash256)),
    Case { name: "sha256-16k", program: "sha256", inputs: digests, boards: ALL, ..H10W4 },
];

/// A key's first signatures, each of a message of its own and the best of `tries` randomisers.
fn signatures(hash: impl Hash, levels: &[(u32, u32)], tries: usize) -> Vec<Sample> {
    let (mut key, mut rng) = (TestKey::new(hash, params(levels), 0), SeededRng::new(1));
    let public = key.public_key();
    let sample = |index| {
        let message = rng.bytes(MESSAGE_LEN);
        let signature = key.sign_fast_verify_at(index, &message, tries);
        vec![public.clone(), message, signature]
    };
    (0..SIGNATURES).map(sample).collect()
}

fn h10w4(hash: impl Hash) -> Result<Samples> {
    Ok(Samples::mean_of(signatures(hash, &[(10, 4)], 1)))
}

fn fast_verify(width: u32) -> Result<Samples> {
    Ok(Samples::mean_of(signatures(Sha256, &[(10, width)], FAST_VERIFY_TRIES)))
}

/// The work varies with the digest. So the mean is scaled from the compressions that these
/// samples take to those that a random digest takes on average.
fn scaled(levels: &[(u32, u32)], expected_compressions: u32) -> Result<Samples> {
    let (samples, unit) = (signatures(Sha256, levels, 1), MockUnit::with_contexts(2));
    for sample in &samples {
        VerifyingKey::hss(&unit, &sample[0])?.verify(&sample[1], &sample[2])?;
    }
    let weight = unit.compressions.get() as f64 / f64::from(expected_compressions);
    Ok(Samples { samples, weight })
}

fn digests() -> Result<Samples> {
    let mut rng = SeededRng::new(1);
    let sample = |_| {
        let message = rng.bytes(16 * 1024);
        let digest = sha2::Sha256::digest(&message).to_vec();
        vec![message, digest]
    };
    Ok(Samples::mean_of((0..8).map(sample).collect()))
}
