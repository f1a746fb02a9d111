//! The cases, their budget and their inputs.

use std::ops::RangeInclusive;

use anyhow::Result;
use pqmote::braid::walnut::{
    MAX_SIGNATURE_LEN, MAX_SIGNATURE_LETTERS, Nist128, Nist256, ParameterSet, PrivateKey,
    SigningKey, SingleBraid, SingleBraidWorkspace,
};
use pqmote_checks::bench::{self, ALL, Budget, Case, Figures, M4, MESSAGE_LEN, Samples};
use pqmote_runner::{Program, Sample, program};
use pqmote_runtime::inputs::{Signing, Verification};
use pqmote_testkit::SeededRng;
use pqmote_testkit::walnut::Signed;

use crate::classical::cases::P256_VERIFY as P256;

const SAMPLES: usize = 32;
const FEW_SAMPLES: u64 = 8;
/// Around the mean of the paper's signatures, which is 1,067.
const LETTERS_AS_IN_THE_PAPER: RangeInclusive<usize> = 1050..=1100;
const ANY_LENGTH: RangeInclusive<usize> = 0..=MAX_SIGNATURE_LETTERS;
const PAPER_BOARDS: &[&str] = &["qemu-m3", "qemu-rv32"];

macro_rules! verifier {
    ($name:literal, $set:ident) => {
        program!($name, "chip/operations", harness::run(verify::<braid::walnut::$set>))
    };
}

pub const VERIFY: Program = verifier!("walnut-verify", SingleBraid);
pub const VERIFY_128: Program = verifier!("walnut-nist1-128-verify", Nist128);
pub const VERIFY_256: Program = verifier!("walnut-nist1-256-verify", Nist256);

pub const CASES: &[Case] = &[
    Case::new(VERIFY, || Ok(signatures::<SingleBraid>(LETTERS_AS_IN_THE_PAPER)))
        .built_for_size()
        .on(ALL)
        .within(&[Budget::on("qemu-m3", [65_000, 300, 2_952])]),
    Case::new(VERIFY_128, || Ok(signatures::<Nist128>(ANY_LENGTH)))
        .built_for_size()
        .on(PAPER_BOARDS),
    Case::new(VERIFY_256, || Ok(signatures::<Nist256>(ANY_LENGTH)))
        .built_for_size()
        .on(PAPER_BOARDS),
    Case::new(program!("walnut-sign", "chip/operations", harness::run(sign)), signing)
        .built_for_size()
        .on(M4),
];

/// Prints the ratio to P-256, as the paper does, on each board where both were measured.
pub fn print_ratios(all: &[Figures]) -> Result<()> {
    let of = |case: &'static str| all.iter().filter(move |figures| figures.case.name == case);
    for walnut in of(VERIFY.name) {
        for p256 in of(P256.name).filter(|p256| p256.board.name == walnut.board.name) {
            let ratio = p256.values.count as f64 / walnut.values.count as f64;
            let (board, unit) = (walnut.board.name, bench::unit(walnut.board));
            println!("{board}: {} takes {ratio:.0} times the {unit} of {}", P256.name, VERIFY.name);
        }
    }
    Ok(())
}

/// The first signatures with so many letters, from consecutive seeds and a key for each.
fn signatures<V: ParameterSet>(letters: RangeInclusive<usize>) -> Samples {
    let all = (0..).map(Signed::seeded::<V>);
    let samples = all.filter(|signed| letters.contains(&signed.letters)).take(SAMPLES);
    let sample = |it: Signed| {
        Sample::of(Verification {
            key: &it.public_key,
            message: &it.digest,
            signature: &it.signature,
        })
    };
    Samples::mean_of(samples.map(sample).collect())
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
        let random = &cloak_rng().bytes(32);
        Ok(Sample::of(Signing { key: private.expose(), message: &digest, random, signature }))
    };
    Samples::seeded(FEW_SAMPLES, sample)
}
