//! One boot of a firmware, under QEMU or through probe-rs. Both give the defmt log as lines.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use defmt_decoder::{DecodeError, StreamDecoder, Table};
use pqmote_boards::{Board, Runner};

use super::Firmware;
use crate::project::{Captured, capture, is_installed};
use crate::setup;

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(600);

/// The files of a boot. They have these names in a folder of their own, where the runner starts.
const ELF: &str = "firmware.elf";
const INPUT: &str = "input.bin";

/// Returns the log of a run that reached its end, without the last line.
pub(super) fn run(firmware: &Firmware, input: &[u8]) -> Result<Vec<String>> {
    // One instruction per nanosecond of virtual time, which turns timers into instruction counters.
    run_with(firmware, input, &["-icount", "shift=0,sleep=off"])
}

/// As [`run`], with other options for QEMU.
pub(super) fn run_with(firmware: &Firmware, input: &[u8], options: &[&str]) -> Result<Vec<String>> {
    let (board, folder) = (firmware.board, tempfile::tempdir()?);
    write_files(firmware, input, folder.path())?;

    let (ran, lines) = match board.runner {
        Runner::Qemu { program, machine } => {
            let options = [machine, options].concat();
            let ran =
                capture(&mut qemu(board, program, &options, "null", folder.path())?, TIME_LIMIT)?;
            let lines = decode(&firmware.elf, &ran.stdout)?;
            (ran, lines)
        }
        Runner::ProbeRs { chip } => {
            let ran = probe_rs(board, chip, folder.path())?;
            let lines = String::from_utf8_lossy(&ran.stdout).lines().map(String::from).collect();
            (ran, lines)
        }
    };
    complete_log(&ran, lines).with_context(|| format!("the run on {} failed", board.name))
}

pub(super) fn write_files(firmware: &Firmware, input: &[u8], folder: &Path) -> Result<()> {
    fs::write(folder.join(ELF), &firmware.elf)?;
    Ok(fs::write(folder.join(INPUT), input)?)
}

fn complete_log(ran: &Captured, mut lines: Vec<String>) -> Result<Vec<String>> {
    let Some(status) = ran.status else { bail!("it did not end within {TIME_LIMIT:?}") };
    match lines.iter().position(|line| line == "done") {
        Some(end) if status.success() => {
            lines.truncate(end);
            Ok(lines)
        }
        _ => {
            bail!("{status}\n{}\n{}", lines[lines.len().saturating_sub(3)..].join("\n"), ran.stderr)
        }
    }
}

pub(super) fn qemu(
    board: &Board,
    program: &str,
    machine: &[&str],
    serial: &str,
    folder: &Path,
) -> Result<Command> {
    setup::qemu(program)?;
    let mut qemu = Command::new(program);
    qemu.current_dir(folder).args(machine).args(["-kernel", ELF]);
    qemu.args(["-display", "none", "-serial", serial, "-monitor", "none"]);
    qemu.args(["-semihosting", "-device"]);
    qemu.arg(format!("loader,file={INPUT},addr={:#x},force-raw=on", board.input.start));
    Ok(qemu)
}

fn probe_rs(board: &Board, chip: &str, folder: &Path) -> Result<Captured> {
    ensure!(
        is_installed("probe-rs"),
        "{} needs probe-rs: install it with `cargo install probe-rs-tools --locked`",
        board.name
    );
    let probe_rs = |arguments: &[&str]| {
        capture(
            Command::new("probe-rs").current_dir(folder).args(arguments).args(["--chip", chip]),
            TIME_LIMIT,
        )
    };
    let address = format!("{:#x}", board.input.start);
    let flashed =
        probe_rs(&["download", INPUT, "--binary-format", "bin", "--base-address", &address])?;
    ensure!(
        flashed.status.is_some_and(|status| status.success()),
        "probe-rs could not flash {}. Is it plugged in?\n{}",
        board.name,
        flashed.stderr
    );
    probe_rs(&["run", ELF, "--log-format", "{s}"])
}

fn decode(elf: &[u8], bytes: &[u8]) -> Result<Vec<String>> {
    let table = Table::parse(elf)?.context("the firmware has no defmt table")?;
    decode_more(&mut *table.new_stream_decoder(), bytes)
}

/// The lines that `bytes` complete.
pub(super) fn decode_more(stream: &mut dyn StreamDecoder, bytes: &[u8]) -> Result<Vec<String>> {
    stream.received(bytes);
    let mut lines = Vec::new();
    loop {
        match stream.decode() {
            Ok(frame) => lines.push(frame.display_message().to_string()),
            Err(DecodeError::UnexpectedEof) => return Ok(lines),
            Err(error) => return Err(error).context("the firmware's log is damaged"),
        }
    }
}
