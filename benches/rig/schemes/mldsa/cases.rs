//! The cases, their budgets and their inputs.

use anyhow::Result;
use pqmote::mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreparedKey, SeedKey};
use pqmote::sig::Signer;
use pqmote_checks::bench::{Budget, Case, Comparison, M4, MESSAGE_LEN, NO_LIMIT, Peer, Samples};
use pqmote_runner::{Sample, program};
use pqmote_runtime::inputs::{KeyGeneration, Signing, Verification};
use pqmote_testkit::sig::seeded_key;
use pqmote_testkit::{ReplayRng, SeededRng};

macro_rules! case {
    ($name:literal, verify, $set:ident) => {
        Case::new(program!($name, "chip/operations", harness::run(verify::<mldsa::$set>)), || {
            Samples::seeded(8, verification::<$set>)
        })
    };
    ($name:literal, small, $set:ident) => {
        Case {
            profile: "small",
            program: program!(
                concat!($name, "-small"),
                "chip/operations",
                harness::run(verify_small::<mldsa::$set>)
            ),
            ..case!($name, verify, $set).built_for_size().on(M4)
        }
    };
    ($name:literal, sign, $set:ident, $samples:literal) => {
        Case::new(
            program!(
                $name,
                "chip/operations",
                harness::run_with_output(
                    &mut [0; mldsa::$set::SIGNATURE_LEN],
                    sign::<mldsa::$set, _>
                )
            ),
            || Samples::seeded($samples, signing::<$set>),
        )
    };
    ($name:literal, generate, $set:ident) => {
        Case::new(
            program!(
                $name,
                "chip/operations",
                harness::run_with_output(
                    &mut Secret::zeroed(),
                    generate::<mldsa::$set, { mldsa::$set::EXPANDED_KEY_LEN }>
                )
            ),
            || Samples::seeded(8, key_generation::<$set>),
        )
    };
}

const VERIFY: Case = case!("mldsa44-verify", verify, MlDsa44);
pub const SIGN: Case = case!("mldsa44-sign", sign, MlDsa44, 200);
pub const GENERATE: Case = case!("mldsa44-keygen", generate, MlDsa44);

pub const CASES: &[Case] = &[
    VERIFY.on(&["qemu-m0", "qemu-m4", "qemu-rv32"]).within(&[
        Budget::in_cycles([1_335_000, 8_000, 20_000]),
        Budget::on("qemu-rv32", [1_600_000, 8_000, 22_000]),
    ]),
    case!("mldsa44-verify", small, MlDsa44).within(&[Budget::in_cycles([2_900_000, 2_600, 9_000])]),
    VERIFY.in_the_default_profile(),
    Case::new(
        program!(
            "mldsa44-verify-prepared",
            "chip/operations",
            harness::run(verify_prepared::<mldsa::MlDsa44>)
        ),
        || Samples::seeded(8, prepared_verification),
    )
    .on(M4)
    .within(&[Budget::in_cycles([420_000, 8_000, 18_000])]),
    SIGN.on(M4).within(&[Budget::in_cycles([7_200_000, 8_000, 28_000])]),
    Case::new(
        program!(
            "mldsa44-sign-workspace",
            "chip/operations",
            harness::run_with_output(&mut [0; mldsa::MlDsa44::SIGNATURE_LEN], sign_with_workspace)
        ),
        SIGN.inputs,
    )
    .on(M4)
    .within(&[Budget::in_cycles([4_300_000, 24_000, 28_000])]),
    GENERATE.on(M4),
    case!("mldsa65-verify", verify, MlDsa65),
    case!("mldsa65-sign", sign, MlDsa65, 8),
    case!("mldsa65-keygen", generate, MlDsa65),
    case!("mldsa87-verify", verify, MlDsa87)
        .on(M4)
        .within(&[Budget::on("qemu-m4", [NO_LIMIT, 12_000, 20_000])]),
    case!("mldsa87-verify", small, MlDsa87).within(&[Budget::in_cycles([NO_LIMIT, 2_800, 9_500])]),
    case!("mldsa87-sign", sign, MlDsa87, 8)
        .on(M4)
        .within(&[Budget::on("qemu-m4", [NO_LIMIT, 16_000, NO_LIMIT])]),
    case!("mldsa87-keygen", generate, MlDsa87),
];

pub const COMPARISON: Comparison = Comparison {
    title: "ML-DSA-44 verify",
    ours: VERIFY.name,
    peers: &[
        Peer::new(
            "libcrux-ml-dsa",
            program!("peer-libcrux-ml-dsa", "chip/peers", harness::run(libcrux)),
            VERIFY,
        ),
        Peer::new(
            "ml-dsa",
            program!("peer-ml-dsa", "chip/peers", harness::run(rust_crypto)),
            VERIFY,
        ),
    ],
};

pub fn expanded_key<P: ParameterSet>(number: u64) -> Vec<u8> {
    seeded_key::<SeedKey<P>>(number).0.expanded_key().expose().into()
}

pub fn key_generation<P: ParameterSet>(number: u64) -> Result<Sample> {
    let (key, _) = seeded_key::<SeedKey<P>>(number);
    Ok(Sample::of(KeyGeneration { random: key.expose_seed(), key: key.expanded_key().expose() }))
}

/// A hedged signature, with all that went into it.
pub struct Hedged {
    pub key: Vec<u8>,
    pub message: Vec<u8>,
    pub random: Vec<u8>,
    pub signature: Vec<u8>,
}

impl Hedged {
    /// Signs message number `number` with an expanded key.
    pub fn new<P: ParameterSet>(key: Vec<u8>, number: u64) -> Result<Self> {
        let mut rng = SeededRng::new(!number);
        let (message, random) = (rng.bytes(MESSAGE_LEN), rng.bytes(32));
        let mut signature = vec![0; P::SIGNATURE_LEN];
        ExpandedKey::<P>::new(&key)?.sign(&message, &mut ReplayRng(&random), &mut signature)?;
        Ok(Self { key, message, random, signature })
    }

    pub fn signing(&self) -> Signing<'_> {
        let Self { key, message, random, signature } = self;
        Signing { key, message, random, signature }
    }
}

fn signing<P: ParameterSet>(number: u64) -> Result<Sample> {
    Ok(Sample::of(Hedged::new::<P>(expanded_key::<P>(number), number)?.signing()))
}

fn verification<P: ParameterSet>(number: u64) -> Result<Sample> {
    verification_with::<P>(&seeded_key::<SeedKey<P>>(number).1, number)
}

fn prepared_verification(number: u64) -> Result<Sample> {
    let mut prepared = vec![0; MlDsa44::PREPARED_KEY_LEN];
    PreparedKey::prepare(seeded_key::<SeedKey<MlDsa44>>(number).0.public_key(), &mut prepared)?;
    verification_with::<MlDsa44>(&prepared, number)
}

fn verification_with<P: ParameterSet>(key: &[u8], number: u64) -> Result<Sample> {
    let Hedged { message, signature, .. } = &Hedged::new::<P>(expanded_key::<P>(number), number)?;
    Ok(Sample::of(Verification { key, message, signature }))
}
