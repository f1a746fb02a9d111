//! The Rainbow and TTS cases. Signing and key generation share a program, and so their flash.

use anyhow::Result;
use pqmote::multivariate::{Rainbow1Classic, Rainbow31, Rainbow256, SigningKey, SigningSet, Tts};
use pqmote::sig::Context;
use pqmote_testkit::multivariate::TriangularKey;
use pqmote_testkit::{ReplayRng, SeededRng, sig};

use super::cases::{Budget, Case, MESSAGE_LEN, Samples, TUNED};
use crate::firmware::{OptLevel, Sample};

const SAMPLES: u64 = 8;

const STACK: &[Budget] = &[
    Budget { board: "qemu-m4", limits: [u64::MAX, 2_000, u64::MAX] },
    Budget { board: "qemu-rv32", limits: [u64::MAX, 2_000, u64::MAX] },
];

const fn case(
    name: &'static str,
    program: &'static str,
    inputs: fn() -> Result<Samples>,
    budgets: &'static [Budget],
) -> Case {
    Case { name, profile: "fast", program, opt: OptLevel::Speed, inputs, boards: TUNED, budgets }
}

macro_rules! cases {
    ($($name:literal: $set:ty, $verifier:literal;)*) => {
        &[
            $(
                case(concat!($name, "-verify"), $verifier, verifying::<$set>, STACK),
                case(concat!($name, "-sign"), concat!($name, "-signer"), signing::<$set>, &[]),
                case(concat!($name, "-keygen"), concat!($name, "-signer"), keygen::<$set>, &[]),
            )*
            case("rainbow2-verify", "tts2-verify", triangular, STACK),
            case("tts2-verify", "tts2-verify", triangular, STACK),
        ]
    };
}

/// Over GF(31), Rainbow has the verifier of TTS.
pub const CASES: &[Case] = cases! {
    "rainbow1-classic": Rainbow1Classic, "rainbow1-classic-verify";
    "rainbow256": Rainbow256, "rainbow256-verify";
    "rainbow31": Rainbow31, "tts-verify";
    "tts": Tts, "tts-verify";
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

    /// In the order of the fields that `benches/rig/firmware/src/multivariate.rs` reads.
    pub fn signing<P: SigningSet>(&self, message: Vec<u8>) -> Result<Sample> {
        let signature = self.sign::<P>(&message)?;
        Ok(vec![b"S".into(), message, self.private.clone(), signature])
    }
}

fn over_messages(sample: impl Fn(Vec<u8>) -> Result<Sample>) -> Result<Samples> {
    let messages = (0..SAMPLES).map(|seed| SeededRng::new(!seed).bytes(MESSAGE_LEN));
    Ok(Samples::mean_of(messages.map(sample).collect::<Result<_>>()?))
}

fn verifying<P: SigningSet>() -> Result<Samples> {
    let keys = KeyPair::seeded::<P>(0)?;
    over_messages(|message| {
        Ok(vec![keys.public.clone(), message.clone(), keys.sign::<P>(&message)?])
    })
}

/// A verifier does the same work for any key.
fn triangular() -> Result<Samples> {
    let key = TriangularKey::new(0);
    let public = key.public_key();
    over_messages(|message| Ok(vec![public.clone(), message.clone(), key.signature(&message)]))
}

fn signing<P: SigningSet>() -> Result<Samples> {
    let keys = KeyPair::seeded::<P>(0)?;
    over_messages(|message| keys.signing::<P>(message))
}

/// One sample: nearly all the work is deriving the public key, which is the same for every key.
fn keygen<P: SigningSet>() -> Result<Samples> {
    let KeyPair { random, private, public } = KeyPair::seeded::<P>(0)?;
    Ok(Samples::mean_of(vec![vec![b"K".into(), random, private, public]]))
}
