//! The Rainbow and TTS cases. Signing and key generation share a program, and so their flash.

use anyhow::Result;
use pqmote::multivariate::{Rainbow1Classic, Rainbow31, Rainbow256, SigningKey, SigningSet, Tts};
use pqmote::sig::Context;
use pqmote_testkit::multivariate::TriangularKey;
use pqmote_testkit::{ReplayRng, SeededRng, sig};

use pqmote_checks::bench::{Budget, Case, M4, MESSAGE_LEN, NO_LIMIT, Samples, TUNED};
use pqmote_runner::{Program, Sample, program};
use pqmote_runtime::inputs::Verification;

use super::inputs::Task;

const SAMPLES: u64 = 8;

const STACK: &[Budget] = &[
    Budget::on("qemu-m4", [NO_LIMIT, 2_000, NO_LIMIT]),
    Budget::on("qemu-rv32", [NO_LIMIT, 2_000, NO_LIMIT]),
];

macro_rules! verifier {
    ($name:literal, $set:ident) => {
        program!($name, "chip/operations", harness::run(verify::<multivariate::$set>))
    };
}

macro_rules! signer {
    ($name:literal, $set:ident) => {
        program!(
            $name,
            "chip/operations",
            harness::run(signer::<multivariate::$set, { multivariate::$set::PRIVATE_KEY_LEN }>)
        )
    };
}

pub const RAINBOW_256_SIGNER: Program = signer!("rainbow256-signer", Rainbow256);
pub const TTS_SIGNER: Program = signer!("tts-signer", Tts);
/// Over GF(31), Rainbow has the verifiers of TTS.
const TTS_VERIFIER: Program = verifier!("tts-verify", Tts);
const TTS2_VERIFIER: Program = verifier!("tts2-verify", Tts2);

macro_rules! cases {
    ($($name:literal: $set:ty, $verifier:expr, $signer:expr;)*) => {
        &[
            $(
                Case::new($verifier, verifying::<$set>)
                    .named(concat!($name, "-verify"))
                    .on(TUNED)
                    .within(STACK),
                Case::new($signer, signing::<$set>).named(concat!($name, "-sign")).on(M4),
                Case::new($signer, keygen::<$set>).named(concat!($name, "-keygen")),
            )*
            Case::new(TTS2_VERIFIER, triangular).named("rainbow2-verify").on(TUNED).within(STACK),
            Case::new(TTS2_VERIFIER, triangular).on(TUNED).within(STACK),
        ]
    };
}

pub const CASES: &[Case] = cases! {
    "rainbow1-classic": Rainbow1Classic,
        verifier!("rainbow1-classic-verify", Rainbow1Classic),
        signer!("rainbow1-classic-signer", Rainbow1Classic);
    "rainbow256": Rainbow256, verifier!("rainbow256-verify", Rainbow256), RAINBOW_256_SIGNER;
    "rainbow31": Rainbow31, TTS_VERIFIER, signer!("rainbow31-signer", Rainbow31);
    "tts": Tts, TTS_VERIFIER, TTS_SIGNER;
};

/// Random bytes, and the keys that they give.
pub struct KeyPair {
    pub random: Vec<u8>,
    pub private: Vec<u8>,
    pub public: Vec<u8>,
}

impl KeyPair {
    pub fn seeded<P: SigningSet>(seed: u64) -> Result<Self> {
        let random = SeededRng::new(seed).bytes(32);
        let (mut private, mut public) = (vec![0; P::PRIVATE_KEY_LEN], vec![0; P::PUBLIC_KEY_LEN]);
        SigningKey::<P>::generate(&mut ReplayRng(&random), &mut private)?
            .public_key(&mut public)?;
        Ok(Self { random, private, public })
    }

    pub fn sign<P: SigningSet>(&self, message: &[u8]) -> Result<Vec<u8>> {
        Ok(sig::sign(&mut SigningKey::<P>::new(&self.private)?, message, Context::EMPTY, 0)?)
    }

    pub fn signing<P: SigningSet>(&self, message: &[u8]) -> Result<Sample> {
        let signature = &self.sign::<P>(message)?;
        Ok(Sample::of(Task::Sign { message, private: &self.private, signature }))
    }
}

fn over_messages(sample: impl Fn(&[u8]) -> Result<Sample>) -> Result<Samples> {
    Samples::seeded(SAMPLES, |seed| sample(&SeededRng::new(!seed).bytes(MESSAGE_LEN)))
}

fn verifying<P: SigningSet>() -> Result<Samples> {
    let keys = KeyPair::seeded::<P>(0)?;
    over_messages(|message| {
        let signature = &keys.sign::<P>(message)?;
        Ok(Sample::of(Verification { key: &keys.public, message, signature }))
    })
}

/// A verifier does the same work for any key.
fn triangular() -> Result<Samples> {
    let signer = TriangularKey::new(0);
    let key = &signer.public_key();
    over_messages(|message| {
        Ok(Sample::of(Verification { key, message, signature: &signer.signature(message) }))
    })
}

fn signing<P: SigningSet>() -> Result<Samples> {
    let keys = KeyPair::seeded::<P>(0)?;
    over_messages(|message| keys.signing::<P>(message))
}

/// One sample: nearly all the work is deriving the public key, which is the same for every key.
fn keygen<P: SigningSet>() -> Result<Samples> {
    let KeyPair { random, private, public } = &KeyPair::seeded::<P>(0)?;
    Ok(Samples::mean_of(vec![Sample::of(Task::Generate { random, private, public })]))
}
