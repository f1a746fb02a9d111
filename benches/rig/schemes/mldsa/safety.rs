//! The rows for Valgrind, residue and panics.

use anyhow::{Result, ensure};
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, ParameterSet, SeedKey};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::residue::{Group, Row, Scenario, signature};
use pqmote_runner::{Code, code};
use pqmote_runtime::residue::MESSAGE;
use pqmote_testkit::{ReplayRng, SeededRng};
use shake::{ExtendableOutput, Shake256};

pub const MEMCHECK: Code = code!("memcheck", run);

pub const NO_PANIC: NoPanic =
    NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_mldsa"] };

macro_rules! row {
    ($name:literal, $group:ident, $calls:ident, $set:ident, $shape:expr) => {
        Row::new(
            $name,
            Group::$group,
            code!(
                "chip/residue",
                $calls::<
                    W,
                    mldsa::$set,
                    { mldsa::$set::EXPANDED_KEY_LEN },
                    { mldsa::$set::SIGNATURE_LEN },
                >
            ),
            |rng| scenario::<$set>(rng, $shape),
        )
    };
}

pub const RESIDUE: &[Row] = &[
    row!("ml-dsa-44", Small, expanded_key, MlDsa44, [4, 4]),
    Row::new(
        "ml-dsa-44-seed",
        Group::Large,
        code!("chip/residue", seed_key::<W, mldsa::MlDsa44, { mldsa::MlDsa44::SIGNATURE_LEN }>),
        |rng| scenario::<MlDsa44>(rng, [4, 4]),
    ),
    row!("ml-dsa-65", More, expanded_key, MlDsa65, [6, 5]),
    row!("ml-dsa-87", More, expanded_key, MlDsa87, [8, 7]),
];

/// `shape` is k and l.
fn scenario<P: ParameterSet>(rng: &mut SeededRng, shape: [u8; 2]) -> Result<Scenario> {
    let (seed, random) = (rng.bytes(32), rng.bytes(32));
    let mut pair = SeedKey::<P>::generate(&mut ReplayRng(&seed))?;
    let signature = signature(&mut pair, &random)?;
    let key = pair.expanded_key().expose();

    // FIPS 204, algorithms 6 and 7.
    let shake = |parts: &[&[u8]]| {
        let mut out = [0; 128];
        Shake256::digest_xof(parts.concat(), &mut out);
        out
    };
    let (signing_seed, key_hash) = (&key[32..64], &key[64..128]);
    let mu = &shake(&[key_hash, &[0, 0], MESSAGE])[..64];
    let (seeds, mask_seed) = (shake(&[&seed, &shape]), shake(&[signing_seed, &random, mu]));
    ensure!(seeds[96..] == *signing_seed, "these are not the key's seeds");
    Ok(Scenario::new(&seed, &random, &signature).hiding(&[
        ("seed", &seed),
        ("noise seed", &seeds[32..96]),
        ("signing seed", signing_seed),
        ("key", &key[128..]),
        ("randomness", &random),
        ("mask seed", &mask_seed[..64]),
    ]))
}
