//! The other implementations as clients of our server.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use embedded_io::{Read, Write};
use pqmote_runner::setup;
use pqmote_testkit::loopback::Socket;
use pqmote_tls::io::Stream;
use pqmote_tls::*;

use super::super::inputs::HOST;
use super::super::memory::{Memory, OurServer, our_server};
use super::super::openssl::{Process, accept};
use super::super::parties::Party;
use super::authority::{AS_CA, P384, issue};
use super::servers::{LINE, Peers};

/// What `docs/tls-engine.md` gives a server's handshake buffer.
const HELLOS_LEN: usize = 4096;

/// Sends a line to a client, and reads one from it. Then `check` sees the server.
pub fn serve<'a>(
    config: ServerConfig<'a>,
    memory: &'a mut Memory,
    client: &dyn Fn(SocketAddr) -> Command,
    check: impl FnOnce(&OurServer<'a>) -> Result<()>,
) -> Result<()> {
    let input = tempfile::NamedTempFile::new()?;
    fs::write(&input, LINE)?;
    let (_client, mut socket) = accept(|address| {
        Process::start(client(address), File::open(&input)?.into(), std::process::Stdio::null())
    })?;
    let mut server = our_server(config, memory);
    let (mut stream, mut line) = (Stream::new(&mut server, &mut socket), [0; LINE.len()]);
    stream.write_all(LINE)?;
    stream.read_exact(&mut line)?;
    ensure!(line == LINE, "the line differs");
    check(&server)
}

fn device(peers: &Peers) -> Result<Party> {
    issue(&peers.openssl, "root", P384, None, AS_CA)?;
    Party::new(&peers.openssl, "device", SchemeId::P256, Some("root"))
}

pub fn fit_the_manuals_buffers(peers: &Peers) -> Result<()> {
    let mut device = device(peers)?;
    let go = |address| peers.go(&format!("client {address} {HOST} root.crt"));
    let verifies = format!("-CAfile root.crt -verify_return_error -verify_hostname {HOST}");
    let openssl = |address| {
        peers
            .openssl
            .command(&format!("s_client -quiet -connect {address} {verifies} -alpn h2,mqtt"))
    };
    for client in [&go as &dyn Fn(SocketAddr) -> Command, &openssl] {
        for mut memory in [Memory::of([FULL_RECORD_LEN, 1024, HELLOS_LEN]), Memory::manual()] {
            let chain = &mut [&[][..]];
            let config =
                ServerConfig::new(device.identity(false, chain)).with_alpn(&["coap", "mqtt"]);
            serve(config, &mut memory, client, |server| {
                let group = server.negotiated().context("nothing was agreed")?.group;
                ensure!(
                    (group, server.alpn()) == (GroupId::X25519_ML_KEM_768, Some("mqtt")),
                    "got {group}"
                );
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// GnuTLS has `record_size_limit`, which OpenSSL, Go and rustls lack.
pub fn agree_on_record_sizes(peers: &Peers) -> Result<()> {
    const OURS: usize = 700;
    const THEIRS: usize = 900;
    setup::gnutls()?;
    let (mut device, data) = (device(peers)?, [b'a'; 5_000]);
    let (input, output) = (peers.openssl.path("input"), peers.openssl.path("output"));
    fs::write(&input, data)?;
    let (client, mut socket): (_, Socket) = accept(|address| {
        let mut gnutls = Command::new("gnutls-cli");
        let options = format!(
            "--recordsize {THEIRS} --x509cafile root.crt --verify-hostname {HOST} --logfile log --port {} {}",
            address.port(),
            address.ip()
        );
        gnutls.args(options.split(' ')).current_dir(peers.openssl.path(""));
        Process::start(gnutls, File::open(&input)?.into(), File::create(&output)?.into())
    })?;
    let (memory, chain) =
        (&mut Memory::of([OURS + RECORD_OVERHEAD, FULL_RECORD_LEN, HELLOS_LEN]), &mut [&[][..]]);
    let mut server = our_server(ServerConfig::new(device.identity(false, chain)), memory);
    let (mut stream, mut received) = (Stream::new(&mut server, &mut socket), [0; 5_000]);
    let len = stream.read(&mut received)?;
    ensure!(received[..len] == data[..OURS], "a record from GnuTLS had {len} bytes");
    let first = stream.write(&data)?;
    stream.write_all(&data[first..])?;
    stream.close()?;
    ensure!(first == THEIRS, "a record to GnuTLS had {first} bytes");
    let (succeeded, said) = client.finish()?;
    ensure!(succeeded && fs::read(output)? == data, "the echo differs: {said}");
    Ok(())
}
