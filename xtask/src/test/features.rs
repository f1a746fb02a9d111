//! What the features of the published crates need.

use std::process::Command;

use anyhow::{Result, ensure};
use pqmote_boards::BOARDS;

use super::source::DENY_WARNINGS;
use pqmote_runner::project::{self, cargo, describe, root, run, target_dir};
use pqmote_runner::setup;

/// The command, and what the build scripts call.
const FOR_HOSTS: [&str; 2] = ["pqmote-cli", "pqmote-platform"];

/// It has neither `std` nor atomic swaps.
const SMALLEST_TARGET: &str = "thumbv6m-none-eabi";

/// The two packages that users name build with no feature, and with each alone: `pqmote` for a chip.
pub fn each_builds_alone() -> Result<()> {
    let mut library = hack(&["--package", "pqmote"])?;
    run(setup::for_target(&mut library, SMALLEST_TARGET)?.args(DENY_WARNINGS))?;
    run(hack(&["--package", "pqmote-cli"])?.args(DENY_WARNINGS))
}

/// The same for every published library.
pub fn each_of_every_crate_builds_alone() -> Result<()> {
    let mut libraries = hack(&["--workspace", "--ignore-private"])?;
    libraries.args(FOR_HOSTS.iter().flat_map(|package| ["--exclude", package]));
    run(setup::for_target(&mut libraries, SMALLEST_TARGET)?.args(DENY_WARNINGS))
}

fn hack(packages: &[&str]) -> Result<Command> {
    let mut hack = project::command(setup::cargo_tool("cargo-hack")?);
    hack.current_dir(root()).env("CARGO_TARGET_DIR", target_dir());
    hack.args("hack clippy --quiet --locked --each-feature --exclude-all-features".split(' '));
    hack.args(packages);
    Ok(hack)
}

/// Only a host build that asks for `falcon-sign` has `fn-dsa`, or any crate with `alloc` or `std`.
///
/// The firmware shows it again: it turns that feature on, and links with no allocator.
pub fn allocator_stays_with_the_signer() -> Result<()> {
    let signer = allocating_crates("--features falcon-sign")?;
    ensure!(signer.contains(&"zeroize".into()), "the check missed the signer's allocator");

    let chips = BOARDS.iter().map(|board| format!("--all-features --target {}", board.target));
    for build in chips.chain(["--features falcon,ed25519,p256,signature".into()]) {
        let found = allocating_crates(&build)?;
        ensure!(found.is_empty(), "`pqmote` with {build} may allocate in {}", found.join(", "));
    }
    println!("only `falcon-sign` on a host needs an allocator");
    Ok(())
}

fn allocating_crates(build: &str) -> Result<Vec<String>> {
    let mut tree = cargo("tree --quiet --locked --package pqmote --prefix none --no-dedupe");
    tree.args(["--edges", "normal,no-proc-macro", "--format", "{p} {f}"]).args(build.split(' '));
    let output = tree.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{}` failed: {complaint}", describe(&tree));
    Ok((String::from_utf8(output.stdout)?.lines())
        .filter(|line| {
            line.split([' ', ',']).any(|word| ["fn-dsa", "alloc", "std"].contains(&word))
        })
        .filter_map(|line| line.split(' ').next().map(String::from))
        .collect())
}
