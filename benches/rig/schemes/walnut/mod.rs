//! WalnutDSA, which is broken.

mod answers;
mod cases;
mod inputs;
mod vectors;

use pqmote::braid::walnut::{Nist128, Nist256, ParameterSet, SingleBraid};
use pqmote_checks::digests::{Outputs, set};
use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::sizes::{BROKEN, SignatureSizes};
use pqmote_checks::{Scheme, Standing, Step};
use pqmote_runner::code;
use pqmote_testkit::walnut::Signed;

pub const SCHEME: Scheme = Scheme {
    standing: Standing::Research,
    signatures: &[
        sizes::<SingleBraid>("WalnutDSA, single braid"),
        sizes::<Nist128>("WalnutDSA, NIST round 1, 128"),
        sizes::<Nist256>("WalnutDSA, NIST round 1, 256"),
    ],
    cases: cases::CASES,
    remarks: cases::print_ratios,
    vectors: &[("walnut", vectors::run)],
    digests: || {
        vec![
            set("walnut-single-braid", outputs::<SingleBraid>()),
            set("walnut-nist1-128", outputs::<Nist128>()),
            set("walnut-nist1-256", outputs::<Nist256>()),
        ]
    },
    no_panic: Some(NoPanic { calls: code!("chip/no_panic", CALLS), crates: &["pqmote_braid"] }),
    steps: &[Step::new("firmware walnut", answers::check)],
    programs: &[answers::KERNEL],
    ..Scheme::EMPTY
};

const fn sizes<V: ParameterSet>(name: &'static str) -> SignatureSizes {
    let key_len = V::PUBLIC_KEY_LEN;
    SignatureSizes { name, status: BROKEN, key_len, signature_len: None, updates: None }
}

fn outputs<V: ParameterSet>() -> Outputs {
    let Signed { public_key, digest, signature, .. } = Signed::seeded::<V>(1);
    Ok(vec![public_key, digest, signature])
}
