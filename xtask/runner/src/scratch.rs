//! The `pqmote` command in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Result, ensure};
use tempfile::{TempDir, tempdir};

use crate::project::{describe, pqmote_command};

/// Keys and their ledger are for one run only, and go with this.
pub struct Scratch {
    command: PathBuf,
    folder: TempDir,
    state: TempDir,
}

impl Scratch {
    /// Builds the command if need be.
    pub fn new() -> Result<Self> {
        Ok(Self { command: pqmote_command()?, folder: tempdir()?, state: tempdir()? })
    }

    /// The path of the command itself.
    pub fn program(&self) -> &Path {
        &self.command
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs the command with these space-separated arguments, and shows what it says.
    pub fn pqmote(&self, arguments: &str) -> Result<()> {
        print!("{}", String::from_utf8_lossy(&self.output_of(arguments)?));
        Ok(())
    }

    /// As [`Self::pqmote`], but shows nothing unless it fails.
    pub fn quietly(&self, arguments: &str) -> Result<()> {
        self.quiet_output_of(arguments).map(drop)
    }

    /// As [`Self::quietly`], and returns the standard output.
    pub fn quiet_output_of(&self, arguments: &str) -> Result<Vec<u8>> {
        let Output { status, stdout, stderr } = self.command(arguments).output()?;
        ensure!(status.success(), "`pqmote {arguments}`: {}", String::from_utf8_lossy(&stderr));
        Ok(stdout)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut pqmote = Command::new(&self.command);
        pqmote.args(arguments.split(' ')).current_dir(&self.folder);
        pqmote.env("PQMOTE_STATE_DIR", self.state.path());
        pqmote
    }

    /// As [`Self::pqmote`], but returns the standard output instead of showing it.
    pub fn output_of(&self, arguments: &str) -> Result<Vec<u8>> {
        let mut pqmote = self.command(arguments);
        println!("$ {}", describe(&pqmote));
        let Output { status, stdout, stderr } = pqmote.output()?;
        print!("{}", String::from_utf8_lossy(&stderr));
        ensure!(status.success(), "pqmote failed ({status})");
        Ok(stdout)
    }
}
