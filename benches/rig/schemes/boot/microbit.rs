//! QEMU's micro:bit, and the host at the other end of its serial port.
//!
//! At a reset QEMU would program the flash again. So each boot is a run of its own, and the flash is
//! saved at its end.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use pqmote_checks::networked::{PATIENCE, Process};
use pqmote_runner::setup;

/// The file that keeps the flash between runs.
pub const FLASH: &str = "flash.bin";
const FLASH_LEN: usize = 256 << 10;
const PIECE_LEN: usize = 1024;

pub struct Microbit {
    qemu: Process,
    folder: PathBuf,
    serial: ChildStdin,
    control: TcpStream,
    /// Those of the board, and QEMU's own, which are JSON.
    lines: Receiver<String>,
}

fn forward(from: impl Read + Send + 'static, to: Sender<String>) {
    thread::spawn(move || {
        BufReader::new(from).lines().map_while(Result::ok).try_for_each(|line| to.send(line))
    });
}

impl Microbit {
    /// With these files of `folder` in its flash. Each is Intel HEX, or raw from address 0.
    pub fn power_on(folder: &Path, files: &[&str]) -> Result<Self> {
        setup::qemu("qemu-system-arm")?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let mut qemu = Command::new("qemu-system-arm");
        qemu.args(
            "-M microbit -display none -monitor none -serial stdio -no-reboot -no-shutdown -S"
                .split(' '),
        );
        qemu.args(["-qmp", &format!("tcp:{}", listener.local_addr()?)]);
        for file in files {
            let raw = if file.ends_with(".hex") { "" } else { ",addr=0,force-raw=on" };
            qemu.args(["-device", &format!("loader,file={file}{raw}")]);
        }
        let mut qemu =
            Process(qemu.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        let (connect, connected) = mpsc::channel();
        thread::spawn(move || connect.send(listener.accept()));
        let (mut control, _) = connected.recv_timeout(PATIENCE).context("QEMU did not start")??;

        let (serial, output) =
            qemu.0.stdin.take().zip(qemu.0.stdout.take()).context("both are piped")?;
        let (sender, lines) = mpsc::channel();
        forward(output, sender.clone());
        forward(control.try_clone()?, sender);
        control.write_all(br#"{"execute": "qmp_capabilities"} {"execute": "cont"}"#)?;
        Ok(Self { qemu, folder: folder.into(), serial, control, lines })
    }

    /// `None` at a reset.
    fn next_line(&mut self) -> Result<Option<String>> {
        loop {
            match self.lines.recv_timeout(PATIENCE).context("the board fell silent")? {
                line if line.contains(r#""guest-reset""#) => return Ok(None),
                line if line.starts_with('{') => {}
                line => return Ok(Some(line)),
            }
        }
    }

    /// Serves `NAME.suit` and the files that it names, until the board has said these lines.
    pub fn offer(&mut self, name: &str, expected: [&str; 2]) -> Result<()> {
        let mut expected = &expected[..];
        while let [wanted, ..] = *expected {
            let line = self
                .next_line()?
                .with_context(|| format!("it reset, and never said `{wanted}`"))?;
            let Some((file, offset)) = line.strip_prefix("get ").and_then(|it| it.split_once(' '))
            else {
                println!("{line}");
                ensure!(line == wanted, "it should have said `{wanted}`");
                expected = &expected[1..];
                continue;
            };
            let bytes = fs::read(self.folder.join(file.replace("update", name)))?;
            let piece = bytes[offset.parse()?..].chunks(PIECE_LEN).next().unwrap_or_default();
            self.serial.write_all(&[&(piece.len() as u16).to_le_bytes(), piece].concat())?;
        }
        Ok(())
    }

    pub fn expect_reset(&mut self) -> Result<()> {
        if let Some(line) = self.next_line()? {
            bail!("it should have reset, and said `{line}`");
        }
        println!("(the board resets)");
        Ok(())
    }

    pub fn power_off(mut self) -> Result<()> {
        let save =
            format!(r#""arguments": {{"val": 0, "size": {FLASH_LEN}, "filename": "{FLASH}"}}"#);
        write!(
            self.control,
            r#"{{"execute": "stop"}} {{"execute": "memsave", {save}}} {{"execute": "quit"}}"#
        )?;
        ensure!(self.qemu.0.wait()?.success(), "QEMU failed");
        Ok(())
    }
}
