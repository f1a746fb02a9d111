//! The cases, their budgets, and the inputs of verifying.

use anyhow::Result;
use pqmote::hash::{AsconHash256, Bits192, Hash, Sha3_256, Sha256, Shake256};
use pqmote::lms::VerifyingKey;
use pqmote::sig::Verifier;
use pqmote_runtime::inputs::Verification;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{MockUnit, SeededRng};

use pqmote_checks::bench::{ALL, Budget, Case, Comparison, M4, MESSAGE_LEN, Peer, Samples};
use pqmote_runner::{Program, Sample, program};

use super::inputs::Figure::{AfterReboot, Total, Worst};
use super::signing::{self, ONE_LEVEL, TWO_LEVELS};

const SIGNATURES: u64 = 64;
/// The default of `pqmote sign --fast-verify`.
const FAST_VERIFY_TRIES: usize = 1024;

macro_rules! verifier {
    ($name:literal, $hash:expr) => {
        program!($name, "chip/verify", harness::run(|signed| in_one_call($hash, signed)))
    };
}

pub const WITH_SHA256: Program = verifier!("lms-verify", hash::Sha256);
pub const WITH_SHAKE256: Program = verifier!("lms-verify-shake256", hash::Shake256);
/// It streams the message, as a bootloader does.
pub const IN_PAGES: Program = program!("verify", "chip/verify", harness::run(in_pages));

const fn case(name: &'static str, program: Program, inputs: fn() -> Result<Samples>) -> Case {
    Case::new(program, inputs).named(name).built_for_size().on(M4)
}

const fn on_device(name: &'static str, inputs: fn() -> Result<Samples>) -> Case {
    case(name, signing::PROGRAM, inputs)
}

const H10W4: Case = case("lms-verify-h10w4", WITH_SHA256, || scaled(&[(10, 4)], 563));

pub const CASES: &[Case] = &[
    H10W4.on(ALL).within(&[
        Budget::in_cycles([1_120_000, 768, 4_608]),
        Budget::on("qemu-m0", [2_200_000, 900, 6_000]),
        Budget::on("qemu-rv32", [1_900_000, 1_024, 16_384]),
    ]),
    Case { profile: "small", program: verifier!("lms-verify-small", hash::Sha256Small), ..H10W4 }
        .on(ALL)
        .within(&[Budget::on("qemu-m4", [2_900_000, 600, 2_400])]),
    H10W4.in_the_default_profile(),
    case("lms-verify-h10w8", WITH_SHA256, || scaled(&[(10, 8)], 4_487))
        .within(&[Budget::in_cycles([8_800_000, 768, 4_608])]),
    case("lms-verify-2xh5w4", WITH_SHA256, || scaled(&[(5, 4), (5, 4)], 1_106))
        .within(&[Budget::in_cycles([2_260_000, 768, 4_608])]),
    case("lms-stream-h10w4", IN_PAGES, H10W4.inputs),
    case(
        "lms-reader-h10w4",
        program!("lms-verify-reader", "chip/verify", harness::run(from_a_reader)),
        H10W4.inputs,
    ),
    case("lms-fast-verify-h10w4", WITH_SHA256, || fast_verify(4)),
    case("lms-fast-verify-h10w8", WITH_SHA256, || fast_verify(8)),
    case("lms-hash-sha256", WITH_SHA256, || h10w4(Sha256)),
    case(
        "lms-hash-sha256-192",
        verifier!("lms-verify-sha256-192", hash::Bits192(hash::Sha256)),
        || h10w4(Bits192(Sha256)),
    ),
    case("lms-hash-shake256", WITH_SHAKE256, || h10w4(Shake256)),
    case(
        "lms-hash-shake256-192",
        verifier!("lms-verify-shake256-192", hash::Bits192(hash::Shake256)),
        || h10w4(Bits192(Shake256)),
    ),
    case("lms-hash-sha3-256", verifier!("lms-verify-sha3-256", hash::Sha3_256), || h10w4(Sha3_256)),
    case("lms-hash-ascon", verifier!("lms-verify-ascon", hash::AsconHash256), || {
        h10w4(AsconHash256)
    }),
    on_device("lms-sign-h10w4-mean", || signing::samples(ONE_LEVEL, Total)),
    on_device("lms-sign-h10w4-worst", || signing::samples(ONE_LEVEL, Worst)),
    on_device("lms-sign-h10w4-reboot", || signing::samples(ONE_LEVEL, AfterReboot)),
    on_device("lms-sign-h10h5w4-mean", || signing::samples(TWO_LEVELS, Total)),
    on_device("lms-sign-h10h5w4-worst", || signing::samples(TWO_LEVELS, Worst)),
    on_device("lms-sign-h10h5w4-reboot", || signing::samples(TWO_LEVELS, AfterReboot)),
];

pub const COMPARISON: Comparison = Comparison {
    title: "LMS verify, H10/W4",
    ours: H10W4.name,
    peers: &[Peer::new(
        "hbs-lms",
        program!("peer-hbs-lms", "chip/peers", harness::run(hbs_lms)),
        H10W4,
    )],
};

/// A key's first signatures, each of a message of its own and the best of `tries` randomisers.
fn signatures(hash: impl Hash, levels: &[(u32, u32)], tries: usize) -> Vec<Sample> {
    let (mut key, mut rng) = (TestKey::new(hash, params(levels), 0), SeededRng::new(1));
    let public = key.public_key();
    let sample = |index| {
        let message = rng.bytes(MESSAGE_LEN);
        let signature = key.sign_fast_verify_at(index, &message, tries);
        Sample::of(Verification { key: &public, message: &message, signature: &signature })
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
    for Verification { key, message, signature } in samples.iter().flat_map(Sample::read) {
        VerifyingKey::hss(&unit, key)?.verify(message, signature)?;
    }
    let weight = unit.compressions.get() as f64 / f64::from(expected_compressions);
    Ok(Samples { samples, weight })
}
