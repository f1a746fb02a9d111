//! Checks of the source, in every workspace.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use pqmote_boards::Board;
use pqmote_boards::linker::Memory;
use pqmote_checks::{boards, host_services, no_panic, residue, timing};
use pqmote_runner::project::{cargo, root, run};
use pqmote_runner::{Program, package, setup};
use pqmote_schemes::{REGISTRY, hashes};
use pqmote_testkit::vectors::files_under;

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

/// Formats all Rust, or fails unless it is formatted.
pub fn format(only_check: bool) -> Result<()> {
    setup::component("fmt", "rustfmt")?;
    let check = only_check.then_some("--check");
    for workspace in [".", "examples", "examples/mqtt", "examples/ota", "fuzz"] {
        run(cargo("fmt --all").args(check).current_dir(root().join(workspace)))?;
    }
    run(cargo("fmt").args(check).current_dir(root().join("template")))?;
    // Cargo finds neither the modules in the registry nor those of the programs.
    run(Command::new("rustfmt").args(["--edition", "2024"]).args(check).args(rig_sources()?))
}

fn rig_sources() -> Result<Vec<PathBuf>> {
    let mut files = files_under(&root().join("benches/rig"))?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "rs"));
    Ok(files)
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
    for board in Board::all() {
        lint_runtime(board, if board.has_uart() { "host" } else { "harness" })?;
    }
    let board = boards::named("qemu-m4")?;
    lint_runtime(board, "panic-places")?;

    let for_hosts = [timing::memcheck_program(REGISTRY)?, residue::host_program(REGISTRY)?];
    let others = [no_panic::program(REGISTRY)?, hashes::self_test_program()?];
    let all = REGISTRY.programs().chain(others).chain([timing::LEAKY, host_services::ECHO]);
    // Programs of the same modules differ in one expression, so one of them stands for all.
    let distinct: BTreeMap<_, _> = all.map(|it| ((it.code.files(), is_joined(it)), it)).collect();
    let on_chips: Vec<_> = distinct.into_values().map(|it| it.linked_as(Memory::Whole)).collect();
    every_chip_file_is_in(&[&on_chips[..], &for_hosts].concat())?;

    let lint = "clippy --release --all-features";
    run(package::for_board(board, &on_chips, lint)?.args(DENY_WARNINGS))?;
    // Only the jump to an application depends on the architecture.
    let jumping = [pqmote_schemes::suit::device::BOOTLOADER];
    let lint = "clippy --release --features every-scheme,host,protocols";
    run(package::for_board(boards::named("qemu-rv32")?, &jumping, lint)?.args(DENY_WARNINGS))?;
    for_hosts.into_iter().try_for_each(|program| {
        run(package::for_host(program, "clippy --profile no-lto")?.args(DENY_WARNINGS))
    })
}

/// The name of a program that has its modules inside its expression.
fn is_joined(program: Program) -> Option<&'static str> {
    program.code.modules.is_empty().then_some(program.name)
}

/// The release profile shares its macros and build scripts with the firmware that runs.
fn lint_runtime(board: &Board, feature: &str) -> Result<()> {
    let mut clippy = cargo("clippy --quiet --locked --release --package pqmote-runtime --features");
    run(package::set_up(clippy.arg(feature), board)?.args(DENY_WARNINGS))
}

fn every_chip_file_is_in(programs: &[Program]) -> Result<()> {
    let sources: Vec<_> = programs.iter().map(|it| it.code.source()).collect::<Result<_>>()?;
    for file in rig_sources()?.iter().filter(|it| it.with_file_name("").ends_with("chip")) {
        let is_linted = sources.iter().any(|source| source.contains(&format!("{file:?}")));
        ensure!(is_linted, "no program of the registry has {}", file.display());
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
    // Its panic handler is in no build for the host's tests. The step "C library" builds every core.
    let mut clippy = cargo("clippy --quiet --locked --package pqmote-ffi");
    run(setup::for_target(&mut clippy, TARGETS[2])?.args(DENY_WARNINGS))?;
    Ok(())
}

pub fn rustdoc() -> Result<()> {
    let mut doc = cargo("doc --quiet --locked --workspace --lib --no-deps --all-features");
    run(doc.env("RUSTDOCFLAGS", "--deny warnings"))
}
