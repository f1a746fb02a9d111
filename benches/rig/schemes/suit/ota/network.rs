//! The web server, and the sensor's log.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pqmote_checks::networked::{Emulator, Server};
use pqmote_runner::setup;

pub fn serve(folder: &Path) -> Result<Server> {
    setup::busybox()?;
    Server::start(|address| {
        let mut httpd = Command::new("busybox");
        httpd.args(["httpd", "-f", "-p", &address.to_string(), "-h"]).arg(folder);
        Ok(httpd)
    })
}

/// The board, from one power-on to the next cut or reset.
pub struct Sensor {
    emulator: Emulator,
    /// What the second task has reported, in milliseconds.
    waits: Vec<u32>,
}

impl Sensor {
    /// Its flash is `flash.bin` in `folder`.
    pub fn power_on(folder: &Path, server: &Server) -> Result<Self> {
        let options =
            "-M mps2-an386 -icount shift=4 -device loader,file=flash.bin,addr=0,force-raw=on";
        Ok(Self { emulator: Emulator::power_on(options, folder, 80, server)?, waits: Vec::new() })
    }

    /// Shows the line, unless it is one of the many about progress.
    fn next_line(&mut self) -> Result<String> {
        let line = self.emulator.next_line()?;
        match line.strip_prefix("sample ").and_then(|rest| rest.rsplit(' ').next()) {
            Some(wait) => self.waits.push(wait.parse()?),
            None if line.starts_with("stored ") => {}
            None => println!("{line}"),
        }
        Ok(line)
    }

    /// Waits for a line that has `words`, and returns what follows them.
    fn after(&mut self, words: &str) -> Result<String> {
        loop {
            let line = self.next_line().with_context(|| format!("it never said `{words}`"))?;
            if let Some((_, rest)) = line.split_once(words) {
                return Ok(rest.into());
            }
            ensure!(!line.starts_with("no update"), "it should have said `{words}`");
        }
    }

    pub fn expect(&mut self, in_order: &[&str]) -> Result<()> {
        in_order.iter().try_for_each(|words| self.after(words).map(drop))
    }

    pub fn number_after(&mut self, words: &str) -> Result<usize> {
        Ok(self.after(words)?.parse()?)
    }

    /// Returns the second task's waits.
    pub fn cut_power(self) -> Vec<u32> {
        drop(self.emulator);
        self.waits
    }
}
