//! Building a program for a board.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, bail};
use pqmote_boards::Board;
use serde::Deserialize;

use super::{DoesNotFit, elf};
use crate::project::{build_dir, cargo, describe, members, root};
use crate::setup;

const FOLDER: &str = "benches/rig/firmware";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OptLevel {
    Speed,
    Size,
    Smallest,
    /// Cargo's own release profile.
    SpeedWithoutLto,
}

impl OptLevel {
    /// As `opt-level` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "3",
            Self::Size => "s",
            Self::Smallest => "z",
            Self::SpeedWithoutLto => "3 without LTO",
        }
    }

    fn profile(self) -> &'static str {
        match self {
            Self::Speed => "release",
            Self::Size => "opt-s",
            Self::Smallest => "opt-z",
            Self::SpeedWithoutLto => "no-lto",
        }
    }
}

/// Cargo with these arguments, in the firmware workspace and set up for `board`.
pub fn cargo_for(board: &Board, arguments: &str) -> Result<Command> {
    let mut cargo = cargo(arguments);
    cargo.current_dir(root().join(FOLDER)).args(["--quiet", "--locked"]);
    cargo.env("PQMOTE_BOARD", board.name).env("CARGO_TARGET_DIR", build_dir("firmware")?);
    setup::for_target(&mut cargo, board.target)?;
    Ok(cargo)
}

/// The features that `benches/rig/firmware/Cargo.toml` requires for each program, joined by commas.
fn required_features() -> Result<&'static BTreeMap<String, String>> {
    #[derive(Deserialize)]
    struct Package {
        targets: Vec<Target>,
    }
    #[derive(Deserialize)]
    struct Target {
        name: String,
        #[serde(default, rename = "required-features")]
        features: Vec<String>,
    }
    static TABLE: OnceLock<BTreeMap<String, String>> = OnceLock::new();

    if let Some(table) = TABLE.get() {
        return Ok(table);
    }
    let packages = members::<Package>(&root().join(FOLDER))?;
    let targets = packages.into_iter().flat_map(|package| package.targets);
    Ok(TABLE.get_or_init(|| targets.map(|bin| (bin.name, bin.features.join(","))).collect()))
}

/// Every feature that some program requires, joined by commas.
pub fn program_features() -> Result<String> {
    let all = required_features()?.values().flat_map(|features| features.split_terminator(','));
    Ok(Vec::from_iter(BTreeSet::from_iter(all)).join(","))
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
    /// The programs' ELF files. Each is linked once per run of xtask, with only the features that
    /// it requires, so that its figures do not depend on what is built beside it.
    fn link(self, programs: &[&str]) -> Result<Vec<Vec<u8>>> {
        // Every build of a program ends up at one path, so the lock is held until that is read.
        static LINKED: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());
        let mut linked = LINKED.lock().unwrap_or_else(PoisonError::into_inner);
        let (Self { board, opt, .. }, extra) =
            (self, if self.footprint { "footprint" } else { "" });
        let key = |program: &str| PathBuf::from_iter([board.name, opt.name(), extra, program]);

        let mut missing = BTreeMap::<_, BTreeSet<_>>::new();
        for &program in programs.iter().filter(|program| !linked.contains_key(&key(program))) {
            let features = required_features()?.get(program);
            let features = features.with_context(|| format!("there is no program `{program}`"))?;
            missing.entry(features).or_default().insert(program);
        }
        let folder = build_dir("firmware")?.join(board.target).join(opt.profile());
        for (features, programs) in missing {
            if !self.footprint {
                match Vec::from_iter(&programs)[..] {
                    [only] => eprintln!("Building {only} for {}", board.name),
                    _ => eprintln!("Building {} programs for {}", programs.len(), board.name),
                }
            }
            let arguments =
                format!("build --profile {} --features={features},{extra}", opt.profile());
            let bins = programs.iter().flat_map(|program| ["--bin", program]);
            run_linker(cargo_for(board, &arguments)?.args(bins))?;
            for program in programs {
                linked.insert(key(program), fs::read(folder.join(program))?);
            }
        }
        Ok(programs.iter().map(|program| linked[&key(program)].clone()).collect())
    }

    fn link_one(self, program: &str) -> Result<Vec<u8>> {
        Ok(self.link(&[program])?.swap_remove(0))
    }
}

/// Builds programs and their footprints at once, so that cargo can use every core. One that does
/// not build says why when it is asked for alone.
pub fn build_ahead(board: &Board, programs: &[&str], opt: OptLevel) {
    _ = Build { board, opt, footprint: false }.link(programs);
    _ = Build { board, opt, footprint: true }.link(&[programs, &["empty"]].concat());
}

/// The ELF files of programs that require no feature, built for size with a `--cfg` that a user may
/// set. They have a folder of their own, since other flags would rebuild everything in the usual one.
pub fn link_with_cfg(board: &Board, programs: &[&str], cfg: &str) -> Result<Vec<Vec<u8>>> {
    let (folder, profile) = (build_dir(cfg)?, OptLevel::Size.profile());
    let mut flags = vec![format!("--cfg={cfg}")];
    flags.extend(setup::sysroot_flag(board.target)?);
    let mut cargo = cargo_for(board, &format!("build --profile {profile}"))?;
    cargo.env("CARGO_TARGET_DIR", &folder).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    run_linker(cargo.args(programs.iter().flat_map(|program| ["--bin", program])))?;
    let folder = folder.join(board.target).join(profile);
    programs.iter().map(|program| Ok(fs::read(folder.join(program))?)).collect()
}

/// A program, linked for a board.
pub struct Firmware {
    pub board: &'static Board,
    pub elf: Vec<u8>,
    /// Whether the board's trigger pin frames each measurement.
    pub trigger: bool,
}

impl Firmware {
    pub fn build(board: &'static Board, program: &str, opt: OptLevel) -> Result<Self> {
        let elf = Build { board, opt, footprint: false }.link_one(program)?;
        Ok(Self { board, elf, trigger: false })
    }

    /// Builds any number of programs at once.
    pub fn build_all(board: &'static Board, programs: &[&str], opt: OptLevel) -> Result<Vec<Self>> {
        let linked = Build { board, opt, footprint: false }.link(programs)?;
        Ok(linked.into_iter().map(|elf| Self { board, elf, trigger: false }).collect())
    }

    /// Builds several programs at once.
    pub fn build_each<const N: usize>(
        board: &'static Board,
        programs: [&str; N],
        opt: OptLevel,
    ) -> Result<[Self; N]> {
        let mut linked = Build { board, opt, footprint: false }.link(&programs)?;
        Ok(std::array::from_fn(|index| Self {
            board,
            elf: std::mem::take(&mut linked[index]),
            trigger: false,
        }))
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
    pub fn link(board: &Board, program: &str, opt: OptLevel) -> Result<Vec<u8>> {
        Build { board, opt, footprint: true }.link_one(program)
    }

    pub fn measure(board: &Board, program: &str, opt: OptLevel) -> Result<Self> {
        let build = Build { board, opt, footprint: true };
        let (full, empty) = (build.link_one(program)?, build.link_one("empty")?);
        let (sizes, base) = (elf::sizes(&full)?, elf::sizes(&empty)?);
        Ok(Self {
            flash: sizes.flash - base.flash,
            static_ram: sizes.static_ram - base.static_ram,
            image: elf::flash_image(&full, board)?,
        })
    }
}
