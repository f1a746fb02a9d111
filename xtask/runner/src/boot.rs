//! One boot of a firmware, under QEMU or through probe-rs. Both give the defmt log as lines.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use defmt_decoder::{DecodeError, StreamDecoder, Table};
use pqmote_boards::{Board, Runner};

use crate::project::{Captured, capture};
use crate::setup;
use crate::{DoesNotFit, Firmware, Probe, Sample, elf, input};

pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(600);

/// The files of a boot. They have these names in a folder of their own, where the runner starts.
pub(crate) const ELF: &str = "firmware.elf";
pub(crate) const INPUT: &str = "input.bin";

/// One instruction per nanosecond of virtual time, which turns timers into instruction counters.
pub(crate) const COUNTING: [&str; 2] = ["-icount", "shift=0,sleep=off"];

/// Returns the log of a run that reached its end, up to the line that says so.
pub(crate) fn run(firmware: &Firmware, input: &[u8]) -> Result<Vec<String>> {
    run_with(firmware, input, &COUNTING)
}

/// As [`run`], with other options for QEMU.
pub(crate) fn run_with(firmware: &Firmware, input: &[u8], options: &[&str]) -> Result<Vec<String>> {
    Ok(whole_log(firmware, input, options)?.before_done)
}

/// The lines of a run that reached its end.
struct Log {
    before_done: Vec<String>,
    after_done: Vec<String>,
}

fn whole_log(firmware: &Firmware, input: &[u8], options: &[&str]) -> Result<Log> {
    let (board, folder) = (firmware.board, tempfile::tempdir()?);
    write_files(firmware, input, folder.path())?;

    let log = match board.runner {
        Runner::Qemu { program, machine } => {
            let options = [machine, options].concat();
            let ran =
                capture(&mut qemu(board, program, &options, "null", folder.path())?, TIME_LIMIT)?;
            if final_stack_pointer(&ran.stderr).is_some_and(|pointer| pointer < board.ram.start) {
                bail!(DoesNotFit::stack());
            }
            complete_log(&ran, decode(&firmware.elf, &ran.stdout)?)
        }
        Runner::ProbeRs { .. } => log_of_probe(&Probe::new(board)?.boot(folder.path())?)
            .map(|before_done| Log { before_done, after_done: Vec::new() }),
    };
    log.with_context(|| format!("the run on {} failed", board.name))
}

impl Firmware {
    /// The deepest that the stack goes on these samples, with the harness's frames. Emulated only.
    pub fn whole_stack(&self, samples: &[Sample]) -> Result<u64> {
        let mut most_ram = 0_u64;
        for batch in input::batches(samples, self.board)? {
            let log = whole_log(self, &input::encode(batch), &COUNTING)?.after_done;
            let ram = log.iter().find_map(|line| line.strip_prefix("ram ")?.parse().ok());
            most_ram = most_ram.max(ram.context("the harness did not say how much RAM it took")?);
        }
        Ok(most_ram.saturating_sub(self.static_ram()?))
    }

    pub fn static_ram(&self) -> Result<u64> {
        Ok(elf::sizes(&self.elf)?.static_ram)
    }
}

/// QEMU prints a Cortex-M's registers when it locks up, as it does with no stack for a fault.
fn final_stack_pointer(complaints: &str) -> Option<u32> {
    u32::from_str_radix(complaints.split_once("R13=")?.1.get(..8)?, 16).ok()
}

pub(crate) fn log_of_probe(ran: &Captured) -> Result<Vec<String>> {
    let lines = String::from_utf8_lossy(&ran.stdout).lines().map(String::from).collect();
    Ok(complete_log(ran, lines)?.before_done)
}

pub(crate) fn write_files(firmware: &Firmware, input: &[u8], folder: &Path) -> Result<()> {
    fs::write(folder.join(ELF), &firmware.elf)?;
    let magic = if firmware.trigger { b"PQIT" } else { b"PQIN" };
    Ok(fs::write(folder.join(INPUT), [magic, input].concat())?)
}

fn complete_log(ran: &Captured, lines: Vec<String>) -> Result<Log> {
    let Some(status) = ran.status else { bail!("it did not end within {TIME_LIMIT:?}") };
    match lines.iter().position(|line| line == "done") {
        Some(end) if status.success() => {
            Ok(Log { before_done: lines[..end].into(), after_done: lines[end + 1..].into() })
        }
        _ if lines.iter().any(|line| line == "failed: the stack overflowed") => {
            bail!(DoesNotFit::stack())
        }
        _ => bail!(
            "the program stopped before its end ({status})\n{}\n{}",
            lines[lines.len().saturating_sub(3)..].join("\n"),
            ran.stderr
        ),
    }
}

pub(crate) fn qemu(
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

fn decode(elf: &[u8], bytes: &[u8]) -> Result<Vec<String>> {
    let table = Table::parse(elf)?.context("the firmware has no defmt table")?;
    decode_more(&mut *table.new_stream_decoder(), bytes)
}

/// The lines that `bytes` complete.
pub(crate) fn decode_more(stream: &mut dyn StreamDecoder, bytes: &[u8]) -> Result<Vec<String>> {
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
