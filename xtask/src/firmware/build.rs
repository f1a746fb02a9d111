//! Building a program for a board.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use anyhow::Result;
use pqmote_boards::Board;

use super::elf;
use crate::project::{build_dir, cargo, root, run};
use crate::setup;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OptLevel {
    Speed,
    Size,
}

impl OptLevel {
    /// As `opt-level` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "3",
            Self::Size => "s",
        }
    }

    fn profile(self) -> &'static str {
        match self {
            Self::Speed => "release",
            Self::Size => "opt-s",
        }
    }
}

/// Cargo with these arguments, in the firmware workspace and set up for `board`.
pub fn cargo_for(board: &Board, arguments: &str) -> Result<Command> {
    let mut cargo = cargo(arguments);
    cargo.current_dir(root().join("examples")).args(["--quiet", "--locked"]);
    cargo.env("PQMOTE_BOARD", board.name).env("CARGO_TARGET_DIR", build_dir("firmware")?);
    setup::for_target(&mut cargo, board.target)?;
    Ok(cargo)
}

fn build(board: &Board, programs: &[&str], opt: OptLevel, features: &str) -> Result<()> {
    let mut cargo =
        cargo_for(board, &format!("build --profile {} --features={features}", opt.profile()))?;
    run(cargo.args(programs.iter().flat_map(|program| ["--bin", program])))
}

/// Builds programs and their footprints at once, so that cargo can use every core.
pub fn build_ahead(board: &Board, programs: &[&str], opt: OptLevel) -> Result<()> {
    build(board, programs, opt, "")?;
    build(board, programs, opt, "footprint")
}

fn link(board: &Board, program: &str, opt: OptLevel, features: &str) -> Result<Vec<u8>> {
    // Every build of a program ends up at one path.
    static OUTPUT: Mutex<()> = Mutex::new(());
    let _output = OUTPUT.lock();
    build(board, &[program], opt, features)?;
    let path: PathBuf = [board.target, opt.profile(), program].iter().collect();
    Ok(fs::read(build_dir("firmware")?.join(path))?)
}

/// A program, linked for a board.
pub struct Firmware {
    pub board: &'static Board,
    pub elf: Vec<u8>,
}

impl Firmware {
    pub fn build(board: &'static Board, program: &str, opt: OptLevel) -> Result<Self> {
        Ok(Self { board, elf: link(board, program, opt, "")? })
    }
}

/// What a program's operation adds to an empty firmware. Both are linked without the harness.
pub struct Footprint {
    pub flash: u64,
    pub static_ram: u64,
    /// The whole firmware, as it would lie in flash.
    pub image: Vec<u8>,
}

impl Footprint {
    pub fn measure(board: &Board, program: &str, opt: OptLevel) -> Result<Self> {
        let (full, empty) =
            (link(board, program, opt, "footprint")?, link(board, "empty", opt, "footprint")?);
        let (sizes, base) = (elf::sizes(&full)?, elf::sizes(&empty)?);
        Ok(Self {
            flash: sizes.flash - base.flash,
            static_ram: sizes.static_ram - base.static_ram,
            image: elf::flash_image(&full, board)?,
        })
    }
}
