//! ML-KEM, and its hybrid with X25519.

mod answers;
mod cases;
mod inputs;
mod safety;
mod timing;
mod vectors;

use pqmote::mlkem::{MlKem512, MlKem768, MlKem1024, X25519MlKem768};
use pqmote_checks::digests::{exchange, set};
use pqmote_checks::sizes::ExchangeSizes;
use pqmote_checks::{Scheme, Step};

pub const SCHEME: Scheme = Scheme {
    exchanges: &[
        ExchangeSizes::of::<MlKem512>("ML-KEM-512", "FIPS 203"),
        ExchangeSizes::of::<MlKem768>("ML-KEM-768", "FIPS 203"),
        ExchangeSizes::of::<MlKem1024>("ML-KEM-1024", "FIPS 203"),
        ExchangeSizes::of::<X25519MlKem768>(
            "X25519MLKEM768",
            "RFC 10024; holds if either half does",
        ),
    ],
    cases: cases::CASES,
    comparison: Some(cases::COMPARISON),
    vectors: &[("ml-kem", vectors::run)],
    digests: || {
        vec![
            set("ml-kem-512", exchange::<MlKem512>()),
            set("ml-kem-768", exchange::<MlKem768>()),
            set("ml-kem-1024", exchange::<MlKem1024>()),
            set("x25519mlkem768", exchange::<X25519MlKem768>()),
        ]
    },
    dsp_self_test: Some("pqmote_mlkem::self_test"),
    timing: timing::TIMING,
    memcheck: Some(safety::MEMCHECK),
    residue: safety::RESIDUE,
    no_panic: Some(safety::NO_PANIC),
    steps: &[
        Step::new("firmware ML-KEM", answers::known_answers),
        Step::new("firmware key exchange", answers::both_sides_agree),
    ],
    ..Scheme::EMPTY
};
