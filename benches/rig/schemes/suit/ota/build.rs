//! Building the workspace in `examples/ota`, with clippy in the compiler's place.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pqmote_boards::{Board, Region};
use pqmote_checks::boards;
use pqmote_checks::networked::{build_example, built_example};
use pqmote_runner::flash_image;
use pqmote_runner::project::{read, root, run};

use super::LAYOUT;

const CORTEX_M4: &str = "thumbv7em-none-eabihf";

pub(super) fn folder() -> PathBuf {
    root().join("examples/ota")
}

pub fn link_the_boards() -> Result<()> {
    for (package, target) in
        [("nrf52840", CORTEX_M4), ("stm32l4", CORTEX_M4), ("rp2350", "thumbv8m.main-none-eabihf")]
    {
        run(&mut build_example("ota", package, target)?)?;
        println!("{package} links");
    }
    Ok(())
}

/// The boot loader and the application of the emulated board, as raw binaries.
pub(super) fn emulated(key: &Path, version: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    run(build_example("ota", "emulated", CORTEX_M4)?
        .env("RELEASE_KEY", key)
        .env("VERSION", version))?;
    let binary = |name: &str, start: u32, end: u32| {
        let elf = read(&built_example(name, CORTEX_M4, "debug")?)?;
        let flash = Region { start, len: end - start };
        flash_image(&elf, &Board { flash, ..*boards::named("qemu-m4")? })
    };
    let run = LAYOUT.run.context("the layout should have a place to run from")?;
    Ok((binary("bootloader", 0, LAYOUT.state.start)?, binary("application", run.start, run.end)?))
}
