//! Checks of the source, in every workspace.

use anyhow::Result;
use pqmote_boards::Board;

use crate::firmware::{cargo_for, program_features};
use crate::project::{cargo, root, run};
use crate::setup;

/// Every target that the libraries support.
const TARGETS: [&str; 6] = [
    "thumbv6m-none-eabi",
    "thumbv7m-none-eabi",
    "thumbv7em-none-eabihf",
    "thumbv8m.main-none-eabihf",
    "riscv32imc-unknown-none-elf",
    "riscv32imac-unknown-none-elf",
];

pub const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub fn format() -> Result<()> {
    setup::component("fmt", "rustfmt")?;
    for workspace in [".", "benches/rig/firmware", "examples", "fuzz"] {
        run(cargo("fmt --all --check").current_dir(root().join(workspace)))?;
    }
    run(cargo("fmt --check").current_dir(root().join("template")))
}

pub fn clippy() -> Result<()> {
    setup::component("clippy", "clippy")?;
    run(cargo("clippy --quiet --locked --workspace --all-targets --all-features")
        .args(DENY_WARNINGS))?;
    // Without its default feature, the fuzz crate needs no C++ compiler.
    run(cargo("clippy --quiet --locked --no-default-features --manifest-path fuzz/Cargo.toml")
        .args(DENY_WARNINGS))
}

pub fn clippy_firmware() -> Result<()> {
    setup::component("clippy", "clippy")?;
    // The programs are the same everywhere, so one board of each architecture lints them, and one
    // those with dependencies of their own. The release profile shares its macros and build
    // scripts with the firmware that runs.
    let lint = |board, what: &str| {
        run(cargo_for(board, &format!("clippy --release {what}"))?.args(DENY_WARNINGS))
    };
    for board in Board::all() {
        match board.name {
            "qemu-m4" => {
                lint(board, &format!("--workspace --features {}", program_features()?))?;
                lint(board, "--lib --features footprint")?;
            }
            "qemu-rv32" => lint(board, "--features link,update")?,
            _ if board.has_uart() => lint(board, "--lib --features host")?,
            _ => lint(board, "--lib")?,
        }
    }
    Ok(())
}

/// The libraries build for each target, with no features and with all. Clippy sees the kernels
/// only here.
pub fn check_every_target() -> Result<()> {
    for target in TARGETS {
        let mut check = cargo("check --quiet --locked --package pqmote");
        run(setup::for_target(&mut check, target)?)?;
        let mut clippy = cargo("clippy --quiet --locked --package pqmote --all-features");
        run(setup::for_target(&mut clippy, target)?.args(DENY_WARNINGS))?;
    }
    Ok(())
}

pub fn rustdoc() -> Result<()> {
    let mut doc = cargo("doc --quiet --locked --workspace --lib --no-deps --all-features");
    run(doc.env("RUSTDOCFLAGS", "--deny warnings"))
}
