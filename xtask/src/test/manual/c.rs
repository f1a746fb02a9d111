//! Blocks of C and of CMake.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use pqmote_runner::project::root;
use pqmote_runner::setup;

pub fn compile(text: &str) -> Result<()> {
    let files = [("block.c", text), ("pqmote_key.h", "static const unsigned char public_key[60];")];
    let mut cc = Command::new("cc");
    cc.args(["-fsyntax-only", "-Wall", "-Wextra", "-Werror", "block.c", "-I"]);
    run_beside(&files, cc.arg(root().join("crates/ffi/include")))
}

pub fn configure(text: &str) -> Result<()> {
    setup::c_tools(None)?;
    let start = "cmake_minimum_required(VERSION 3.20)\nproject(reader C)\n\
                 add_executable(firmware main.c)\nadd_executable(app main.c)\n";
    let text = format!("{start}{}", text.replace("path/to/pqmote", &root().to_string_lossy()));
    let files = [("CMakeLists.txt", &*text), ("main.c", "")];
    run_beside(&files, Command::new("cmake").args(["-B", "build"]))
}

fn run_beside(files: &[(&str, &str)], command: &mut Command) -> Result<()> {
    let folder = tempfile::tempdir()?;
    files.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
    let output = command.current_dir(&folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
