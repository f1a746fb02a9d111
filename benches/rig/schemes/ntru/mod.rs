//! NTRUEncrypt.

mod cases;
mod inputs;
mod kernel;
mod timing;
mod vectors;

use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1};
use pqmote_checks::digests::{exchange, set};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::sizes::{ExchangeSizes, FOR_STUDY};
use pqmote_checks::{Scheme, Standing, Step};
use pqmote_runner::code;

pub const SCHEME: Scheme = Scheme {
    standing: Standing::Research,
    exchanges: &[
        ExchangeSizes::of::<Ees1087Ep1>("NTRUEncrypt, ees1087ep1", FOR_STUDY),
        ExchangeSizes::of::<Ees1499Ep1>("NTRUEncrypt, ees1499ep1", FOR_STUDY),
    ],
    cases: cases::CASES,
    vectors: &[("ntru", vectors::run)],
    digests: || {
        vec![
            set("ntru-ees1087ep1", exchange::<Ees1087Ep1>()),
            set("ntru-ees1499ep1", exchange::<Ees1499Ep1>()),
        ]
    },
    timing: timing::TIMING,
    no_panic: Some(NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_ntru"] }),
    steps: &[Step::new("firmware NTRU", kernel::agrees_with_twin)],
    ..Scheme::EMPTY
};
