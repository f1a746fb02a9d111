//! The cases and their inputs.

use anyhow::{Result, anyhow};
use p256::ecdsa;
use p256::ecdsa::signature::hazmat::PrehashSigner;
use pqmote::kex::{KeyExchange, X25519};
use pqmote::sig::{self, KeyPair, Signer, ed25519};
use pqmote_checks::bench::{ALL, Budget, Case, M4, MESSAGE_LEN, Samples, TUNED};
use pqmote_checks::signature::Signed;
use pqmote_runner::{Program, Sample, program};
use pqmote_runtime::inputs::{KeyGeneration, Signing, Verification};
use pqmote_testkit::{ReplayRng, SeededRng};

const SAMPLES: u64 = 8;

pub const P256_VERIFY: Case =
    Case::new(program!("p256-verify", "chip/operations", harness::run(verify_p256_digest)), || {
        Samples::seeded(SAMPLES, |seed| signed_digest(seed).map_err(|error| anyhow!("{error}")))
    });

pub const MULTIPLY: Case =
    Case::new(program!("x25519", "chip/operations", harness::run(multiply)), || {
        Samples::seeded(SAMPLES, multiplication)
    });

pub const P256_SIGN: Case = Case::new(
    program!("p256-sign", "chip/operations", harness::run(sign::<sig::p256::SigningKey>)),
    || Samples::seeded(SAMPLES, signing::<sig::p256::SigningKey>),
);

/// Signing with Ed25519 is another crate's code, so only the report measures it.
pub const CASES: &[Case] = &[
    Case::new(
        program!(
            "ed25519-verify",
            "chip/operations",
            harness::run(verify::<sig::ed25519::SigningKey>)
        ),
        || {
            Samples::seeded(SAMPLES, |it| {
                Ok(Signed::seeded::<ed25519::SigningKey>(it)?.verification())
            })
        },
    )
    .on(TUNED)
    .within(&[Budget::in_cycles([1_400_000, 3_000, 20_000])]),
    Case::new(
        program!("ed25519-sign", "chip/operations", harness::run(sign::<sig::ed25519::SigningKey>)),
        || Samples::seeded(SAMPLES, signing::<ed25519::SigningKey>),
    ),
    // The boards of WalnutDSA's paper, which compares with it.
    P256_VERIFY
        .on(&["qemu-m3", "qemu-m4", "qemu-rv32"])
        .within(&[Budget::in_cycles([1_400_000, 2_500, 12_000])]),
    P256_SIGN.on(M4).within(&[Budget::in_cycles([2_400_000, 2_500, 16_000])]),
    MULTIPLY.on(ALL).within(&[Budget::in_cycles([600_000, 1_024, 6_000])]),
    Case::new(program!("p384-verify", "chip/operations", harness::run(verify_p384)), || {
        by_openssl("p384 - 384", 97)
    })
    .on(M4)
    .within(&[Budget::in_cycles([6_000_000, 3_500, 14_000])]),
    Case::new(RSA_VERIFY, || by_openssl("rsa pkcs1 256", 256))
        .named("rsa2048-verify")
        .on(M4)
        .within(&[Budget::in_cycles([1_000_000, 3_500, 8_000])]),
    Case::new(RSA_VERIFY, || by_openssl("rsa pkcs1 256", 512)).named("rsa4096-verify").on(M4),
];

const RSA_VERIFY: Program = program!("rsa-verify", "chip/operations", harness::run(verify_rsa));

/// We sign with neither scheme, so the samples are those of the verifiers' tests.
fn by_openssl(kind: &str, key_len: usize) -> Result<Samples> {
    let all = include_str!("../../../../crates/sig/tests/of_certificates/signatures.txt");
    let rows = all
        .lines()
        .filter(|line| line.starts_with(kind))
        .map(|line| Vec::from_iter(line.split(' ')));
    let sample = |row: Vec<&str>| {
        let (key, signature) = (&hex::decode(row[3])?, &hex::decode(row[5])?);
        Ok(Sample::of(Verification { key, message: b"pqmote", signature }))
    };
    Ok(Samples::mean_of(
        rows.filter(|row| row[3].len() == 2 * key_len).map(sample).collect::<Result<_>>()?,
    ))
}

fn signing<K: KeyPair + Signer<Error: Send + Sync + 'static>>(seed: u64) -> Result<Sample> {
    let mut rng = SeededRng::new(seed);
    let (key, message, random) = (&rng.bytes(32), &rng.bytes(MESSAGE_LEN), &rng.bytes(32));
    let out = &mut [0; 64];
    let signature = K::from_bytes(key)?.sign(message, &mut ReplayRng(random), out)?;
    Ok(Sample::of(Signing { key, message, random, signature }))
}

fn signed_digest(seed: u64) -> Result<Sample, ecdsa::Error> {
    let mut rng = SeededRng::new(seed);
    let (key, digest) = (ecdsa::SigningKey::from_slice(&rng.bytes(32))?, rng.bytes(32));
    let signature: ecdsa::Signature = key.sign_prehash(&digest)?;
    let (point, signature) = (key.verifying_key().to_sec1_point(false), signature.to_bytes());
    Ok(Sample::of(Verification { key: point.as_bytes(), message: &digest, signature: &signature }))
}

fn multiplication(seed: u64) -> Result<Sample> {
    let (scalar, out) = (&SeededRng::new(seed).bytes(32), &mut [0; X25519::OFFER_LEN]);
    let (_, point) = X25519::offer(&mut ReplayRng(scalar), out)?;
    Ok(Sample::of(KeyGeneration { random: scalar, key: point }))
}
