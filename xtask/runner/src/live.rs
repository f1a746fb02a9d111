//! A board under QEMU that xtask talks to while it runs, and whose power it can cut.

use std::io::{ErrorKind, Read, Seek};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fs, slice, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};
use defmt_decoder::Table;
use pqmote_boards::{Board, Runner};
use wait_timeout::ChildExt;

use crate::boot::{self, TIME_LIMIT};
use crate::{Firmware, Sample, input};

/// A running board. Dropping it ends QEMU. Each wait fails ten minutes after the start.
pub struct Running {
    board: &'static Board,
    qemu: Qemu,
    uart: TcpStream,
    log: Receiver<Result<String>>,
    deadline: Instant,
}

struct Qemu {
    child: Child,
    stderr: fs::File,
}

impl Drop for Qemu {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Qemu {
    fn complaints(&mut self) -> String {
        let mut text = String::new();
        let _ = self.stderr.rewind().and_then(|()| self.stderr.read_to_string(&mut text));
        text
    }

    fn accept_uart(&mut self, listener: &TcpListener, deadline: Instant) -> Result<TcpStream> {
        listener.set_nonblocking(true)?;
        loop {
            let ended = self.child.wait_timeout(Duration::from_millis(10))?;
            match listener.accept() {
                Ok((uart, _)) => return Ok(uart),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error.into()),
            }
            let may_yet = ended.is_none() && Instant::now() < deadline;
            ensure!(may_yet, "QEMU did not start: {}", self.complaints());
        }
    }
}

impl Firmware {
    /// Powers the board on. `folder` is this board's alone, and holds the files of its flash.
    /// `input` goes to its input region, and `options` to QEMU.
    ///
    /// For counting instructions, pass `-icount shift=0`. With `sleep=off`, a halted core is busy.
    pub fn start(&self, folder: &Path, input: &Sample, options: &[&str]) -> Result<Running> {
        let board = self.board;
        let Runner::Qemu { program, machine } = board.runner else {
            bail!("this needs an emulated board, and {} is a real one", board.name)
        };
        let sample = slice::from_ref(input);
        input::batches(sample, board)?;
        boot::write_files(self, &input::encode(sample), folder)?;

        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let serial = format!("tcp:{},nodelay=on", listener.local_addr()?);
        let stderr = tempfile::tempfile()?;
        let child = boot::qemu(board, program, &[machine, options].concat(), &serial, folder)?
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(stderr.try_clone()?)
            .spawn()
            .with_context(|| format!("cannot run {program}"))?;
        let (mut qemu, deadline) = (Qemu { child, stderr }, Instant::now() + TIME_LIMIT);

        let stdout = qemu.child.stdout.take().context("QEMU has no output")?;
        let ((lines, log), elf) = (mpsc::channel(), self.elf.clone());
        thread::spawn(move || {
            if let Err(error) = forward_log(&elf, stdout, &lines) {
                let _ = lines.send(Err(error));
            }
        });

        let uart = qemu.accept_uart(&listener, deadline)?;
        uart.set_nonblocking(false)?;
        uart.set_nodelay(true)?;
        uart.set_read_timeout(Some(TIME_LIMIT))?;
        uart.set_write_timeout(Some(TIME_LIMIT))?;
        Ok(Running { board, qemu, uart, log, deadline })
    }
}

fn forward_log(elf: &[u8], mut stdout: ChildStdout, lines: &Sender<Result<String>>) -> Result<()> {
    let table = Table::parse(elf)?.context("the firmware has no defmt table")?;
    let (mut stream, mut buffer) = (table.new_stream_decoder(), [0; 1024]);
    while let len @ 1.. = stdout.read(&mut buffer)? {
        for line in boot::decode_more(&mut *stream, &buffer[..len])? {
            lines.send(Ok(line))?;
        }
    }
    Ok(())
}

impl Running {
    /// The other end of the board's UART. It closes when QEMU ends.
    pub fn uart(&self) -> Result<TcpStream> {
        Ok(self.uart.try_clone()?)
    }

    /// Waits for the next line of the log. It is an error if the firmware ends first.
    pub fn next_line(&mut self) -> Result<String> {
        let name = self.board.name;
        match self.log.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => bail!("{name} has run for {TIME_LIMIT:?}"),
            Err(RecvTimeoutError::Disconnected) => {
                bail!("{name} has stopped. {}", self.qemu.complaints())
            }
        }
    }

    /// Skips to the next line that starts with `prefix`, and returns the rest of that line.
    pub fn wait_for(&mut self, prefix: &str) -> Result<String> {
        let mut skipped = String::new();
        loop {
            let line = self
                .next_line()
                .map_err(|error| anyhow!("no `{prefix}` in the log: {error:#}{skipped}"))?;
            match line.strip_prefix(prefix) {
                Some(rest) => return Ok(rest.trim_start().into()),
                None => skipped += &format!("\n  {line}"),
            }
        }
    }

    /// Kills QEMU wherever the firmware is, and returns the lines that were not yet read.
    pub fn cut_power(self) -> Result<Vec<String>> {
        drop(self.qemu);
        self.log.iter().collect()
    }
}
