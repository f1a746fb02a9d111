//! The cases, their budgets and their inputs.

use anyhow::Result;
use pqmote::Secret;
use pqmote::kex::KeyExchange;
use pqmote::mlkem::{ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet, X25519MlKem768};
use pqmote_checks::bench::{ALL, Budget, Case, Comparison, EMULATED, M4, Peer, Samples};
use pqmote_checks::exchange::Transcript;
use pqmote_runner::{Sample, program};
use pqmote_runtime::inputs::{Decapsulation, KeyGeneration};
use pqmote_testkit::{ReplayRng, SeededRng};

use super::inputs::{BothSides, Encapsulation};

const SAMPLES: u64 = 8;

macro_rules! case {
    ($name:literal, generate, $set:ident) => {
        case!(@ $name, key_generation, $set, harness::run_with_output(
            &mut Secret::<{ mlkem::$set::EXPANDED_KEY_LEN }>::zeroed(),
            generate::<mlkem::$set, _>
        ))
    };
    ($name:literal, encapsulate, $set:ident) => {
        case!(@ $name, encapsulation, $set, harness::run_with_output(
            &mut [0; mlkem::$set::CIPHERTEXT_LEN],
            encapsulate::<mlkem::$set, _>
        ))
    };
    ($name:literal, decapsulate, $set:ident) => {
        case!(@ $name, decapsulation, $set, harness::run(decapsulate::<mlkem::$set>))
    };
    (@ $name:literal, $input:ident, $set:ident, $main:expr) => {
        Case::new(program!($name, "chip/operations", $main), || {
            let exchange = Exchange::of::<$set, { $set::EXPANDED_KEY_LEN }>;
            Samples::seeded(SAMPLES, |seed| Ok(exchange(seed)?.$input()))
        })
    };
}

pub const GENERATE: Case = case!("mlkem768-keygen", generate, MlKem768);
pub const ENCAPSULATE: Case = case!("mlkem768-encaps", encapsulate, MlKem768);
pub const DECAPSULATE: Case = case!("mlkem768-decaps", decapsulate, MlKem768);
pub const BOTH_SIDES: Case =
    Case::new(program!("key-exchange", "chip/operations", harness::run(both_sides)), || {
        Samples::seeded(SAMPLES, both_sides)
    });

/// The other sets have the code of ML-KEM-768, so only the report measures them.
pub const CASES: &[Case] = &[
    GENERATE.on(ALL).within(&[
        Budget::in_cycles([590_000, 3_500, 22_000]),
        Budget::on("qemu-rv32", [740_000, 3_500, 24_000]),
    ]),
    ENCAPSULATE.on(EMULATED).within(&[
        Budget::on("qemu-m33", [570_000, 3_500, 22_000]),
        Budget::in_cycles([610_000, 3_500, 22_000]),
        Budget::on("qemu-rv32", [770_000, 3_500, 24_000]),
    ]),
    DECAPSULATE.on(ALL).within(&[
        Budget::in_cycles([755_000, 3_500, 24_000]),
        Budget::on("qemu-rv32", [945_000, 3_500, 26_000]),
    ]),
    DECAPSULATE.in_the_default_profile(),
    Case::new(program!("mlkem768-decaps-loaded", "chip/loaded", start()), DECAPSULATE.inputs)
        .on(M4)
        .within(&[Budget::in_cycles([655_000, 3_500, 24_000])]),
    case!("mlkem512-keygen", generate, MlKem512),
    case!("mlkem512-encaps", encapsulate, MlKem512),
    case!("mlkem512-decaps", decapsulate, MlKem512),
    case!("mlkem1024-keygen", generate, MlKem1024),
    case!("mlkem1024-encaps", encapsulate, MlKem1024),
    case!("mlkem1024-decaps", decapsulate, MlKem1024),
    BOTH_SIDES.named("x25519mlkem768-both-sides").on(M4),
];

pub const COMPARISON: Comparison = Comparison {
    title: "ML-KEM-768 decapsulation",
    ours: DECAPSULATE.name,
    peers: &[
        Peer::new(
            "libcrux-ml-kem",
            program!("peer-libcrux-ml-kem", "chip/peers", harness::run(libcrux)),
            DECAPSULATE,
        ),
        Peer::new(
            "ml-kem",
            program!("peer-ml-kem", "chip/peers", harness::run(rust_crypto)),
            DECAPSULATE,
        ),
    ],
};

/// An exchange on the host, with the initiator's expanded key.
struct Exchange {
    transcript: Transcript,
    key: Vec<u8>,
}

impl Exchange {
    fn of<P: ParameterSet + KeyExchange, const KEY_LEN: usize>(seed: u64) -> Result<Self> {
        let (transcript, mut room) = (Transcript::seeded::<P>(seed)?, Secret::<KEY_LEN>::zeroed());
        let rng = &mut ReplayRng(&transcript.initiators_random);
        let key = ExpandedKey::<P>::generate(rng, &mut room)?.expose().into();
        Ok(Self { transcript, key })
    }

    fn key_generation(&self) -> Sample {
        Sample::of(KeyGeneration { random: &self.transcript.initiators_random, key: &self.key })
    }

    fn encapsulation(&self) -> Sample {
        Sample::of(encapsulation(&self.transcript))
    }

    fn decapsulation(&self) -> Sample {
        let Transcript { reply, shared, .. } = &self.transcript;
        Sample::of(Decapsulation { key: &self.key, ciphertext: reply, shared })
    }
}

pub fn encapsulation(transcript: &Transcript) -> Encapsulation<'_> {
    let Transcript { offer, responders_random, reply, shared, .. } = transcript;
    Encapsulation { key: offer, random: responders_random, ciphertext: reply, shared }
}

pub fn both_sides(seed: u64) -> Result<Sample> {
    let (random, mut offer) = (SeededRng::new(seed).bytes(160), [0; X25519MlKem768::OFFER_LEN]);
    let mut rng = ReplayRng(&random);
    X25519MlKem768::offer(&mut rng, &mut offer)?;
    let (shared, _) = X25519MlKem768::reply(&offer, &mut rng, &mut [0; X25519MlKem768::REPLY_LEN])?;
    Ok(Sample::of(BothSides { random: &random, shared: shared.expose() }))
}
