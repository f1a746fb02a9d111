//! `cargo xtask fuzz`: runs cargo-fuzz on stable Rust, starting from valid inputs and the committed
//! corpus. `fuzz/checks` has both, and what each target checks.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use pqmote_runner::project::{self, build_dir, cargo, root};
use pqmote_runner::setup;

pub fn run(only: Option<&str>, seconds: u32, keep: bool) -> Result<()> {
    let mut names = Vec::new();
    for file in root().join("fuzz/fuzz_targets").read_dir()? {
        names.extend(file?.path().file_stem().map(|name| name.to_string_lossy().into_owned()));
    }
    names.sort();
    ensure!(
        only.is_none_or(|only| names.iter().any(|name| name == only)),
        "the fuzz targets are: {}",
        names.join(", ")
    );
    for name in names.iter().filter(|name| only.is_none_or(|only| only == *name)) {
        let corpus = build_dir(&format!("corpus/{name}"))?;
        checks("unpack", name, &corpus)?;
        lib_fuzzer(name, &[&corpus], &[&format!("-max_total_time={seconds}")])?;
        if keep {
            // The fewest inputs that take the same branches, however often.
            let fewest = tempfile::tempdir()?;
            lib_fuzzer(
                name,
                &[fewest.path(), &corpus],
                &["-set_cover_merge=1", "-use_counters=0"],
            )?;
            checks("pack", name, fewest.path())?;
        }
    }
    Ok(())
}

fn checks(task: &str, name: &str, folder: &Path) -> Result<()> {
    project::run(cargo("run --quiet --package pqmote-fuzz-checks").args([task, name]).arg(folder))
}

fn lib_fuzzer(name: &str, folders: &[&Path], flags: &[&str]) -> Result<()> {
    let mut fuzz = Command::new(setup::cargo_tool("cargo-fuzz")?);
    // The sanitizers need a nightly compiler, and the parsers are safe Rust.
    fuzz.current_dir(root()).args(["fuzz", "run", "--sanitizer", "none", "--debug-assertions"]);
    fuzz.arg("--target-dir").arg(build_dir("fuzz")?).arg(name).args(folders);
    // This silences what the command's code prints. A panic's message comes from a replay.
    let ran = project::run(fuzz.args(["--", "-close_fd_mask=3"]).args(flags));
    let replay = format!("cargo run --package pqmote-fuzz-checks replay {name} FILE");
    ran.map_err(|error| error.context(format!("if an input was saved, `{replay}` says what fails")))
}
