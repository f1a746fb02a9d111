//! The checkout's folders, and running programs in them.

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, fs, mem};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use wait_timeout::ChildExt;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("it is inside the checkout")
}

pub fn target_dir() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR")
        .and_then(|folder| std::path::absolute(folder).ok())
        .unwrap_or_else(|| root().join("target"))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A folder of xtask's own, inside the build folder.
pub fn build_dir(name: &str) -> Result<PathBuf> {
    let folder = target_dir().join("xtask").join(name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// Cargo with these space-separated arguments, in the checkout's root.
pub fn cargo(arguments: &str) -> Command {
    let mut cargo = command(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(root()).args(arguments.split_whitespace());
    cargo.env("CARGO_TARGET_DIR", target_dir());
    cargo
}

/// A program that is cargo, or may run it.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    // `cargo run` set these for xtask. A build script that reads one would run again and again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// The members of the workspace in `folder`, as `cargo metadata` describes them.
pub fn members<T: DeserializeOwned>(folder: &Path) -> Result<Vec<T>> {
    #[derive(serde::Deserialize)]
    struct Metadata<T> {
        packages: Vec<T>,
    }
    let output = cargo("metadata --no-deps --format-version 1").current_dir(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice::<Metadata<T>>(&output.stdout)?.packages)
}

/// Builds the `pqmote` command, and returns its path.
pub fn pqmote_command() -> Result<PathBuf> {
    run(&mut cargo("build --locked --package pqmote-cli"))?;
    Ok(target_dir().join("debug").join(format!("pqmote{}", env::consts::EXE_SUFFIX)))
}

/// Runs a Python script on the command, with pyhsslms and cbor2 at hand.
pub fn run_with_peers(script: &str) -> Result<()> {
    let mut python = Command::new("python3");
    python.arg(root().join(script)).arg(pqmote_command()?);
    run(python.env("PYTHONPATH", crate::setup::python_peers()?))
}

/// Runs ruff and mypy on a script.
pub fn lint_python(script: &str) -> Result<()> {
    let tools = crate::setup::python_path(&["ruff==0.14.4", "mypy==1.18.2"])?;
    let paths = [crate::setup::python_peers()?, tools];
    let path = env::join_paths(paths.iter().flat_map(env::split_paths))?;
    for lint in [
        "ruff check --no-cache",
        "ruff format --no-cache --check --line-length 120",
        "mypy --strict --cache-dir target/mypy",
    ] {
        let mut python = Command::new("python3");
        python.arg("-m").args(lint.split(' ')).arg(script);
        run(python.current_dir(root()).env("PYTHONPATH", &path))?;
    }
    Ok(())
}

/// What `rustc` prints for these space-separated arguments.
pub fn rustc(arguments: &str) -> Result<String> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    let output = rustc.args(arguments.split_whitespace()).output().context("cannot run rustc")?;
    ensure!(output.status.success(), "rustc failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

/// The compiler's release, such as `1.95.0`.
pub fn rust_version() -> Result<String> {
    Ok(rustc("--version")?.split(' ').nth(1).context("rustc gave no version")?.into())
}

pub fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words = [program].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run `{}`", describe(command)))?;
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

pub fn is_installed(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&file).is_file())
}

pub struct Captured {
    /// `None` if the program was stopped at the time limit.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Runs `command` with no input, for at most `limit`.
pub fn capture(command: &mut Command, limit: Duration) -> Result<Captured> {
    capture_until_silent(command, limit, 1)
}

/// Runs `command` with no input, until it prints nothing for a whole `period`, and for at most so
/// many `periods`.
pub fn capture_until_silent(
    command: &mut Command,
    period: Duration,
    periods: u32,
) -> Result<Captured> {
    // Files, since a full pipe would stall the program.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child =
        command.spawn().with_context(|| format!("cannot run `{}`", describe(command)))?;
    let (mut status, mut printed) = (None, 0);
    for _ in 0..periods {
        status = child.wait_timeout(period)?;
        let before =
            mem::replace(&mut printed, stdout.metadata()?.len() + stderr.metadata()?.len());
        if status.is_some() || printed == before {
            break;
        }
    }
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let read = |mut file: fs::File| -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let stderr = String::from_utf8_lossy(&read(stderr)?).trim().into();
    Ok(Captured { status, stdout: read(stdout)?, stderr })
}
