//! `pqmote suit` against independent code, and the guide to updates.

use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::project::{self, capture, pqmote_command, root};
use crate::setup;

pub fn agrees_with_cbor2_and_pyhsslms() -> Result<()> {
    let mut python = Command::new("python3");
    python.arg(root().join("xtask/suit_interop.py")).arg(pqmote_command()?);
    project::run(python.env("PYTHONPATH", setup::python_peers()?))
}

/// `cargo xtask` is this program, and the command is built already.
const PRELUDE: &str = r#"
cargo() { case $1 in xtask) shift; "$XTASK" "$@";; install) ;; *) return 1;; esac; }
pqmote() { "$PQMOTE" "$@"; }
"#;

/// Ends the output of a block of commands.
const END: &str = "<end of block>";

/// Runs the guide's `sh` blocks in one shell. The output of each must have the lines of the `text`
/// block that follows it, in which `...` stands for the rest of a line.
pub fn guide() -> Result<()> {
    let (page, mut blocks) = (fs::read_to_string(root().join("docs/updates.md"))?, Vec::new());
    for block in page.split("```").skip(1).step_by(2) {
        match (block.split_once('\n'), blocks.last_mut()) {
            (Some(("sh", commands)), _) => blocks.push((commands, "")),
            (Some(("text", lines)), Some((_, expected))) => *expected = lines,
            _ => {}
        }
    }
    let script: String =
        blocks.iter().map(|(commands, _)| format!("{commands}echo '{END}'\n")).collect();

    let (folder, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("exec 2>&1{PRELUDE}{script}")]).current_dir(&folder);
    shell.env("XTASK", env::current_exe()?).env("PQMOTE", pqmote_command()?);
    let ran = capture(shell.env("PQMOTE_STATE_DIR", state.path()), Duration::from_secs(1200))?;
    let said = String::from_utf8_lossy(&ran.stdout);
    ensure!(ran.status.is_some_and(|status| status.success()), "a command failed:\n{said}");

    for ((commands, expected), output) in blocks.iter().zip(said.split(END)) {
        let mut lines = output.lines();
        for wanted in expected.lines() {
            let fits = |line: &&str| match wanted.strip_suffix("...") {
                Some(start) => line.starts_with(start),
                None => *line == wanted,
            };
            lines.find(fits).with_context(|| format!("{commands}gave no `{wanted}`:{output}"))?;
        }
    }
    ensure!(said.contains("application: version 2"), "the guide should end in an updated board");
    println!("The {} blocks of commands in docs/updates.md do as it says", blocks.len());
    Ok(())
}
