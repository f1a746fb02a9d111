//! `cargo xtask test`: every check that CI runs. A failed step does not stop the others.

mod boards;
mod chips;
mod constant_time;
mod falcon;
mod features;
mod host_services;
mod manual;
mod mldsa;
mod mlkem;
mod no_panic;
mod ntru;
mod openssl;
mod outside;
mod packages;
mod rlwe;
mod source;
mod stack_residue;
mod suit;
mod tls;
mod updates;
mod walnut;

use std::panic::resume_unwind;
use std::process::Command;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pqmote_boards::{BOARDS, Board};

use crate::conformance::{self, Tally};
use crate::project::{self, cargo, root};
use crate::{bench, demo, profile, report, setup};

type Step = (&'static str, fn() -> Result<()>);

/// Why a step cannot run on this machine. It is reported, and is no failure.
#[derive(Debug)]
struct Skipped(&'static str);

impl std::fmt::Display for Skipped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

/// These run beside [`ON_CHIPS`], much of which keeps only one core busy.
const ON_HOST: &[Step] = &[
    ("format", source::format),
    ("clippy", source::clippy),
    ("allocator", features::allocator_stays_with_the_signer),
    ("rustdoc", source::rustdoc),
    ("host tests", host_tests),
    ("pyhsslms", pyhsslms),
    ("cbor2", updates::agrees_with_cbor2_and_pyhsslms),
    ("OpenSSL", openssl::agrees),
    ("TLS with OpenSSL", tls::agrees_with_openssl),
    ("conformance", conformance),
    ("constant time: Valgrind", constant_time::under_valgrind),
    ("stack residue on the host", stack_residue::check_host),
    ("targets", source::check_every_target),
    ("features", features::each_builds_alone),
];

const ON_CHIPS: &[Step] = &[
    ("firmware clippy", source::clippy_firmware),
    ("figures", bench::check),
    ("profile", profile::agrees_with_the_counter),
    ("firmware self-test", chips::self_test),
    ("firmware LMS", chips::known_answers),
    ("firmware with one hash", chips::only_the_named_hash_is_linked),
    ("firmware with a hash unit", chips::hash_unit),
    ("firmware Falcon", falcon::known_answers),
    ("firmware walnut", walnut::on_every_board),
    ("firmware ML-DSA", mldsa::known_answers),
    ("firmware ML-KEM", mlkem::known_answers),
    ("firmware Ring-LWE", rlwe::known_answers),
    ("firmware NTRU", ntru::kernel_agrees_with_twin),
    ("firmware key exchange", mlkem::example),
    ("firmware TLS", tls::demo),
    ("boards: trigger pin", boards::trigger),
    ("boards: too large a case", boards::too_large),
    ("link demo", || demo::link::run(None)),
    ("firmware SUIT", suit::cost_is_linear),
    ("constant time: traces", constant_time::traces),
    ("constant time: disassembly", constant_time::disassembly),
    ("constant time: short multiplies", constant_time::short_multiply),
    ("no panics", no_panic::check),
    ("benchmarks without panics", no_panic::check_benchmarks),
    ("stack residue on a chip", stack_residue::check),
    ("boards: firmware links", boards::link),
    ("boards: probe-rs", boards::probe_rs_agrees),
];

/// They build the command, which the host tests must have to themselves.
const LAST: &[Step] = &[
    ("report", report::check),
    ("demo update", || demo::update::run(None, None)),
    ("manual", manual::check),
    ("demo verify", || demo::verify::run(None, None)),
    ("minimum Rust", packages::minimum_rust),
    ("outside: the template's text", outside::template_matches_the_manual),
    ("outside: from a git URL", outside::from_a_git_url),
    ("outside: from the packages", outside::from_the_packages),
];

/// Too slow for CI.
const ONLY_BY_NAME: &[Step] = &[
    ("host services", host_services::on_every_board),
    ("timing at the other opt-levels", constant_time::check_other_levels),
    ("panics in the other builds", no_panic::check_other_builds),
    ("residue in the other builds", stack_residue::check_other_builds),
    ("every ML-DSA signature on every chip", mldsa::every_signature),
];

fn step_names() -> impl Iterator<Item = &'static str> {
    [ON_HOST, ON_CHIPS, LAST, ONLY_BY_NAME].into_iter().flatten().map(|(name, _)| *name)
}

fn emulated() -> impl Iterator<Item = &'static Board> {
    BOARDS.iter().filter(|board| board.is_emulated())
}

fn run_steps(steps: &[Step], filter: &str) -> Vec<(&'static str, Tally, u64)> {
    let run_step = |&(name, step): &Step| {
        println!("\n== {name}");
        let start = Instant::now();
        let tally = match step() {
            Err(error) if error.is::<Skipped>() => {
                println!("Skipped {name}: {error}");
                Tally::SKIPPED
            }
            outcome => Tally::of(name, outcome),
        };
        (name, tally, start.elapsed().as_secs())
    };
    steps.iter().filter(|(name, _)| name.contains(filter)).map(run_step).collect()
}

/// Whether the steps with `filter` in their name all passed.
pub fn run(filter: &str) -> Result<bool> {
    let mut outcomes = thread::scope(|scope| {
        let on_chips = scope.spawn(|| run_steps(ON_CHIPS, filter));
        let on_host = run_steps(ON_HOST, filter);
        [on_host, on_chips.join().unwrap_or_else(|panic| resume_unwind(panic))].concat()
    });
    outcomes.extend(run_steps(LAST, filter));
    if !filter.is_empty() {
        outcomes.extend(run_steps(ONLY_BY_NAME, filter));
    }
    ensure!(
        !outcomes.is_empty(),
        "no step has `{filter}` in its name; there are {}",
        Vec::from_iter(step_names()).join(", ")
    );

    println!();
    for (name, tally, seconds) in &outcomes {
        let verdict = match tally {
            Tally { passed: 1, .. } => "ok",
            Tally { failed: 1, .. } => "FAILED",
            _ => "skipped",
        };
        println!("{verdict:<8} {name} ({seconds} s)");
    }
    if project::vectors().is_none() {
        println!("The published vectors did not run: set PQMOTE_VECTORS to their folder.");
    }
    let tally: Tally = outcomes.iter().map(|(_, tally, _)| *tally).sum();
    println!("{tally}");
    Ok(tally.is_success())
}

fn host_tests() -> Result<()> {
    setup::strace()?;
    project::run(&mut cargo("test --quiet --locked --workspace --all-features --no-fail-fast"))
}

fn pyhsslms() -> Result<()> {
    let mut python = Command::new("python3");
    python.arg(root().join("xtask/pyhsslms_interop.py")).arg(project::pqmote_command()?);
    project::run(python.env("PYTHONPATH", setup::python_peers()?))
}

fn conformance() -> Result<()> {
    let vectors = project::vectors().context(Skipped("this machine has no vectors"))?;
    ensure!(conformance::run(&vectors, &[], false)?, "a vector failed, or none ran");
    Ok(())
}
