//! The library on each core: what it links, what it answers, and its size.

use std::process::Command;

use anyhow::{Result, ensure};
use object::{Object, ObjectSection, ObjectSymbol, SectionKind};
use pqmote_runner::{Footprint, OptLevel, flash_image};

use super::api;
use super::build::{Build, CORES, Core, M4};
use crate::lms::cases::WITH_SHA256;

pub const PROGRAMS: &str = "benches/rig/schemes/c/programs";
/// How much more flash C may take than Rust, to verify LMS.
const MOST_OVERHEAD: u64 = 800;

pub fn check() -> Result<()> {
    let inputs = api::inputs()?;
    for core in CORES {
        let build = Build::new("library", PROGRAMS, core)?;
        let is_measured = core.name == M4.name;
        let programs: &[&str] = if is_measured { &["api", "lms_only", "empty"] } else { &["api"] };
        build.make(("inputs.h", inputs.as_bytes()), programs)?;
        check_object(&build, core)?;
        let (status, said) = build.run("api", None)?;
        ensure!(
            status == Some(0) && said == "passed",
            "{} exited with {status:?}: {said}",
            core.name
        );
        println!("{}: the C tests pass", core.name);
        if is_measured {
            check_size(&build)?;
        }
    }
    Ok(())
}

fn check_object(build: &Build, core: Core) -> Result<()> {
    let name = if core.chip.is_some() { "pqmote/pqmote.obj" } else { "pqmote/pqmote.o" };
    let bytes = build.read(name)?;
    let file = object::File::parse(&*bytes)?;
    for symbol in file.symbols().filter(|it| it.is_global() && !it.is_undefined()) {
        let name = symbol.name()?;
        ensure!(name.to_lowercase().contains("pqmote_"), "{name} could clash with another library");
    }
    let Some((target, _)) = core.chip else { return Ok(()) };
    // So it has no allocator. And a panic would call `abort`.
    for symbol in file.symbols().filter(|it| it.is_undefined() && it.is_global()) {
        let name = symbol.name()?;
        ensure!(
            name.trim_start_matches("__aeabi_").starts_with("mem"),
            "{} needs {name}",
            core.name
        );
    }
    let is_state = |kind| matches!(kind, SectionKind::Data | SectionKind::UninitializedData);
    ensure!(!file.sections().any(|it| is_state(it.kind()) && it.size() > 0), "it has global state");
    if target.ends_with("eabi") {
        let listing = Command::new("arm-none-eabi-objdump")
            .arg("-d")
            .arg(build.folder.join(name))
            .output()?;
        let listing = String::from_utf8(listing.stdout)?;
        ensure!(
            listing.contains("\tpush") && !listing.contains("\tv"),
            "{} uses the FPU",
            core.name
        );
    }
    Ok(())
}

fn check_size(build: &Build) -> Result<()> {
    let board = build.board()?;
    let flash =
        |program| Ok::<_, anyhow::Error>(flash_image(&build.read(program)?, board)?.len() as u64);
    let (c, rust) = (
        flash("lms_only")? - flash("empty")?,
        Footprint::measure(board, WITH_SHA256, OptLevel::Size)?.flash,
    );
    println!("Verifying LMS takes {c} B of flash from C, and {rust} B from Rust");
    ensure!(c <= rust + MOST_OVERHEAD, "C may take {MOST_OVERHEAD} B more");
    Ok(())
}
