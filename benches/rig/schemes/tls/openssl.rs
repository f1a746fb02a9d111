//! OpenSSL as a CA, a server and a client, in a folder of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use pqmote_testkit::loopback::{PATIENCE, Socket};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::inputs::HOST;
use pqmote_runner::setup;

pub const MISSING: &str = "it needs OpenSSL 3.5 or later, or micromamba for installing that";

/// The time, as a configuration takes it.
pub fn now() -> Result<Duration> {
    Ok(SystemTime::UNIX_EPOCH.elapsed()?)
}

pub struct OpenSsl {
    program: PathBuf,
    folder: TempDir,
}

impl OpenSsl {
    /// None if this machine cannot have one with ML-DSA.
    pub fn new() -> Result<Option<Self>> {
        let folder = tempfile::tempdir()?;
        // The system's configuration could add extensions, or take algorithms away.
        fs::write(folder.path().join("empty.cnf"), "")?;
        Ok(setup::openssl()?.map(|program| Self { program, folder }))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env("OPENSSL_CONF", self.path("empty.cnf"));
        command
    }

    pub fn run(&self, arguments: &str) -> Result<Vec<u8>> {
        let output = self.command(arguments).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`openssl {arguments}`: {said}");
        Ok(output.stdout)
    }

    pub fn version(&self) -> Result<String> {
        let line = String::from_utf8(self.run("version")?)?;
        Ok(line.split(' ').take(2).collect::<Vec<_>>().join(" "))
    }

    /// Makes `NAME.crt` for `NAME.key`: a CA's, or else one for [`HOST`]. Returns it in DER.
    pub fn certify(&self, name: &str, issuer: Option<&str>) -> Result<Vec<u8>> {
        let rest = match issuer {
            Some(ca) => format!("-CA {ca}.crt -CAkey {ca}.key -addext subjectAltName=DNS:{HOST}"),
            None => "-addext basicConstraints=critical,CA:TRUE".into(),
        };
        self.run(&format!("req -x509 -key {name}.key -subj /CN={name} -out {name}.crt {rest}"))?;
        self.run(&format!("x509 -in {name}.crt -outform der"))
    }

    pub fn spawn(&self, arguments: &str, stdin: Stdio, stdout: Stdio) -> Result<Process> {
        Process::start(self.command(arguments), stdin, stdout)
    }

    /// Starts a TLS 1.3 server for one connection, on a free port of loopback, and connects to it.
    pub fn serve(&self, name: &str, options: &str) -> Result<(Process, TcpStream)> {
        let listen = "s_server -tls1_3 -accept 127.0.0.1:0 -naccept 1";
        let arguments = format!("{listen} -cert {name}.crt -key {name}.key {options}");
        let mut server = self.spawn(&arguments, Stdio::piped(), Stdio::piped())?;
        let stdout = server.child.stdout.as_mut().context("the server has no output")?;
        let mut lines = BufReader::new(stdout).lines().map_while(Result::ok);
        let address = lines.find_map(|line| line.strip_prefix("ACCEPT ")?.parse().ok());
        let Some::<SocketAddr>(address) = address else {
            bail!("`openssl {arguments}` did not start: {}", server.finish()?.1)
        };
        Ok((server, TcpStream::connect(address)?))
    }
}

/// Listens on loopback for the client that `start` points there.
pub fn accept(start: impl FnOnce(SocketAddr) -> Result<Process>) -> Result<(Process, Socket)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let mut client = start(listener.local_addr()?)?;
    listener.set_nonblocking(true)?;
    loop {
        let has_ended = client.has_ended()?;
        match listener.accept() {
            Ok((socket, _)) => return Ok((client, Socket::new(socket)?)),
            Err(_) if has_ended => bail!("the client did not connect: {}", client.finish()?.1),
            Err(_) => {}
        }
    }
}

/// Dropping it ends the program.
pub struct Process {
    child: Child,
    stderr: File,
}

impl Process {
    pub fn start(mut command: Command, stdin: Stdio, stdout: Stdio) -> Result<Self> {
        let stderr = tempfile::tempfile()?;
        let child = command.stdin(stdin).stdout(stdout).stderr(stderr.try_clone()?).spawn()?;
        Ok(Self { child, stderr })
    }

    /// Waits a moment for the program to end.
    fn has_ended(&mut self) -> Result<bool> {
        Ok(self.child.wait_timeout(Duration::from_millis(5))?.is_some())
    }

    /// Waits for the end. Returns whether it was a success, and the standard error.
    pub fn finish(mut self) -> Result<(bool, String)> {
        let _open = self.child.stdin.take();
        let status = self.child.wait_timeout(PATIENCE)?.context("the program did not end")?;
        let mut said = String::new();
        self.stderr.rewind()?;
        self.stderr.read_to_string(&mut said)?;
        Ok((status.success(), said))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
