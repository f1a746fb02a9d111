//! ML-DSA.

mod answers;
mod cases;
mod inputs;
mod safety;
mod timing;
mod vectors;

use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, ParameterSet, SeedKey};
use pqmote_checks::digests::{key_pair, set};
use pqmote_checks::sizes::SignatureSizes;
use pqmote_checks::{Scheme, Step};

pub const SCHEME: Scheme = Scheme {
    signatures: &[
        sizes::<MlDsa44>().for_updates("mldsa44-verify", "--alg ml-dsa-44"),
        sizes::<MlDsa65>().for_updates("mldsa65-verify", "--alg ml-dsa-65"),
        sizes::<MlDsa87>().for_updates("mldsa87-verify", "--alg ml-dsa-87"),
    ],
    cases: cases::CASES,
    comparison: Some(cases::COMPARISON),
    vectors: &[("ml-dsa", vectors::run)],
    digests: || {
        vec![
            set("ml-dsa-44", key_pair::<SeedKey<MlDsa44>>()),
            set("ml-dsa-65", key_pair::<SeedKey<MlDsa65>>()),
            set("ml-dsa-87", key_pair::<SeedKey<MlDsa87>>()),
        ]
    },
    dsp_self_test: Some("pqmote_mldsa::self_test"),
    timing: timing::TIMING,
    memcheck: Some(safety::MEMCHECK),
    residue: safety::RESIDUE,
    no_panic: Some(safety::NO_PANIC),
    steps: &[
        Step::new("firmware ML-DSA", answers::known_answers),
        Step::new("every ML-DSA signature on every chip", answers::every_signature).only_by_name(),
    ],
    ..Scheme::EMPTY
};

const fn sizes<P: ParameterSet>() -> SignatureSizes {
    SignatureSizes::new(P::NAME, "FIPS 204", [P::PUBLIC_KEY_LEN, P::SIGNATURE_LEN])
}
