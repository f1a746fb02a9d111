//! A server on loopback, and an emulated board that can reach nothing else.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use pqmote_runner::project::{build_dir, cargo, root};
use pqmote_runner::setup;

pub const PATIENCE: Duration = Duration::from_secs(180);

/// Dropping it ends the program.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Dropping it ends the program.
pub struct Server {
    pub address: SocketAddr,
    _process: Process,
}

impl Server {
    /// `command` is given a free port. Returns once the program listens there.
    pub fn start(command: impl FnOnce(SocketAddr) -> Result<Command>) -> Result<Self> {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut command = command(address)?;
        let mut process = Process(command.stdin(Stdio::null()).spawn()?);
        let deadline = Instant::now() + PATIENCE;
        while TcpStream::connect(address).is_err() {
            let may_yet = process.0.try_wait()?.is_none() && Instant::now() < deadline;
            ensure!(may_yet, "{} did not start", command.get_program().display());
            thread::sleep(Duration::from_millis(10));
        }
        Ok(Self { address, _process: process })
    }
}

/// Dropping it cuts the power.
pub struct Emulator {
    _qemu: Process,
    log: Receiver<String>,
    deadline: Instant,
}

impl Emulator {
    /// `options` name the machine and its firmware. It finds `server` at 10.0.2.100, on `port`.
    pub fn power_on(options: &str, folder: &Path, port: u16, server: &Server) -> Result<Self> {
        setup::qemu("qemu-system-arm")?;
        setup::busybox()?;
        let relay = format!("busybox nc {} {}", server.address.ip(), server.address.port());
        let network = format!("user,restrict=on,guestfwd=tcp:10.0.2.100:{port}-cmd:{relay}");
        let quiet = "-display none -serial null -monitor none -no-reboot -semihosting";
        let mut qemu = Command::new("qemu-system-arm");
        qemu.args(options.split(' ').chain(quiet.split(' '))).args(["-nic", &network]);
        // QEMU prints a guest's output on either stream, by its release.
        let (output, input) = std::io::pipe()?;
        qemu.current_dir(folder).stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input);
        let qemu = Process(qemu.spawn()?);
        let (lines, log) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| lines.send(line))
        });
        Ok(Self { _qemu: qemu, log, deadline: Instant::now() + PATIENCE })
    }

    pub fn next_line(&mut self) -> Result<String> {
        Ok(self.log.recv_timeout(self.deadline.saturating_duration_since(Instant::now()))?)
    }
}

/// A cargo command for one of the examples on embassy. One run both lints and links, and they share
/// a folder, so that nothing is compiled twice.
pub fn build_example(workspace: &str, package: &str, target: &str) -> Result<Command> {
    setup::component("clippy", "clippy")?;
    let mut build = cargo(&format!("build --quiet --locked --package {package}"));
    build.current_dir(root().join("examples").join(workspace));
    build.env("CARGO_TARGET_DIR", build_dir("embassy")?);
    build.envs([("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"), ("CLIPPY_ARGS", "-Dwarnings")]);
    setup::for_target(&mut build, target)?;
    Ok(build)
}

/// Where that command puts a program.
pub fn built_example(program: &str, target: &str, profile: &str) -> Result<PathBuf> {
    Ok(build_dir("embassy")?.join(target).join(profile).join(program))
}
