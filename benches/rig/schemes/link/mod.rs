//! Signed messages between two boards.

pub mod demo;
mod device;
mod inputs;
mod relay;

use pqmote_checks::no_panic::NoPanic;
use pqmote_checks::{Scheme, Step};
use pqmote_runner::code;

pub const SCHEME: Scheme = Scheme {
    no_panic: Some(NoPanic { calls: code!("chip/no_panic", &[receive]), crates: &["pqmote_link"] }),
    steps: &[Step::new("link demo", || demo::run(None))],
    programs: &[device::PROGRAM],
    ..Scheme::EMPTY
};
