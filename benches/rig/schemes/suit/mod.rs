//! Signed updates, and the counter in flash that they keep.

mod cases;
pub mod cose;
pub mod demo;
pub mod device;
mod encryption;
mod growth;
pub mod inputs;
pub mod ota;
mod vectors;

use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::{Scheme, Step};
use pqmote_runner::{code, project};

pub const SCHEME: Scheme = Scheme {
    cases: cases::CASES,
    vectors: &[("suit", vectors::run)],
    no_panic: Some(NoPanic {
        calls: code!("chip/no_panic", CALLS),
        crates: &["pqmote_counter", "pqmote_suit"],
    }),
    residue: encryption::RESIDUE,
    steps: &[
        Step::new("firmware SUIT", growth::cost_is_linear),
        Step::new("cbor2", || project::run_with_peers("benches/rig/schemes/suit/suit_interop.py"))
            .with_the_command(),
        Step::new("encrypted updates", encryption::others_decrypt).with_the_command(),
        Step::new("ruff and mypy", encryption::lint_the_script),
        Step::new("demo update", || demo::run(None, None)).with_the_command(),
        Step::new("demo ota", || ota::run(None)).with_the_command(),
        Step::new("examples on real HALs", ota::link_the_boards),
    ],
    programs: &[growth::STREAM, device::BOOTLOADER, device::APPLICATIONS[0]],
    ..Scheme::EMPTY
};
