//! A board that runs the `link` program, with flash that outlasts its power.

use std::fs;
use std::net::TcpStream;

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;
use tempfile::{TempDir, tempdir};

use pqmote_runner::live::Running;
use pqmote_runner::{Firmware, OptLevel, Program, Sample, program};

use super::inputs::Pairing;

pub const PROGRAM: Program = program!("link", "chip/end", start()).with("host,protocols");

const FLASH_LEN: usize = 64 * 1024;

pub struct Device {
    pub name: &'static str,
    /// The most RAM that any of its boots has reported.
    pub peak_ram: u64,
    firmware: Firmware,
    addresses: [[u8; 8]; 2],
    running: Option<Running>,
    folder: TempDir,
}

impl Device {
    /// A board with blank flash and no power. `addresses` are its own and its peer's.
    pub fn new(board: &'static Board, addresses: [[u8; 8]; 2]) -> Result<Self> {
        let (firmware, folder) = (Firmware::build(board, PROGRAM, OptLevel::Size)?, tempdir()?);
        fs::write(folder.path().join("flash.bin"), vec![0xFF; FLASH_LEN])?;
        Ok(Self { name: board.name, peak_ram: 0, firmware, addresses, running: None, folder })
    }

    /// Starts the factory's run, which ends with [`Self::public_key`].
    pub fn provision(&mut self) -> Result<()> {
        self.start(&[]).map(drop)
    }

    pub fn public_key(&mut self) -> Result<Vec<u8>> {
        let line = self.next_line()?;
        let key = line.strip_prefix("key ").and_then(|list| serde_json::from_str(list).ok());
        let key = key.with_context(|| format!("{} made no key: {line}", self.name))?;
        self.running = None;
        Ok(key)
    }

    /// Returns its UART, once that listens.
    pub fn power_on(&mut self, peer_key: &[u8]) -> Result<TcpStream> {
        let uart = self.start(peer_key)?;
        self.expect("up")?;
        Ok(uart)
    }

    fn start(&mut self, peer_key: &[u8]) -> Result<TcpStream> {
        let [local, peer] = &self.addresses;
        let input = Sample::of(Pairing { local, peer, peer_key });
        self.running.insert(self.firmware.start(self.folder.path(), &input, &[])?).uart()
    }

    /// It must have logged nothing that was not expected.
    pub fn cut_power(&mut self) -> Result<()> {
        let unread = self.running.take().context("it has no power")?.cut_power()?;
        ensure!(unread.is_empty(), "{} also logged {unread:?}", self.name);
        Ok(())
    }

    /// Gives it something to sign and send.
    pub fn sense(&self, reading: &str) -> Result<()> {
        // The board must not find half a file.
        let [draft, sensor] = ["draft", "sensor.txt"].map(|name| self.folder.path().join(name));
        fs::write(&draft, reading)?;
        Ok(fs::rename(draft, sensor)?)
    }

    /// Shows the next thing that it logs, which must be `expected`.
    pub fn expect(&mut self, expected: &str) -> Result<()> {
        let line = self.next_line()?;
        println!("  {:<10} {line}", self.name);
        ensure!(line == expected, "{} should have logged `{expected}`", self.name);
        Ok(())
    }

    fn next_line(&mut self) -> Result<String> {
        loop {
            let line = self.running.as_mut().context("it has no power")?.next_line()?;
            match line.strip_prefix("ram ") {
                Some(bytes) => self.peak_ram = self.peak_ram.max(bytes.parse()?),
                None => return Ok(line),
            }
        }
    }
}
