//! The cases. A set has one program, so its flash is that of all three operations.

use anyhow::Result;
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1, ParameterSet, PrivateKey};
use pqmote_checks::bench::{Budget, Case, M4, MESSAGE_LEN, NO_LIMIT, Samples, TUNED};
use pqmote_runner::{Program, Sample, program};
use pqmote_runtime::inputs::KeyGeneration;
use pqmote_testkit::{ReplayRng, SeededRng};

use super::inputs::Task;

pub const EES_1087: Program =
    program!("ntru-ees1087ep1", "chip/operations", start::<ntru::Ees1087Ep1>());
pub const EES_1499: Program =
    program!("ntru-ees1499ep1", "chip/operations", start::<ntru::Ees1499Ep1>());

const STACK: &[Budget] = &[
    Budget::on("qemu-m4", [NO_LIMIT, 12_000, NO_LIMIT]),
    Budget::on("qemu-rv32", [NO_LIMIT, 12_000, NO_LIMIT]),
];

macro_rules! case {
    ($name:literal, $program:ident, $set:ty, $input:ident) => {
        Case::new($program, || {
            Samples::seeded(8, |seed| Ok(Encrypted::seeded::<$set>(seed, MESSAGE_LEN)?.$input()))
        })
        .named($name)
        .on(TUNED)
    };
}

pub const CASES: &[Case] = &[
    case!("ntru-ees1087ep1-keygen", EES_1087, Ees1087Ep1, key_generation).on(M4),
    case!("ntru-ees1087ep1-encrypt", EES_1087, Ees1087Ep1, encryption).within(STACK),
    case!("ntru-ees1087ep1-decrypt", EES_1087, Ees1087Ep1, decryption).within(STACK),
    case!("ntru-ees1499ep1-keygen", EES_1499, Ees1499Ep1, key_generation).on(M4),
    case!("ntru-ees1499ep1-encrypt", EES_1499, Ees1499Ep1, encryption).within(STACK),
    case!("ntru-ees1499ep1-decrypt", EES_1499, Ees1499Ep1, decryption).within(STACK),
];

/// A key pair, and a message under it.
pub struct Encrypted {
    seeds: Vec<u8>,
    pub private: Vec<u8>,
    public: Vec<u8>,
    salt: Vec<u8>,
    message: Vec<u8>,
    pub ciphertext: Vec<u8>,
}

impl Encrypted {
    pub fn seeded<P: ParameterSet>(seed: u64, message_len: usize) -> Result<Self> {
        let mut rng = SeededRng::new(seed);
        let (seeds, salt, message) = (rng.bytes(128), rng.bytes(32), rng.bytes(message_len));
        let [mut room, mut out] = [(); 2].map(|()| vec![0; P::PRIVATE_KEY_LEN]);
        let key = PrivateKey::<P>::generate(&mut ReplayRng(&seeds), &mut room)?;
        let (private, public) = (key.expose().into(), key.public_key().encode(&mut out)?.into());
        let ciphertext =
            key.public_key().encrypt(&message, &mut ReplayRng(&salt), &mut out)?.into();
        Ok(Self { seeds, private, public, salt, message, ciphertext })
    }

    fn key_generation(&self) -> Sample {
        Sample::of(Task::Generate {
            input: KeyGeneration { random: &self.seeds, key: &self.private },
        })
    }

    pub fn encryption(&self) -> Sample {
        let Self { public: key, salt, message, ciphertext, .. } = self;
        Sample::of(Task::Encrypt { message, key, salt, ciphertext })
    }

    fn decryption(&self) -> Sample {
        let Self { private: key, message, ciphertext, .. } = self;
        Sample::of(Task::Decrypt { ciphertext, key, message })
    }
}
