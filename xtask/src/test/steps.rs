//! The steps that belong to no one scheme.

use anyhow::{Context, Result, ensure};
use pqmote_checks::{
    Skipped, Step, UseOfCommand, boards, digests, host_services, no_panic, profile, published,
    residue, timing, vectors,
};
use pqmote_runner::project::{self, cargo};
use pqmote_runner::setup;
use pqmote_schemes::REGISTRY;

use super::{examples, features, manual, openssl, outside, packages, softhsm, source};
use crate::{bench, report};

/// The steps of `--quick`. Each needs little to be built beside xtask itself.
pub const QUICK: &[&str] = &["format", "digests", "firmware self-test", "report", "demo verify"];

/// Even `--strict` lets this be skipped, since the tool takes longer to build than CI has.
pub const PROBE_RS: &str = "boards: probe-rs";

/// `figures` builds most of the firmware in a few runs of cargo, so it comes before its other users.
const FIRST: &[Step] = &[
    Step::new("host tests", host_tests).with_another_command(),
    Step::new("figures", bench::check),
    Step::new("format", || source::format(true)),
    Step::new("conformance", conformance),
    Step::new("digests", || digests::check(REGISTRY)),
    Step::new("constant time: Valgrind", || timing::under_valgrind(REGISTRY)),
    Step::new("stack residue on the host", || residue::check_host(REGISTRY, "no-lto")),
    Step::new("examples", examples::each_runs),
    Step::new("constant time: traces", || timing::traces(REGISTRY)),
    Step::new("clippy", source::clippy),
    Step::new("rustdoc", source::rustdoc),
];

const LAST: &[Step] = &[
    Step::new("targets", source::check_every_target),
    Step::new("constant time: short multiplies", || timing::short_multiply(REGISTRY)),
    Step::new("stack residue on a chip", || residue::check(REGISTRY)),
    Step::new("features", features::each_builds_alone),
    Step::new("allocator", features::allocator_stays_with_the_signer),
    Step::new("constant time: disassembly", || timing::disassembly(REGISTRY)),
    Step::new("no panics", || no_panic::check(REGISTRY)),
    Step::new("benchmarks without panics", || no_panic::check_benchmarks(REGISTRY)),
    Step::new("firmware clippy", source::clippy_firmware),
    Step::new("profile", || profile::agrees_with_the_counter(REGISTRY)),
    Step::new("boards: trigger pin", || boards::trigger(REGISTRY)),
    Step::new("boards: too large a case", || boards::too_large(REGISTRY)),
    Step::new("boards: firmware links", || boards::link(REGISTRY)),
    Step::new(PROBE_RS, boards::probe_rs_agrees),
    Step::new("outside: the template's text", outside::template_matches_the_manual),
    Step::new("manual", manual::check).with_the_command(),
    Step::new("OpenSSL", openssl::agrees).with_the_command(),
    Step::new("SoftHSM", softhsm::signs).with_the_command(),
    Step::new("report", report::check).with_the_command(),
    Step::new("minimum Rust", packages::minimum_rust).with_the_command(),
    Step::new("outside: from a git URL", outside::from_a_git_url).with_another_command(),
    Step::new("outside: from the packages", outside::from_the_packages).with_another_command(),
    Step::new("each crate alone", features::each_of_every_crate_builds_alone).only_by_name(),
    Step::new("host services", host_services::on_every_board).only_by_name(),
    Step::new("timing at the other opt-levels", || timing::check_other_levels(REGISTRY))
        .only_by_name(),
    Step::new("panics in the other builds", || no_panic::check_other_builds(REGISTRY))
        .only_by_name(),
    Step::new("residue in the other builds", || residue::check_other_builds(REGISTRY))
        .only_by_name(),
    Step::new("residue in the host's test build", || residue::check_host(REGISTRY, "dev"))
        .only_by_name(),
];

/// In the order in which they start. Those with the command wait for the host's tests, so they are last.
pub fn all() -> Vec<Step> {
    let schemes = REGISTRY.schemes().flat_map(|scheme| scheme.steps);
    let mut rest: Vec<_> = schemes.chain(LAST).copied().collect();
    rest.sort_by_key(|step| step.command != UseOfCommand::None);
    [FIRST, &rest].concat()
}

fn host_tests() -> Result<()> {
    setup::strace()?;
    // Among the others, these would get other features than xtask has, and be built again.
    let rig = ["xtask", "pqmote-checks", "pqmote-runner", "pqmote-schemes"];
    let test = |option, others: &[&str]| {
        let mut test = cargo("test --quiet --locked --no-fail-fast");
        project::run(test.args(others).args(rig.iter().flat_map(|package| [option, *package])))
    };
    let of_the_rig = test("--package", &[]);
    test("--exclude", &["--workspace", "--all-features"]).and(of_the_rig)
}

fn conformance() -> Result<()> {
    let suites = vectors::suites(REGISTRY);
    let found = suites.iter().filter_map(|(folder, _)| published::find(folder)).count();
    let folder = published::folder().filter(|_| found > 0);
    let folder = folder.context(Skipped("PQMOTE_VECTORS names no folder of published vectors"))?;
    ensure!(
        vectors::run(REGISTRY, &folder, &[], vectors::Effort::Brief)?,
        "a vector failed, or none ran"
    );
    Ok(())
}
