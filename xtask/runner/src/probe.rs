//! A real board, through the `probe-rs` command.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use pqmote_boards::{Board, Runner};

use crate::boot::{ELF, INPUT};
use crate::elf;
use crate::project::{Captured, capture_until_silent, is_installed};

pub struct Probe {
    command: PathBuf,
    board: &'static Board,
    chip: &'static str,
    /// How long probe-rs may print nothing.
    patience: Duration,
}

impl Probe {
    pub fn new(board: &'static Board) -> Result<Self> {
        let Runner::ProbeRs { chip, .. } = board.runner else {
            bail!("{} is emulated", board.name)
        };
        ensure!(
            is_installed("probe-rs"),
            "{} needs probe-rs: install it with `cargo install probe-rs-tools --locked`",
            board.name
        );
        Ok(Self { command: "probe-rs".into(), board, chip, patience: Duration::from_secs(120) })
    }

    /// Fails unless the board answers. Without it, every run would fail in turn.
    pub fn check_connection(&self) -> Result<()> {
        self.expect_an_answer(&["reset"], Path::new("."))
    }

    /// The arguments that flash a program with its input, and run it.
    pub fn boot_arguments() -> String {
        format!("run {ELF} --binary-format elf --log-format {{s}}")
    }

    /// Boots the files in `folder`. The standard output is the log.
    pub(crate) fn boot(&self, folder: &Path) -> Result<Captured> {
        let (linked, input) = (fs::read(folder.join(ELF))?, fs::read(folder.join(INPUT))?);
        fs::write(folder.join(ELF), elf::for_programming(&linked, &input, self.board)?)?;
        self.call(&Vec::from_iter(Self::boot_arguments().split(' ')), folder)
    }

    fn expect_an_answer(&self, arguments: &[&str], folder: &Path) -> Result<()> {
        let ran = self.call(arguments, folder)?;
        ensure!(
            ran.status.is_some_and(|status| status.success()),
            "probe-rs could not reach {}. Are the probe and the board plugged in? If there are \
             several probes, name one in PROBE_RS_PROBE. docs/benchmarks.md lists known obstacles.\n{}",
            self.board.name,
            ran.stderr
        );
        Ok(())
    }

    fn call(&self, arguments: &[&str], folder: &Path) -> Result<Captured> {
        let mut command = Command::new(&self.command);
        command.current_dir(folder).args(arguments).args([
            "--chip",
            self.chip,
            "--non-interactive",
        ]);
        command.env("RUST_BACKTRACE", "0").env("NO_COLOR", "1");
        let ran = capture_until_silent(&mut command, self.patience, 30)?;
        ran.status.with_context(|| {
            format!(
                "{} hangs: `probe-rs {}` did not end, with a limit of {:?} on silence. Reset the \
                 board, or plug it in again.\n{}",
                self.board.name, arguments[0], self.patience, ran.stderr
            )
        })?;
        Ok(ran)
    }
}

/// With a script in place of probe-rs.
#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::boot::log_of_probe;

    /// The shell reads its script from a file that is named as the subcommand.
    fn call(script: &str, patience: Duration) -> Result<Vec<String>> {
        let folder = tempfile::tempdir()?;
        let (command, board) = (folder.path().join("probe-rs"), Board::named("pico").unwrap());
        symlink("/bin/sh", &command)?;
        fs::write(folder.path().join("run"), script)?;
        let probe = Probe { command, board, chip: "RP2040", patience };
        if script.contains("No connected probes") {
            probe.expect_an_answer(&["run"], folder.path())?;
        }
        log_of_probe(&probe.call(&["run"], folder.path())?)
    }

    fn failure(script: &str, patience: Duration) -> String {
        format!("{:#}", call(script, patience).unwrap_err())
    }

    const AMPLE: Duration = Duration::from_secs(60);

    #[test]
    fn the_log_is_read_up_to_its_last_line() {
        let log = call("echo \"$1 $2\"; echo accepted 7 8; echo done; echo Exited", AMPLE).unwrap();
        assert_eq!(log, ["--chip RP2040", "accepted 7 8"]);
    }

    #[test]
    fn each_failure_is_named() {
        let absent = failure("echo No connected probes were found. >&2; exit 1", AMPLE);
        assert!(absent.contains("could not reach pico") && absent.contains("No connected probes"));
        let crashed = failure("echo accepted 7 8; echo Exception >&2; exit 1", AMPLE);
        assert!(crashed.contains("stopped before its end") && crashed.contains("Exception"));
        assert!(failure("echo accepted 7 8", AMPLE).contains("stopped before its end"));
        assert!(failure("exec sleep 60", Duration::from_millis(50)).contains("pico hangs"));
    }
}
