//! The WalnutDSA cases, and the P-256 verification that its paper compares it with.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};
use p256::ecdsa::signature::hazmat::PrehashSigner;
use pqmote::braid::walnut::{
    MAX_SIGNATURE_LEN, MAX_SIGNATURE_LETTERS, Nist128, Nist256, ParameterSet, PrivateKey,
    SigningKey, SingleBraid, SingleBraidWorkspace,
};
use pqmote_testkit::SeededRng;
use pqmote_testkit::walnut::Signed;

use super::Figures;
use super::cases::{ALL, Budget, Case, MESSAGE_LEN, Samples};
use crate::firmware::OptLevel;

const SAMPLES: usize = 32;
const FEW_SAMPLES: u64 = 8;
/// Around the mean of the paper's signatures, which is 1,067.
const LETTERS_AS_IN_THE_PAPER: RangeInclusive<usize> = 1050..=1100;
const ANY_LENGTH: RangeInclusive<usize> = 0..=MAX_SIGNATURE_LETTERS;
const PAPER_BOARDS: &[&str] = &["qemu-m3", "qemu-rv32"];

const VERIFY: Case = Case {
    name: "walnut-verify",
    profile: "fast",
    program: "walnut-verify",
    opt: OptLevel::Size,
    inputs: || Ok(signatures::<SingleBraid>(LETTERS_AS_IN_THE_PAPER)),
    boards: PAPER_BOARDS,
    budgets: &[],
};

pub(super) const P256: Case = Case {
    name: "p256-verify",
    program: "p256-verify",
    opt: OptLevel::Speed,
    inputs: p256,
    ..VERIFY
};

pub const CASES: &[Case] = &[
    Case {
        boards: ALL,
        budgets: &[Budget { board: "qemu-m3", limits: [80_000, 300, 2_952] }],
        ..VERIFY
    },
    Case {
        name: "walnut-nist1-128-verify",
        program: "walnut-nist1-128-verify",
        inputs: || Ok(signatures::<Nist128>(ANY_LENGTH)),
        ..VERIFY
    },
    Case {
        name: "walnut-nist1-256-verify",
        program: "walnut-nist1-256-verify",
        inputs: || Ok(signatures::<Nist256>(ANY_LENGTH)),
        ..VERIFY
    },
    Case {
        name: "walnut-sign",
        program: "walnut-sign",
        inputs: signing,
        boards: &["qemu-m4"],
        ..VERIFY
    },
];

/// Prints the ratio to P-256 on each board where both were measured.
pub(super) fn print_ratios(all: &[Figures]) {
    let of = |case: &'static str| all.iter().filter(move |figures| figures.case.name == case);
    for walnut in of(VERIFY.name) {
        for p256 in of(P256.name).filter(|p256| p256.board.name == walnut.board.name) {
            let ratio = p256.values.count as f64 / walnut.values.count as f64;
            let (board, unit) = (walnut.board.name, super::unit(walnut.board));
            println!("{board}: {} takes {ratio:.0} times the {unit} of {}", P256.name, VERIFY.name);
        }
    }
}

/// The first signatures with so many letters, from consecutive seeds and a key for each.
fn signatures<V: ParameterSet>(letters: RangeInclusive<usize>) -> Samples {
    let all = (0..).map(Signed::seeded::<V>);
    let samples = all.filter(|signed| letters.contains(&signed.letters)).take(SAMPLES);
    Samples::mean_of(samples.map(Signed::into_fields).collect())
}

/// The chip must make the very signature that the host makes from the same random bytes.
fn signing() -> Result<Samples> {
    let sample = |seed| {
        let mut rng = SeededRng::new(seed);
        let private = PrivateKey::<SingleBraid>::generate(&mut rng)?;
        let digest = SingleBraid::digest(&rng.bytes(MESSAGE_LEN));
        let (mut workspace, mut buffer) = (SingleBraidWorkspace::new(), [0; MAX_SIGNATURE_LEN]);
        let cloak_rng = || SeededRng::new(!seed);
        let mut signer = SigningKey::new(&private, &mut workspace);
        let signature = signer.sign_digest(&digest, &mut cloak_rng(), &mut buffer)?;
        Ok([private.expose(), &digest, &cloak_rng().bytes(32), signature].map(Vec::from).into())
    };
    Samples::seeded(FEW_SAMPLES, sample)
}

fn p256() -> Result<Samples> {
    let sample = |seed| -> Result<_, p256::ecdsa::Error> {
        let mut rng = SeededRng::new(seed);
        let (key, digest) = (p256::ecdsa::SigningKey::from_slice(&rng.bytes(32))?, rng.bytes(32));
        let signature: p256::ecdsa::Signature = key.sign_prehash(&digest)?;
        let point = key.verifying_key().to_sec1_point(false);
        Ok(vec![point.as_bytes().to_vec(), digest, signature.to_bytes().to_vec()])
    };
    let samples: Result<_, _> = (0..FEW_SAMPLES).map(sample).collect();
    Ok(Samples::mean_of(samples.map_err(|error| anyhow!("P-256 signing failed: {error}"))?))
}
