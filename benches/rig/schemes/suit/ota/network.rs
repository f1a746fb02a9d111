//! A web server on loopback, and an emulated board that can reach nothing else.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pqmote_runner::setup;

const PATIENCE: Duration = Duration::from_secs(180);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    address: SocketAddr,
    _process: Process,
}

impl Server {
    pub fn start(folder: &Path) -> Result<Self> {
        setup::busybox()?;
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut httpd = Command::new("busybox");
        httpd.args(["httpd", "-f", "-p", &address.to_string(), "-h"]).arg(folder);
        let mut process = Process(httpd.stdin(Stdio::null()).spawn()?);
        let deadline = Instant::now() + PATIENCE;
        while TcpStream::connect(address).is_err() {
            let may_yet = process.0.try_wait()?.is_none() && Instant::now() < deadline;
            ensure!(may_yet, "busybox httpd did not start");
            thread::sleep(Duration::from_millis(10));
        }
        Ok(Self { address, _process: process })
    }
}

/// The board, from one power-on to the next cut or reset.
pub struct Sensor {
    qemu: Process,
    log: Receiver<String>,
    deadline: Instant,
    /// What the second task has reported, in milliseconds.
    waits: Vec<u32>,
}

impl Sensor {
    /// Its flash is `flash.bin` in `folder`.
    pub fn power_on(folder: &Path, server: &Server) -> Result<Self> {
        setup::qemu("qemu-system-arm")?;
        let (host, port) = (server.address.ip(), server.address.port());
        let network =
            format!("user,restrict=on,guestfwd=tcp:10.0.2.100:80-cmd:busybox nc {host} {port}");
        let options = "-M mps2-an386 -display none -serial null -monitor none -no-reboot \
                       -icount shift=4 -semihosting -device loader,file=flash.bin,addr=0,force-raw=on";
        let mut qemu = Command::new("qemu-system-arm");
        qemu.args(options.split_whitespace()).args(["-nic", &network]).current_dir(folder);
        // QEMU prints a guest's output on either stream, by its release.
        let (output, input) = std::io::pipe()?;
        let qemu =
            Process(qemu.stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input).spawn()?);
        let (lines, log) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| lines.send(line))
        });
        Ok(Self { qemu, log, deadline: Instant::now() + PATIENCE, waits: Vec::new() })
    }

    /// Shows the line, unless it is one of the many about progress.
    fn next_line(&mut self) -> Result<String> {
        let line =
            self.log.recv_timeout(self.deadline.saturating_duration_since(Instant::now()))?;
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
        drop(self.qemu);
        self.waits
    }
}
