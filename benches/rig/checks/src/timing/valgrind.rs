//! Runs each scheme's `memcheck` under Valgrind, which reports each branch and address that depends on a
//! secret. Two deliberate leaks must be reported, or the check fails.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::{Registry, Skipped};
use pqmote_runner::project::{self, Captured, build_dir, capture, rustc};
use pqmote_runner::setup;
use pqmote_runner::{Program, package};

const PROGRAM: &str = "memcheck";

/// Valgrind's exit status after a report. The program has other ones for its own failures.
const REPORTED: i32 = 99;

/// A name, `opt-level` and `--cfg`s. The second has the arithmetic of a chip with no kernels.
const BUILDS: [(&str, &str, &[&str]); 2] = [
    ("host code", "3", &[]),
    ("portable code", "s", &["pqmote_portable", "pqmote_short_multiply"]),
];

/// Each leak of the program, with what memcheck calls it.
const LEAKS: [(&str, &str); 2] = [
    ("branch", "Conditional jump or move depends on uninitialised value"),
    ("address", "Use of uninitialised value of size"),
];

pub fn check(registry: Registry) -> Result<()> {
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64")),
        Skipped("it needs Linux on x86-64")
    );
    setup::valgrind().context(Skipped("Valgrind is missing, and could not be installed"))?;
    for (name, opt, cfgs) in BUILDS {
        let program = build(program(registry)?, opt, cfgs)?;
        let run = |arguments: &[&str]| -> Result<(Option<i32>, Captured)> {
            let mut valgrind = Command::new("valgrind");
            // No file or variable of options may turn reports off.
            valgrind.args(["--command-line-only=yes", "--tool=memcheck", "--quiet"]);
            valgrind.arg(format!("--error-exitcode={REPORTED}")).arg(&program).args(arguments);
            let ran = capture(&mut valgrind, Duration::from_secs(1200))?;
            Ok((ran.status.context("Valgrind did not finish")?.code(), ran))
        };

        let (status, ran) = run(&[])?;
        ensure!(status != Some(REPORTED), "{name} depends on a secret:\n{}", ran.stderr);
        ensure!(status == Some(0), "{PROGRAM} failed:\n{}", ran.stderr);
        for (how, report) in LEAKS {
            let (status, Captured { stderr, .. }) = run(&[how])?;
            ensure!(
                status == Some(REPORTED) && stderr.contains(report),
                "{name}: Valgrind missed a secret {how}:\n{stderr}"
            );
        }
        println!(
            "{name}, opt-level {opt}: no branch or address depends on a secret ({})",
            String::from_utf8_lossy(&ran.stdout).trim()
        );
    }
    Ok(())
}

/// The deliberate leaks are of a secret of ML-KEM.
pub fn program(registry: Registry) -> Result<Program> {
    let parts = registry.schemes().flat_map(|scheme| &scheme.memcheck).map(|code| code.source());
    let parts = parts.collect::<Result<Vec<_>>>()?.join(",\n");
    Ok(Program::joined(PROGRAM, format!("valgrind::memcheck::<mlkem::MlKem512>(&[{parts}])")))
}

/// With cargo's default release profile, as a user's program has it.
fn build(program: Program, opt: &str, cfgs: &[&str]) -> Result<PathBuf> {
    // Naming the target keeps the flags from the build scripts, which both builds then share.
    let (folder, host) = (build_dir("memcheck")?, rustc("--print host-tuple")?);
    let flags: Vec<_> =
        ["pqmote_memcheck"].iter().chain(cfgs).map(|cfg| format!("--cfg={cfg}")).collect();
    project::run(
        package::for_host(program, &format!("build --profile no-lto --target {host}"))?
            .env("CARGO_TARGET_DIR", &folder)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", opt),
    )?;
    Ok(folder.join(host).join("no-lto").join(PROGRAM))
}
