//! The other implementations as servers that echo a line, and our client and probe for them.

use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use embedded_io::{Read, Write};
use pqmote_checks::Skipped;
use pqmote_checks::networked::Server;
use pqmote_runner::{Scratch, project, setup};
use pqmote_testkit::loopback::Socket;
use pqmote_tls::io::{Stream, StreamError};
use pqmote_tls::*;
use serde_json::Value;

use super::super::inputs::HOST;
use super::super::memory::{Memory, our_client};
use super::super::openssl::{self, OpenSsl};
use super::authority;

/// `s_server -rev` reverses it.
pub const LINE: &[u8] = b"level\n";

/// The schemes of [`authority::usual_chain`].
pub const USUAL: &[Scheme] = &[Scheme::P256, Scheme::P384.for_ca_only()];

pub struct Peers {
    pub openssl: OpenSsl,
    scratch: Scratch,
    go: PathBuf,
}

/// How a connection of our client went.
pub struct Visit {
    pub agreed: Negotiated,
    pub alpn: Option<String>,
    /// In both directions, with the line and its echo.
    pub bytes: usize,
}

impl Peers {
    pub fn new(openssl: OpenSsl, scratch: Scratch) -> Result<Self> {
        let compiler = setup::go()?
            .context(Skipped("it needs Go 1.24 or later, or micromamba for installing that"))?;
        let (folder, source) = (project::build_dir("go")?, "benches/rig/schemes/tls/reach/peer.go");
        let mut build = Command::new(compiler);
        build.args(["build", "-o"]).arg(folder.join("peer")).arg(project::root().join(source));
        project::run(
            build
                .env("GOCACHE", folder.join("cache"))
                .envs([("CGO_ENABLED", "0"), ("GOTOOLCHAIN", "local")]),
        )?;
        Ok(Self { openssl, scratch, go: folder.join("peer") })
    }

    pub fn go(&self, arguments: &str) -> Command {
        let mut peer = Command::new(&self.go);
        peer.args(arguments.split_whitespace()).current_dir(self.openssl.path(""));
        peer
    }

    pub fn openssl_server(&self, options: &str) -> Result<Server> {
        Server::start(|address| {
            let mut server =
                self.openssl.command(&format!("s_server -rev -quiet -accept {address} {options}"));
            server.stdout(Stdio::null()).stderr(Stdio::null());
            Ok(server)
        })
    }

    /// OpenSSL's and Go's, which show `leaf` and `middle`. Each asks for a client under any `client_cas`.
    pub fn both(&self, client_cas: Option<&str>) -> Result<[Server; 2]> {
        authority::bundle(&self.openssl, "full.crt", &["leaf", "middle"])?;
        let verify = client_cas.map_or_else(String::new, |file| {
            format!("-verify_return_error -Verify 3 -CAfile {file}")
        });
        let openssl = self.openssl_server(&format!(
            "-cert leaf.crt -key leaf.key -cert_chain middle.crt -alpn mqtt {verify}"
        ))?;
        let go = Server::start(|address| {
            Ok(self.go(&format!(
                "server {address} full.crt leaf.key {}",
                client_cas.unwrap_or_default()
            )))
        })?;
        Ok([openssl, go])
    }

    /// The exit status, and the JSON.
    pub fn probe(&self, server: &Server, options: &str) -> Result<(Option<i32>, Value)> {
        let mut pqmote = Command::new(self.scratch.program());
        let arguments = format!("tls probe {} --name {HOST} --json {options}", server.address);
        let output = pqmote
            .args(arguments.split_whitespace())
            .current_dir(self.openssl.path(""))
            .output()?;
        let found = serde_json::from_slice(&output.stdout)
            .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
        Ok((output.status.code(), found))
    }

    /// The JSON of a probe that must connect.
    pub fn findings(&self, server: &Server, options: &str) -> Result<Value> {
        let (status, found) = self.probe(server, options)?;
        ensure!(status == Some(0), "the probe failed: {found:#}");
        Ok(found)
    }
}

/// Has `server` echo a line. The inner error is the engine's.
pub fn try_visit<'a>(
    server: &Server,
    config: ClientConfig<'a>,
    memory: &'a mut Memory,
) -> Result<Result<Visit, Error>> {
    let (mut socket, mut client) =
        (Socket::new(TcpStream::connect(server.address)?)?, our_client(config, memory));
    let (mut stream, mut echo) = (Stream::new(&mut client, &mut socket), [0; LINE.len()]);
    match stream.write_all(LINE).and_then(|()| stream.read(&mut echo)) {
        Err(StreamError::Tls(error)) => return Ok(Err(error)),
        read => ensure!(echo[..read?] == *LINE, "the echo differs"),
    }
    stream.close()?;
    let (agreed, alpn) =
        (client.negotiated().context("nothing was agreed")?, client.alpn().map(String::from));
    Ok(Ok(Visit { agreed, alpn, bytes: socket.sent.len() + socket.received.len() }))
}

pub fn visit<'a>(
    server: &Server,
    config: ClientConfig<'a>,
    memory: &'a mut Memory,
) -> Result<Visit> {
    Ok(try_visit(server, config, memory)??)
}

pub fn agree_on_a_protocol(peers: &Peers) -> Result<()> {
    authority::usual_chain(&peers.openssl)?;
    let root = [&authority::der(&peers.openssl, "root")?[..]];
    for server in &peers.both(None)? {
        for (offer, expected) in [
            (&["h2", "mqtt"][..], Ok(Some("mqtt".into()))),
            (&[], Ok(None)),
            (&["h2"], Err(Error::Alert(Alert::NO_APPLICATION_PROTOCOL))),
        ] {
            let memory = &mut Memory::manual();
            let config = ClientConfig::x509(Anchors::new(&root, USUAL), HOST, openssl::now()?)
                .with_alpn(offer);
            let agreed = try_visit(server, config, memory)?.map(|visit| visit.alpn);
            ensure!(agreed == expected, "{offer:?} gave {agreed:?}");
        }
    }
    Ok(())
}
