//! What the features of the published crates need.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use pqmote_boards::BOARDS;
use serde::Deserialize;

use super::source::DENY_WARNINGS;
use crate::project::{self, cargo, describe, root, run};
use crate::setup;

/// The command, and what the build scripts call.
const FOR_HOSTS: [&str; 2] = ["pqmote-cli", "pqmote-platform"];

/// It has neither `std` nor atomic swaps.
const SMALLEST_TARGET: &str = "thumbv6m-none-eabi";

#[derive(Deserialize)]
struct Package {
    name: String,
    /// The registries that it may go to. `None` is any.
    publish: Option<Vec<String>>,
    features: BTreeMap<String, Vec<String>>,
}

/// Each published crate builds with no feature, and with each alone: the libraries for a chip.
pub fn each_builds_alone() -> Result<()> {
    let mut builds = 0;
    for Package { name, publish, features } in project::members(root())? {
        if publish.is_some() {
            continue;
        }
        for feature in [""].into_iter().chain(features.keys().map(String::as_str)) {
            let mut clippy = cargo("clippy --quiet --locked");
            clippy.args(["--package", &name, "--features", feature]);
            if !FOR_HOSTS.contains(&name.as_str()) {
                setup::for_target(&mut clippy, SMALLEST_TARGET)?;
            }
            run(clippy.args(DENY_WARNINGS))
                .with_context(|| format!("{name} with only `{feature}`"))?;
            builds += 1;
        }
    }
    ensure!(builds > 0, "no published crate was found");
    println!("{builds} builds with one feature or none");
    Ok(())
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
