//! SLH-DSA.

mod cases;
mod interop;
mod vectors;

use anyhow::Result;
use pqmote::slhdsa::{
    ParameterSet, Sha2_128f, Sha2_128s, Sha2_192f, Sha2_256s, Shake128f, SigningKey,
};
use pqmote_checks::digests::{key_pair, set};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::residue::{Group, Row, Scenario, signature};
use pqmote_checks::sizes::SignatureSizes;
use pqmote_checks::timing::{self, Timing};
use pqmote_checks::{Scheme, Step};
use pqmote_runner::code;
use pqmote_testkit::{ReplayRng, SeededRng};
use sha2::{Digest, Sha256};

/// A list of what `$each` is for every set, which it calls `P`.
macro_rules! for_each_set {
    ($each:expr) => {
        for_each_set!($each, Sha2_128s Sha2_128f Sha2_192s Sha2_192f Sha2_256s Sha2_256f
            Shake128s Shake128f Shake192s Shake192f Shake256s Shake256f)
    };
    ($each:expr, $($set:ident)*) => { [$({ type P = pqmote::slhdsa::$set; $each }),*] };
}
use for_each_set;

macro_rules! row {
    ($name:literal, $group:ident, $calls:ident, $set:ident) => {
        Row::new(
            $name,
            Group::$group,
            code!("chip/residue", $calls::<W, slhdsa::$set>),
            scenario::<$set>,
        )
    };
}

pub const SCHEME: Scheme = Scheme {
    signatures: &[
        sizes::<Sha2_128s>().for_updates("slhdsa-sha2-128s-verify", "--alg slh-dsa-sha2-128s"),
        sizes::<Sha2_128f>(),
        sizes::<Sha2_256s>(),
    ],
    cases: cases::CASES,
    vectors: &[("slh-dsa", vectors::run)],
    digests: || for_each_set!(set(&P::NAME.to_lowercase(), key_pair::<SigningKey<P>>())).into(),
    timing: Timing {
        // Signing adds only chains of public lengths, which Valgrind covers.
        rows: &[timing::Row {
            runs_on: |board, opt| (board, opt.name()) == ("qemu-m4", "3"),
            compares_addresses: false,
            ..timing::Row::new(cases::GENERATE.program, || cases::GENERATE.first_samples(2))
        }],
        one_set: &[cases::SIGN],
        ..Timing::NONE
    },
    memcheck: Some(code!("memcheck", run)),
    residue: &[
        row!("slh-dsa-keys", Large, keys, Sha2_128f),
        row!("slh-dsa-sha2-128f", More, signer, Sha2_128f),
        row!("slh-dsa-sha2-192f", More, signer, Sha2_192f),
        row!("slh-dsa-shake-128f", More, signer, Shake128f),
    ],
    no_panic: Some(NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_slhdsa"] }),
    steps: &[
        Step::new("firmware SLH-DSA", cases::known_answers),
        Step::new("SLH-DSA with OpenSSL", interop::agrees_with_openssl).with_the_command(),
    ],
    programs: &[cases::FAMILIES],
    ..Scheme::EMPTY
};

const fn sizes<P: ParameterSet>() -> SignatureSizes {
    SignatureSizes::new(P::NAME, "FIPS 205", [P::PUBLIC_KEY_LEN, P::SIGNATURE_LEN])
}

fn scenario<P: ParameterSet>(rng: &mut SeededRng) -> Result<Scenario> {
    let n = P::PUBLIC_KEY_LEN / 2;
    let (seed, random) = (rng.bytes(3 * n), rng.bytes(n));
    let mut key = SigningKey::<P>::generate(&mut ReplayRng(&seed))?;
    // The signature is too long for a chip's input.
    let expected = Sha256::digest(signature(&mut key, &random)?);
    Ok(Scenario::new(&seed, &random, &expected)
        .hiding(&[("seeds", &seed[..2 * n]), ("randomness", &random)]))
}
