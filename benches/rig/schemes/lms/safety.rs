//! The rows for timing, residue and panics.

use anyhow::Result;
use pqmote::hash::{self, Hash, Hasher, Sha256};
use pqmote::lms::PrivateKey;
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::residue::Group::{Host, Large, More};
use pqmote_checks::residue::{self, Scenario};
use pqmote_checks::timing::{self, Timing};
use pqmote_runner::{Code, Program, Sample, code, program};
use pqmote_runtime::inputs::KeyGeneration;
use pqmote_runtime::residue::MESSAGE;
use pqmote_testkit::SeededRng;
use pqmote_testkit::lms::TestKey;

use super::inputs::{IDENTIFIER, ONE_TREE, TALL, TWO_LEVELS};
use super::signing;

const LEAF: Program = program!("lms-leaf", "chip/leaf", harness::run(first_leaf));

pub const TIMING: Timing = Timing {
    // How far a signature walks each chain depends on its digest, which is public and differs from
    // key to key. So this traces a leaf, which walks the same chains to their ends, and a MAC.
    rows: &[timing::Row::new(LEAF, || (0..2).map(first_leaf).collect()).on_shared_build()],
    every_set: &[LEAF, signing::PROGRAM],
    short_multiply: &[LEAF],
    // It rounds the index of a signature up to a whole batch.
    public: &["pqmote_lms::sign::device::blocking::index::end_of_batch"],
    ..Timing::NONE
};

pub const MEMCHECK: Code = code!("chip/ram_index memcheck", run);

pub const NO_PANIC: NoPanic =
    NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_lms"] };

macro_rules! row {
    ($name:literal, $group:ident, $calls:expr, $scenario:expr) => {
        residue::Row::new(
            $name,
            $group,
            code!("chip/ram_index chip/user_hashes chip/residue", $calls),
            $scenario,
        )
    };
}

pub const RESIDUE: &[residue::Row] = &[
    row!("lms-sha256", Large, signing_key::<W, hash::Sha256>, first_signature::<Sha256>),
    row!("lms-device-sha256", Large, device::<W, hash::Sha256>, first_signature::<Sha256>),
    row!("lms-device-async", Large, async_device::<W>, first_signature::<Sha256>),
    row!("lms-tall", More, tall_tree::<W>, tall_tree),
    row!("lms-shake256", More, signing_key::<W, hash::Shake256>, first_signature::<hash::Shake256>),
    row!(
        "lms-device-plain",
        More,
        device::<W, scheme::user_hashes::Plain>,
        first_signature::<Sha256>
    ),
    row!(
        "lms-device-deep",
        More,
        device::<W, scheme::user_hashes::Deep>,
        first_signature::<Sha256>
    ),
    row!(
        "lms-device-shake256",
        Host,
        device::<W, hash::Shake256>,
        first_signature::<hash::Shake256>
    ),
    row!(
        "lms-device-ascon",
        Host,
        device::<W, hash::AsconHash256>,
        first_signature::<hash::AsconHash256>
    ),
    row!("lms-device-small", Host, device::<W, hash::Sha256Small>, first_signature::<Sha256>),
];

fn first_leaf(number: u64) -> Result<Sample> {
    let (seed, mut cache) = (SeededRng::new(number).bytes(32), [0; 2064]);
    let mut key = PrivateKey::from_seed(Sha256, ONE_TREE, &IDENTIFIER, &seed)?;
    key.attach_cache(&mut cache)?;
    key.prepare(0, 1)?;
    Ok(Sample::of(KeyGeneration { random: &seed, key: key.cache() }))
}

fn first_signature<H: Hash + Default + Clone>(rng: &mut SeededRng) -> Result<Scenario> {
    let seed = rng.bytes(32);
    let mut key = TestKey::from_seed(H::default(), TWO_LEVELS, IDENTIFIER, seed.clone());
    let signature = key.sign_at(0, MESSAGE);
    // As `crates/lms/src/sign/tree.rs` derives it, under leaf 0.
    let (mut hasher, mut lower_seed) = (H::default().hasher(), [0; 32]);
    hasher.update(&[&IDENTIFIER[..], &[0, 0, 0, 0, 0xFF, 0xFE, 0xFF], &seed].concat())?;
    hasher.finish(&mut lower_seed)?;
    Ok(Scenario::new(&seed, &[], &signature)
        .hiding(&[("seed", &seed), ("lower seed", &lower_seed)]))
}

/// The expected result is the public key.
fn tall_tree(rng: &mut SeededRng) -> Result<Scenario> {
    let seed = rng.bytes(32);
    let public = TestKey::from_seed(Sha256, TALL, IDENTIFIER, seed.clone()).public_key();
    Ok(Scenario::new(&seed, &[], &public).hiding(&[("seed", &seed)]))
}
