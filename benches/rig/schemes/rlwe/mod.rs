//! NewHope, and the Ring-LWE exchanges with reconciliation.

mod answers;
mod cases;
mod newhope_vectors;
mod timing;
mod vectors;

use pqmote::rlwe::research::{DingParam1, DingParam3, NewHopeUsenix};
use pqmote::rlwe::{NewHope512Cca, NewHope512Cpa, NewHope1024Cca, NewHope1024Cpa};
use pqmote_checks::digests::{exchange, set};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::sizes::{ExchangeSizes, FOR_STUDY};
use pqmote_checks::{Scheme, Standing, Step};
use pqmote_runner::code;

const SUPERSEDED: &str = "NIST round 2; superseded by ML-KEM";

pub const SCHEME: Scheme = Scheme {
    standing: Standing::Research,
    exchanges: &[
        ExchangeSizes::of::<NewHope512Cpa>("NewHope512-CPA", SUPERSEDED),
        ExchangeSizes::of::<NewHope1024Cpa>("NewHope1024-CPA", SUPERSEDED),
        ExchangeSizes::of::<NewHope512Cca>("NewHope512-CCA", SUPERSEDED),
        ExchangeSizes::of::<NewHope1024Cca>("NewHope1024-CCA", SUPERSEDED),
        ExchangeSizes::of::<NewHopeUsenix>("NewHope-USENIX", FOR_STUDY),
        ExchangeSizes::of::<DingParam1>("Ding, `param1`", FOR_STUDY),
        ExchangeSizes::of::<DingParam3>("Ding, `param3`", FOR_STUDY),
    ],
    cases: cases::CASES,
    vectors: &[("newhope", newhope_vectors::run), ("rlwe", vectors::run)],
    digests: || {
        vec![
            set("newhope512cpa", exchange::<NewHope512Cpa>()),
            set("newhope1024cpa", exchange::<NewHope1024Cpa>()),
            set("newhope512cca", exchange::<NewHope512Cca>()),
            set("newhope1024cca", exchange::<NewHope1024Cca>()),
            set("newhope-usenix", exchange::<NewHopeUsenix>()),
            set("ding-param1", exchange::<DingParam1>()),
            set("ding-param3", exchange::<DingParam3>()),
        ]
    },
    dsp_self_test: Some("pqmote_rlwe::self_test"),
    timing: timing::TIMING,
    memcheck: Some(code!("memcheck", run)),
    no_panic: Some(NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_rlwe"] }),
    steps: &[Step::new("firmware Ring-LWE", answers::check)],
    ..Scheme::EMPTY
};
