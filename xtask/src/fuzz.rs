//! `cargo xtask fuzz`: runs cargo-fuzz on stable Rust, starting from valid inputs.

mod counter;
mod link;
mod mldsa;
mod mlkem;
mod research;
mod rlwe;
mod suit;
mod tls;

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use pqmote::lms::{Form, Params};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{STANDARD_HASHES, with_hash};

use crate::project::{self, build_dir, root};
use crate::setup;

/// Each target, with the inputs that its corpus starts from.
type Target = (&'static str, fn() -> Vec<Vec<u8>>);

const TARGETS: &[Target] = &[
    ("counter", counter::seeds),
    ("falcon", crate::bench::falcon::fuzz_seeds),
    ("link", link::seeds),
    ("lms", lms_seeds),
    ("mldsa", mldsa::seeds),
    ("mlkem", mlkem::seeds),
    ("multivariate", research::multivariate_seeds),
    ("ntru", research::ntru_seeds),
    ("rlwe", rlwe::seeds),
    ("suit", suit::seeds),
    ("tls-client", tls::client_seeds),
    ("tls-server", tls::server_seeds),
    ("walnut", pqmote_testkit::walnut::fuzz_seeds),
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

/// In the layout that `fuzz/fuzz_targets/lms.rs` describes.
fn lms_seeds() -> Vec<Vec<u8>> {
    let single = params(&[(5, 4)]);
    let shapes = [single, Params::bare(single.levels()[0]), params(&[(5, 2), (5, 4)])];
    let mut seeds = Vec::new();
    for (hash, shape) in
        STANDARD_HASHES.into_iter().flat_map(|hash| shapes.map(|shape| (hash, shape)))
    {
        let (key, signature) = with_hash!(hash, |hash| {
            let mut key = TestKey::new(hash, shape, 0);
            (key.public_key(), key.sign_at(7, b"fuzz"))
        });
        seeds.push(
            [vec![u8::from(shape.form() == Form::Bare), key.len() as u8], key, signature].concat(),
        );
    }
    seeds
}
