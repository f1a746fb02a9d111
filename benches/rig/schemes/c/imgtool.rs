//! MCUboot's own tool, from PyPI.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use pqmote_checks::Skipped;
use pqmote_runner::{Scratch, project, setup};
use pqmote_testkit::SeededRng;

const SCRIPT: &str = "benches/rig/schemes/c/imgtool_interop.py";

/// Has imgtool write `app.bin`, with a body of `len` bytes and a signature by a new P-256 key.
pub fn write_image(scratch: &Scratch, len: usize) -> Result<()> {
    fs::write(scratch.path("firmware.bin"), SeededRng::new(0).bytes(len))?;
    for arguments in [
        "keygen --key classical.pem --type ecdsa-p256",
        "sign --key classical.pem --version 1.0.0 --header-size 0x200 --pad-header --slot-size 0x20000 \
         --security-counter 1 firmware.bin app.bin",
    ] {
        println!("$ imgtool {arguments}");
        let mut imgtool = Command::new("python3");
        imgtool.args(["-m", "imgtool.main"]).args(arguments.split(' '));
        project::run(imgtool.current_dir(scratch.path("")).env("PYTHONPATH", setup::imgtool()?))?;
    }
    Ok(())
}

pub fn others_agree() -> Result<()> {
    let missing = Skipped("it needs OpenSSL 3.5 or later, or micromamba for installing that");
    let mut python = Command::new("python3");
    python.arg(project::root().join(SCRIPT)).arg(project::pqmote_command()?);
    project::run(
        python.arg(setup::openssl()?.context(missing)?).env("PYTHONPATH", setup::imgtool()?),
    )
}

pub fn lint_the_script() -> Result<()> {
    project::lint_python(SCRIPT)
}
