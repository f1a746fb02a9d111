//! Building a program for a board.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use pqmote_boards::Board;

use crate::project::{build_dir, describe};
use crate::{DoesNotFit, Program, elf, package, setup};

/// It does nothing. Its size is taken off the other programs' sizes.
const EMPTY: Program =
    crate::program!("empty", "", harness::run(|(): &()| Ok::<(), core::convert::Infallible>(())));

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OptLevel {
    Speed,
    Size,
    Smallest,
    /// Cargo's own release profile.
    SpeedWithoutLto,
    /// The debug profile of the template.
    Debug,
}

impl OptLevel {
    /// As `opt-level` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "3",
            Self::Size => "s",
            Self::Smallest => "z",
            Self::SpeedWithoutLto => "3 without LTO",
            Self::Debug => "s without LTO",
        }
    }

    fn profile(self) -> &'static str {
        match self {
            Self::Speed => "release",
            Self::Size => "opt-s",
            Self::Smallest => "opt-z",
            Self::SpeedWithoutLto => "no-lto",
            Self::Debug => "debug-s",
        }
    }
}

/// Tells a program that is too large from one that is wrong.
fn run_linker(cargo: &mut Command) -> Result<()> {
    let output = cargo.arg("--keep-going").output().context("cannot run cargo")?;
    let said = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        eprint!("{said}");
        return Ok(());
    }
    let overflow = said.lines().rev().find_map(|line| line.split_once("will not fit in region "));
    match overflow {
        Some((_, amount)) => bail!(DoesNotFit(format!("region {amount}"))),
        None => bail!("`{}` failed:\n{said}", describe(cargo)),
    }
}

/// One way to build programs.
#[derive(Clone, Copy)]
struct Build<'a> {
    board: &'a Board,
    opt: OptLevel,
    /// Whether the harness is left out.
    footprint: bool,
}

impl Build<'_> {
    /// The programs must have the same features and memory.
    fn command(self, programs: &[Program]) -> Result<Command> {
        let (profile, features) = (self.opt.profile(), programs[0].features);
        let harness = if self.footprint { "" } else { "harness" };
        let arguments =
            format!("build --profile {profile} --features=every-scheme,{harness},{features}");
        package::for_board(self.board, programs, &arguments)
    }

    /// The programs' ELF files. Each is linked once per run of xtask, with only the features that
    /// it requires, so that its figures do not depend on what is built beside it.
    fn link(self, programs: &[Program]) -> Result<Vec<Vec<u8>>> {
        static LINKED: Mutex<BTreeMap<[&str; 7], Vec<u8>>> = Mutex::new(BTreeMap::new());
        static BUILDING: Mutex<()> = Mutex::new(());
        let linked = || LINKED.lock().unwrap_or_else(PoisonError::into_inner);
        let Self { board, opt, footprint } = self;
        let part = if footprint { "footprint" } else { "whole" };
        let key = |&Program { name, code, .. }: &Program| {
            [board.name, opt.name(), part, name, code.declared_in, code.modules, code.expression]
        };
        let is_missing = |program: &&Program| !linked().contains_key(&key(program));

        while let Some(first) = programs.iter().find(is_missing) {
            // Every build of a program ends up at one path, so the lock is held until that is read.
            let _turn = BUILDING.lock();
            let is_alike =
                |it: &&Program| (it.features, it.memory) == (first.features, first.memory);
            let mut alike: Vec<_> =
                programs.iter().filter(is_alike).filter(is_missing).copied().collect();
            alike.sort_by_key(|program| program.name);
            alike.dedup_by_key(|program| program.name);
            match &alike[..] {
                [] => continue,
                _ if footprint => {}
                [only] => eprintln!("Building {} for {}", only.name, board.name),
                _ => eprintln!("Building {} programs for {}", alike.len(), board.name),
            }
            run_linker(&mut self.command(&alike)?)?;
            let folder = build_dir("firmware")?.join(board.target).join(opt.profile());
            for program in alike {
                linked().insert(key(&program), fs::read(folder.join(program.name))?);
            }
        }
        Ok(programs.iter().map(|program| linked()[&key(program)].clone()).collect())
    }

    fn link_one(self, program: Program) -> Result<Vec<u8>> {
        Ok(self.link(&[program])?.swap_remove(0))
    }
}

/// Builds programs and their footprints at once, so that cargo can use every core. One that does
/// not build says why when it is asked for alone.
pub fn build_ahead(board: &Board, programs: &[Program], opt: OptLevel) {
    _ = Build { board, opt, footprint: false }.link(programs);
    _ = Build { board, opt, footprint: true }.link(&[programs, &[EMPTY]].concat());
}

/// The ELF files of programs that require no feature, built for size with a `--cfg` that a user may
/// set. They have a folder of their own, since other flags would rebuild everything in the usual one.
pub fn link_with_cfg(board: &Board, programs: &[Program], cfg: &str) -> Result<Vec<Vec<u8>>> {
    let (folder, opt) = (build_dir(cfg)?, OptLevel::Size);
    let mut flags = vec![format!("--cfg={cfg}")];
    flags.extend(setup::sysroot_flag(board.target)?);
    let mut cargo = Build { board, opt, footprint: false }.command(programs)?;
    cargo.env("CARGO_TARGET_DIR", &folder).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    run_linker(&mut cargo)?;
    let folder = folder.join(board.target).join(opt.profile());
    programs.iter().map(|program| Ok(fs::read(folder.join(program.name))?)).collect()
}

/// A program, linked for a board.
pub struct Firmware {
    pub board: &'static Board,
    pub elf: Vec<u8>,
    /// Whether the board's trigger pin frames each measurement.
    pub trigger: bool,
}

impl Firmware {
    pub fn build(board: &'static Board, program: Program, opt: OptLevel) -> Result<Self> {
        let elf = Build { board, opt, footprint: false }.link_one(program)?;
        Ok(Self { board, elf, trigger: false })
    }

    /// Builds any number of programs at once.
    pub fn build_all(
        board: &'static Board,
        programs: &[Program],
        opt: OptLevel,
    ) -> Result<Vec<Self>> {
        let linked = Build { board, opt, footprint: false }.link(programs)?;
        Ok(linked.into_iter().map(|elf| Self { board, elf, trigger: false }).collect())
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
    /// The program's ELF file.
    pub fn link(board: &Board, program: Program, opt: OptLevel) -> Result<Vec<u8>> {
        Build { board, opt, footprint: true }.link_one(program)
    }

    pub fn measure(board: &Board, program: Program, opt: OptLevel) -> Result<Self> {
        let build = Build { board, opt, footprint: true };
        let (full, empty) = (build.link_one(program)?, build.link_one(EMPTY)?);
        let (sizes, base) = (elf::sizes(&full)?, elf::sizes(&empty)?);
        Ok(Self {
            flash: sizes.flash - base.flash,
            static_ram: sizes.static_ram - base.static_ram,
            image: elf::flash_image(&full, board)?,
        })
    }
}
