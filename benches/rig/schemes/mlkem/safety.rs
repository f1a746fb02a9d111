//! The rows for Valgrind, residue and panics.

use anyhow::Result;
use pqmote::Secret;
use pqmote::mlkem::{ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet, X25519MlKem768};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::residue::{self, Group, Row, Scenario};
use pqmote_runner::{Code, code};
use pqmote_testkit::{ReplayRng, SeededRng};
use sha3::Digest;

pub const MEMCHECK: Code = code!("memcheck", run);

pub const NO_PANIC: NoPanic =
    NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_mlkem"] };

macro_rules! row {
    ($name:literal, $group:ident, $set:ident, $calls:expr) => {
        Row::new(
            $name,
            Group::$group,
            code!("chip/residue", $calls),
            scenario::<$set, { $set::EXPANDED_KEY_LEN }>,
        )
    };
    ($name:literal, $group:ident, $set:ident) => {
        row!($name, $group, $set, expanded_key::<W, mlkem::$set, { mlkem::$set::EXPANDED_KEY_LEN }>)
    };
}

pub const RESIDUE: &[Row] = &[
    row!("ml-kem-768", Small, MlKem768),
    row!("ml-kem-768-seed", Large, MlKem768, seed_key::<W, mlkem::MlKem768>),
    row!("ml-kem-768-exchange", Large, MlKem768, residue::exchange::<W, mlkem::MlKem768>),
    row!("ml-kem-768-kem", Large, MlKem768, kem::<W, mlkem::MlKem768>),
    Row::new(
        "x25519mlkem768",
        Group::Large,
        code!("chip/residue", residue::exchange::<W, mlkem::X25519MlKem768>),
        residue::exchange::<X25519MlKem768>,
    ),
    row!("ml-kem-512", More, MlKem512),
    row!("ml-kem-512-seed", More, MlKem512, seed_key::<W, mlkem::MlKem512>),
    row!("ml-kem-1024", More, MlKem1024),
    row!("ml-kem-1024-seed", More, MlKem1024, seed_key::<W, mlkem::MlKem1024>),
];

/// The expected result is the shared secret.
fn scenario<P: ParameterSet, const LEN: usize>(rng: &mut SeededRng) -> Result<Scenario> {
    let (seed, message) = (rng.bytes(64), rng.bytes(32));
    let (mut room, mut out) = (Secret::<LEN>::zeroed(), vec![0; P::CIPHERTEXT_LEN]);
    let key = ExpandedKey::<P>::generate(&mut ReplayRng(&seed), &mut room)?;
    let public = key.encapsulation_key();
    let (shared, _) = public.encapsulate(&mut ReplayRng(&message), &mut out)?;
    out[0] ^= 1;
    let rejection = key.decapsulate(&out)?;

    // FIPS 203, algorithms 13 and 17.
    let k = P::ENCAPSULATION_KEY_LEN / 384;
    let sigma = &sha3::Sha3_512::digest([&seed[..32], &[k as u8]].concat())[32..];
    let key_hash = sha3::Sha3_256::digest(public.as_bytes());
    let coins = &sha3::Sha3_512::digest([&message[..], &key_hash].concat())[32..];
    Ok(Scenario::new(&seed, &message, shared.expose()).hiding(&[
        ("seed", &seed),
        ("noise seed", sigma),
        ("key", &key.expose()[..k * 384]),
        ("message", &message),
        ("coins", coins),
        ("shared secret", shared.expose()),
        ("rejection secret", rejection.expose()),
    ]))
}
