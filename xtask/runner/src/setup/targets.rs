//! The standard library for bare-metal targets: from rustup, or else built from source.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::packages::conda_install;
use crate::project::{self, build_dir, capture, cargo, is_installed, run, rustc};

/// Without a network, rustup hangs instead of failing.
const RUSTUP_PATIENCE: Duration = Duration::from_secs(45);

/// Makes `cargo` build for `target`, after getting that target's `core` if need be.
///
/// This also replaces any `RUSTFLAGS`, so that figures do not depend on the environment.
pub fn for_target<'a>(cargo: &'a mut Command, target: &str) -> Result<&'a mut Command> {
    // Every Cortex-M33 that we build for has the DSP extension.
    let core = target.starts_with("thumbv8m.main").then(|| "-Ctarget-cpu=cortex-m33".into());
    let flags = Vec::from_iter(sysroot_flag(target)?.into_iter().chain(core)).join("\x1f");
    Ok(cargo.args(["--target", target]).env("CARGO_ENCODED_RUSTFLAGS", flags))
}

/// Gets `target`'s `core` if need be, and returns the flag that rustc needs to find it, if any.
pub fn sysroot_flag(target: &str) -> Result<Option<String>> {
    Ok(sysroot(target)?.map(|sysroot| format!("--sysroot={}", sysroot.display())))
}

/// Whether rustup has the compiler `release`, or could install it.
pub fn toolchain(release: &str) -> bool {
    let _turn = super::one_at_a_time();
    let has_it = Command::new("rustup").args(["run", release, "rustc", "--version"]).output();
    has_it.is_ok_and(|ran| ran.status.success())
        || rustup(&["toolchain", "install", release, "--profile", "minimal", "--no-self-update"])
}

/// Our own sysroot, if the toolchain's lacks `target`.
fn sysroot(target: &str) -> Result<Option<PathBuf>> {
    let _turn = super::one_at_a_time();
    let toolchain = PathBuf::from(rustc("--print sysroot")?);
    if has_core(&toolchain, target) {
        return Ok(None);
    }
    // Libraries fit only the very compiler that built them.
    let compiler = rustc("--version")?.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let ours = build_dir(&format!("sysroot/{compiler}"))?;
    if !has_core(&ours, target) {
        if rustup(&["target", "add", target]) && has_core(&toolchain, target) {
            return Ok(None);
        }
        build_core(&library_source(&toolchain, &ours)?, &ours, target)?;
    }
    Ok(Some(ours))
}

fn libraries(sysroot: &Path, target: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(target).join("lib")
}

fn has_core(sysroot: &Path, target: &str) -> bool {
    let mut entries = fs::read_dir(libraries(sysroot, target)).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with("libcore-"))
}

/// Whether rustup did this. After one failure it is not asked again.
pub(super) fn rustup(arguments: &[&str]) -> bool {
    static GAVE_UP: AtomicBool = AtomicBool::new(false);
    if GAVE_UP.load(Ordering::Relaxed) || !is_installed("rustup") {
        return false;
    }
    eprintln!("Installing with `rustup {}`", arguments.join(" "));
    match capture(Command::new("rustup").args(arguments), RUSTUP_PATIENCE) {
        Ok(ran) if ran.status.is_some_and(|status| status.success()) => return true,
        Ok(ran) if ran.status.is_none() => {
            eprintln!("rustup did not finish in {RUSTUP_PATIENCE:?}")
        }
        Ok(ran) => eprintln!("rustup failed: {}", ran.stderr.lines().last().unwrap_or_default()),
        Err(error) => eprintln!("{error:#}"),
    }
    GAVE_UP.store(true, Ordering::Relaxed);
    false
}

/// The `library` folder of `rust-src`.
fn library_source(toolchain: &Path, ours: &Path) -> Result<PathBuf> {
    let fetched = ours.join("rust-src");
    let find = || {
        let candidates =
            [toolchain, &fetched].map(|prefix| prefix.join("lib/rustlib/src/rust/library"));
        candidates.into_iter().find(|library| library.join("core").is_dir())
    };
    if find().is_none() && !rustup(&["component", "add", "rust-src"]) {
        conda_install(&format!("rust-src={}", project::rust_version()?), &["--no-deps"], &fetched)?;
    }
    find().context(
        "the bare-metal targets are missing, and so is the source to build them from: install them \
         with rustup, or install your toolchain's `rust-src`, or micromamba for fetching that",
    )
}

fn build_core(library: &Path, sysroot: &Path, target: &str) -> Result<()> {
    eprintln!("Building `core` for {target} into {}", sysroot.display());
    let scratch = tempfile::tempdir_in(sysroot)?;
    let manifest =
        "[package]\nname = 'empty'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n";
    fs::write(scratch.path().join("Cargo.toml"), manifest)?;
    fs::write(scratch.path().join("lib.rs"), "#![no_std]\n")?;

    // Only this build uses unstable options. Without `alloc`, nothing can allocate by accident.
    let mut build = cargo(
        "build --quiet --release -Zbuild-std=core -Zbuild-std-features=compiler-builtins-mem",
    );
    build.args(["--target", target]).current_dir(scratch.path());
    run(build.envs([
        ("RUSTC_BOOTSTRAP", "1".as_ref()),
        ("CARGO_ENCODED_RUSTFLAGS", "-Zforce-unstable-if-unmarked\x1f-Cembed-bitcode=yes".as_ref()),
        ("CARGO_TARGET_DIR", scratch.path()),
        // Cargo's only way to take the source from outside the toolchain.
        ("__CARGO_TESTS_ONLY_SRC_ROOT", library),
    ]))?;

    // Renamed into place whole, so that an interrupted build leaves no half of a target.
    let built = scratch.path().join(target).join("release/deps");
    let destination = libraries(sysroot, target);
    fs::create_dir_all(sysroot.join("lib/rustlib").join(target))?;
    fs::rename(built, destination)?;
    ensure!(has_core(sysroot, target), "the build made no `core` for {target}");
    Ok(())
}
