//! The boot loader: its size, its campaign of skipped instructions, and its demo.

mod cases;
pub mod demo;
mod device;
mod faults;
pub mod glitch;
mod inputs;
mod keys;
mod microbit;
mod scenarios;

use pqmote_checks::{Scheme, Step};

pub const SCHEME: Scheme = Scheme {
    cases: cases::CASES,
    steps: &[
        Step::new("glitch", || glitch::run(true)),
        Step::new("demo boot", || demo::run(None)).with_the_command(),
    ],
    programs: glitch::PROGRAMS,
    ..Scheme::EMPTY
};
