//! The rows for timing, residue and panics.

use anyhow::Result;
use pqmote::kex::{P256, X25519};
use pqmote::sig::{ed25519, p256};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::residue::Group::Small;
use pqmote_checks::residue::{self, Row, Scenario, signature};
use pqmote_checks::timing::{self, Timing};
use pqmote_runner::{Code, code};
use pqmote_runtime::residue::MESSAGE;
use pqmote_testkit::SeededRng;
use sha2::{Digest, Sha512};

use super::cases::{MULTIPLY, P256_SIGN};

pub const TIMING: Timing = Timing {
    rows: &[
        timing::Row {
            has_dsp_kernel: true,
            unwatched: &["10field25519"],
            ..timing::Row::new(MULTIPLY.program, || MULTIPLY.first_samples(2))
        },
        // Valgrind follows its addresses, and the portable code.
        timing::Row {
            runs_on: |board, _| board == "qemu-m4",
            compares_addresses: false,
            has_dsp_kernel: true,
            ..timing::Row::new(P256_SIGN.program, || P256_SIGN.first_samples(2))
        },
    ],
    one_set: &[MULTIPLY.program, P256_SIGN.program],
    ..Timing::NONE
};

pub const MEMCHECK: Code = code!("memcheck", run);

pub const NO_PANIC: NoPanic =
    NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_bignum", "pqmote_kex"] };

pub const RESIDUE: &[Row] = &[
    Row::new(
        "x25519",
        Small,
        code!("chip/residue", residue::exchange::<W, kex::X25519>),
        residue::exchange::<X25519>,
    ),
    Row::new(
        "p256-exchange",
        Small,
        code!("chip/residue", residue::exchange::<W, kex::P256>),
        residue::exchange::<P256>,
    ),
    Row::new("ed25519", Small, code!("chip/residue", ed25519::<W>), ed25519),
    Row::new("p256", Small, code!("chip/residue", p256::<W>), p256),
];

fn ed25519(rng: &mut SeededRng) -> Result<Scenario> {
    let seed = rng.bytes(32);
    let signature = signature(&mut ed25519::SigningKey::from_bytes(&seed)?, &[])?;
    // RFC 8032, section 5.1.6.
    let expanded = Sha512::digest(&seed);
    let nonce = Sha512::digest([&expanded[32..], MESSAGE].concat());
    let secrets = [("seed", &seed[..]), ("expanded key", &expanded), ("nonce", &nonce)];
    Ok(Scenario::new(&seed, &[], &signature).hiding(&secrets))
}

fn p256(rng: &mut SeededRng) -> Result<Scenario> {
    let key = rng.bytes(32);
    let signature = signature(&mut p256::SigningKey::from_bytes(&key)?, &[])?;
    let limbs: Vec<_> = key.iter().rev().copied().collect();
    Ok(Scenario::new(&key, &[], &signature).hiding(&[("key", &key), ("scalar", &limbs)]))
}
