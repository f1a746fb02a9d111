//! The C library and MCUboot: real C compilers, imgtool, and the hook.

mod api;
mod build;
pub mod demo;
mod hook;
mod imgtool;
mod library;

use pqmote_checks::{Scheme, Step};

pub const SCHEME: Scheme = Scheme {
    steps: &[
        Step::new("C library", library::check).with_the_command(),
        Step::new("demo c", || demo::run(None)).with_the_command(),
        Step::new("MCUboot images", imgtool::others_agree).with_the_command(),
        Step::new("MCUboot hook", hook::check).with_the_command(),
        Step::new("ruff and mypy: MCUboot", imgtool::lint_the_script),
    ],
    ..Scheme::EMPTY
};
