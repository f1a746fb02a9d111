//! `cargo xtask fuzz`: runs cargo-fuzz on stable Rust, starting from valid inputs.

mod counter;
mod falcon;
mod link;
mod lms;
mod mldsa;
mod mlkem;
mod research;
mod rlwe;
mod suit;
mod tls;
mod walnut;

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::project::{self, build_dir, root};
use crate::setup;

/// Each target, with the inputs that its corpus starts from.
type Target = (&'static str, fn() -> Vec<Vec<u8>>);

const TARGETS: &[Target] = &[
    ("counter", counter::seeds),
    ("falcon", falcon::seeds),
    ("link", link::seeds),
    ("lms", lms::seeds),
    ("mldsa", mldsa::seeds),
    ("mlkem", mlkem::seeds),
    ("multivariate", research::multivariate_seeds),
    ("ntru", research::ntru_seeds),
    ("rlwe", rlwe::seeds),
    ("suit", suit::seeds),
    ("tls-client", tls::client_seeds),
    ("tls-server", tls::server_seeds),
    ("walnut", walnut::seeds),
];

pub fn run(only: Option<&str>, seconds: u32) -> Result<()> {
    let names: Vec<_> = TARGETS.iter().map(|(name, _)| *name).collect();
    ensure!(
        only.is_none_or(|only| names.contains(&only)),
        "the fuzz targets are: {}",
        names.join(", ")
    );
    for (name, seeds) in TARGETS.iter().filter(|(name, _)| only.is_none_or(|only| only == *name)) {
        let corpus = build_dir(&format!("corpus/{name}"))?;
        for (number, seed) in seeds().iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed)?;
        }
        // The sanitizers need a nightly compiler, and the parsers are safe Rust.
        let mut fuzz = Command::new(setup::cargo_fuzz()?);
        fuzz.current_dir(root()).args([
            "fuzz",
            "run",
            "--sanitizer",
            "none",
            "--debug-assertions",
            "--target-dir",
        ]);
        fuzz.arg(build_dir("fuzz")?).arg(name).arg(corpus);
        project::run(fuzz.args(["--", &format!("-max_total_time={seconds}")]))?;
    }
    Ok(())
}
