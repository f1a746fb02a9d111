//! LMS and HSS.

mod answers;
pub(crate) mod cases;
pub mod demo;
mod digests;
mod inputs;
mod safety;
mod signing;
mod vectors;

use anyhow::Result;
use pqmote::hash::Sha256;
use pqmote::lms::{Height, Level, Params, Width};
use pqmote_checks::sizes::SignatureSizes;
use pqmote_checks::{Scheme, Step};
use pqmote_runner::project;

pub const SCHEME: Scheme = Scheme {
    signatures: &[
        sizes("LMS H10/W4", Width::W4).for_updates("lms-verify-h10w4", "--levels 10/4"),
        sizes("LMS H10/W8", Width::W8).for_updates("lms-verify-h10w8", "--levels 10/8"),
    ],
    cases: cases::CASES,
    comparison: Some(cases::COMPARISON),
    vectors: &[("lms", vectors::run)],
    digests: digests::sets,
    timing: safety::TIMING,
    memcheck: Some(safety::MEMCHECK),
    residue: safety::RESIDUE,
    no_panic: Some(safety::NO_PANIC),
    steps: &[
        Step::new("firmware LMS", answers::check),
        Step::new("firmware with one hash", answers::only_the_named_hash_is_linked),
        Step::new("pyhsslms", agrees_with_pyhsslms).with_the_command(),
        Step::new("demo verify", || demo::run(None, None)).with_the_command(),
    ],
    programs: &[answers::PROGRAM],
    ..Scheme::EMPTY
};

const fn sizes(name: &'static str, width: Width) -> SignatureSizes {
    let params = Params::single(Level::new(Height::H10, width));
    let lens = [params.public_key_len::<Sha256>(), params.signature_len::<Sha256>()];
    SignatureSizes::new(name, "RFC 8554; the private key is stateful", lens)
}

fn agrees_with_pyhsslms() -> Result<()> {
    project::run_with_peers("benches/rig/schemes/lms/pyhsslms_interop.py")
}
