//! TLS 1.3.

mod cases;
pub mod demo;
mod inputs;
mod interop;
mod memory;
pub mod mqtt;
mod openssl;
mod parties;
mod reach;
mod recording;
mod residue;
mod session;
mod vectors;

use pqmote_checks::{Scheme, Step};

pub const SCHEME: Scheme = Scheme {
    cases: cases::CASES,
    remarks: cases::print_bytes,
    vectors: &[("tls13", vectors::run)],
    residue: residue::ROWS,
    steps: &[
        Step::new("TLS with OpenSSL", interop::agrees_with_openssl),
        Step::new("TLS with today's servers", reach::check).with_the_command(),
        Step::new("firmware TLS", demo::check),
        Step::new("demo mqtt", || mqtt::run(None)),
    ],
    programs: &[demo::PROGRAM],
    ..Scheme::EMPTY
};
