//! `cargo xtask test`: every check that CI runs. A failed step does not stop the others.

mod boards;
mod chips;
mod constant_time;
mod digests;
mod examples;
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
mod published;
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

/// Why a step cannot run on this machine. It is reported, and only `--strict` fails on it.
#[derive(Debug)]
pub struct Skipped(pub &'static str);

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
    ("digests", digests::check),
    ("constant time: Valgrind", constant_time::under_valgrind),
    ("stack residue on the host", stack_residue::check_host),
    ("examples", examples::each_runs),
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
    (PROBE_RS, boards::probe_rs_agrees),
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
    ("residue in the host's release build", stack_residue::check_host_release),
    ("every ML-DSA signature on every chip", mldsa::every_signature),
];

/// The steps of `--quick`. Each needs little to be built beside xtask itself.
const QUICK: &[&str] = &["format", "digests", "firmware self-test", "report", "demo verify"];

/// Even `--strict` lets this be skipped, since the tool takes longer to build than CI has.
const PROBE_RS: &str = "boards: probe-rs";

#[derive(clap::Args)]
pub struct Options {
    /// Run only the steps whose name contains this
    #[arg(value_name = "SUBSTRING", conflicts_with = "quick")]
    pub only: Option<String>,
    /// Run only a few steps that cover every scheme, the command and each emulated board
    #[arg(long)]
    quick: bool,
    /// Fail if a step is skipped, as one is without the published vectors
    #[arg(long)]
    strict: bool,
}

impl Options {
    fn selects(&self, name: &str) -> bool {
        name.contains(self.only.as_deref().unwrap_or_default())
            && (!self.quick || QUICK.contains(&name))
    }
}

fn step_names() -> impl Iterator<Item = &'static str> {
    [ON_HOST, ON_CHIPS, LAST, ONLY_BY_NAME].into_iter().flatten().map(|(name, _)| *name)
}

/// The boards that every check covers.
fn emulated() -> impl Iterator<Item = &'static Board> {
    BOARDS.iter().filter(|board| bench::cases::ALL.contains(&board.name))
}

/// A step that passed without some of its vectors counts as skipped.
fn tally(name: &str, outcome: Result<()>, missed: &[String]) -> Tally {
    let why = match outcome {
        Err(error) if error.is::<Skipped>() => error.to_string(),
        Ok(()) if !missed.is_empty() => format!("PQMOTE_VECTORS has no {}", missed.join(", ")),
        outcome => return Tally::of(name, outcome),
    };
    println!("Skipped {name}: {why}");
    Tally::SKIPPED
}

fn run_steps(steps: &[Step], options: &Options) -> Vec<(&'static str, Tally, u64)> {
    let run_step = |&(name, step): &Step| {
        println!("\n== {name}");
        let (start, outcome) = (Instant::now(), step());
        (name, tally(name, outcome, &published::take_missed()), start.elapsed().as_secs())
    };
    steps.iter().filter(|(name, _)| options.selects(name)).map(run_step).collect()
}

/// Whether the chosen steps all passed.
pub fn run(options: &Options) -> Result<bool> {
    let mut outcomes = thread::scope(|scope| {
        let on_chips = scope.spawn(|| run_steps(ON_CHIPS, options));
        let on_host = run_steps(ON_HOST, options);
        [on_host, on_chips.join().unwrap_or_else(|panic| resume_unwind(panic))].concat()
    });
    outcomes.extend(run_steps(LAST, options));
    let filter = options.only.as_deref().unwrap_or_default();
    if !filter.is_empty() {
        outcomes.extend(run_steps(ONLY_BY_NAME, options));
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
    let is_strict_skip = |(name, tally, _): &(&str, Tally, u64)| {
        options.strict && tally.skipped > 0 && *name != PROBE_RS
    };
    let has_strict_skip = outcomes.iter().any(is_strict_skip);
    if has_strict_skip {
        println!("With --strict, a skipped step fails the run.");
    }
    let tally: Tally = outcomes.iter().map(|(_, tally, _)| *tally).sum();
    println!("{tally}");
    Ok(tally.is_success() && !has_strict_skip)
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
    let found = conformance::folders().filter_map(published::find).count();
    let vectors = published::folder().filter(|_| found > 0);
    let vectors =
        vectors.context(Skipped("PQMOTE_VECTORS names no folder of published vectors"))?;
    ensure!(conformance::run(&vectors, &[], false)?, "a vector failed, or none ran");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_vectors_make_a_skip_and_hide_no_failure() {
        assert!(published::find("no such scheme").is_none());
        let missed = published::take_missed();
        assert_eq!(tally("step", Ok(()), &missed).skipped, 1);
        assert_eq!(tally("step", Err(anyhow::anyhow!("wrong")), &missed).failed, 1);
        assert_eq!(tally("step", Ok(()), &published::take_missed()).passed, 1);
    }

    #[test]
    fn every_quick_step_exists() {
        assert!(QUICK.iter().all(|quick| step_names().any(|name| name == *quick)));
    }
}
