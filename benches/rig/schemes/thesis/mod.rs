//! TLS with the suites of a 2016 thesis, beside X25519 with P-256.

mod bindings;
mod cases;
mod handshake;
mod inputs;

pub use cases::table;
use pqmote_checks::{Scheme, Standing};

pub const SCHEME: Scheme = Scheme {
    standing: Standing::Research,
    cases: cases::CASES,
    remarks: cases::print_table,
    ..Scheme::EMPTY
};
