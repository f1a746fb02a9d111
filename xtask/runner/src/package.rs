//! The packages that xtask writes under `target`, with a binary for each program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use pqmote_boards::Board;
use pqmote_boards::linker::{self, Memory};

use crate::project::{build_dir, cargo, root};
use crate::{Program, setup};

/// It has the manifest and the lock that each package gets.
pub const TEMPLATE: &str = "benches/rig/programs";

/// Cargo takes all these packages for one, and would keep another board's script if they differed.
const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo::rerun-if-env-changed=PQMOTE_LINK");
    println!("{}", std::env::var("PQMOTE_LINK").expect("xtask sets it"));
}
"#;

/// Cargo with these arguments, set up for `board` and these programs. They must have one `memory`.
pub fn for_board(board: &Board, programs: &[Program], arguments: &str) -> Result<Command> {
    let memory = programs.first().map_or(Memory::Whole, |program| program.memory);
    let folder = write_package(&format!("{}-{memory:?}", board.name), programs, true)?;
    let script = linker::script(board, memory);
    let script =
        script.with_context(|| format!("{} has no place for an application", board.name))?;
    write(&folder.join("memory.x"), &script)?;

    let search = format!("-L{}", folder.display());
    let mut lines = vec!["cargo::rerun-if-changed=memory.x".to_owned()];
    let link_arguments = linker::arguments(board).into_iter().chain([&search[..]]);
    lines.extend(link_arguments.map(|argument| format!("cargo::rustc-link-arg={argument}")));
    write(&folder.join("build.rs"), BUILD_SCRIPT)?;

    let mut cargo = cargo_in(&folder, programs, arguments);
    cargo.env("PQMOTE_LINK", lines.join("\n"));
    set_up(&mut cargo, board)?;
    Ok(cargo)
}

/// Has `cargo` build for `board`, into the folder that all firmware shares.
pub fn set_up<'a>(cargo: &'a mut Command, board: &Board) -> Result<&'a mut Command> {
    cargo.env("PQMOTE_DRIVER", board.module).env("CARGO_TARGET_DIR", build_dir("firmware")?);
    setup::for_target(cargo, board.target)
}

/// Cargo with these arguments, for a program that runs on this machine.
pub fn for_host(program: Program, arguments: &str) -> Result<Command> {
    let folder = write_package(program.name, &[program], false)?;
    let mut cargo = cargo_in(&folder, &[program], arguments);
    cargo.args(["--features", program.features]).env("CARGO_TARGET_DIR", build_dir("host")?);
    Ok(cargo)
}

fn cargo_in(folder: &Path, programs: &[Program], arguments: &str) -> Command {
    let mut cargo = cargo(arguments);
    cargo.current_dir(folder).args(["--quiet", "--locked"]);
    cargo.args(programs.iter().flat_map(|program| ["--bin", program.name]));
    cargo
}

fn write_package(name: &str, programs: &[Program], is_for_a_chip: bool) -> Result<PathBuf> {
    let (folder, template) = (build_dir(&format!("programs/{name}"))?, root().join(TEMPLATE));
    let from_template = format!("path = \"{}/..", template.to_string_lossy().replace('\\', "/"));
    let manifest = fs::read_to_string(template.join("Cargo.toml"))?;
    write(&folder.join("Cargo.toml"), &manifest.replace("path = \"..", &from_template))?;
    write(&folder.join("Cargo.lock"), &fs::read_to_string(template.join("Cargo.lock"))?)?;
    fs::create_dir_all(folder.join("src/bin"))?;
    for program in programs {
        let file = folder.join(format!("src/bin/{}.rs", program.name));
        write(&file, &program.source(is_for_a_chip)?)?;
    }
    Ok(folder)
}

/// Leaves a file alone if it is as it should be, so that cargo does not build it again. No other
/// step may see half of one.
fn write(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
        return Ok(());
    }
    let draft = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    fs::write(&draft, text)?;
    draft.persist(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}
