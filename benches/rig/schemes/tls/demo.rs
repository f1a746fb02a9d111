//! The TLS client as firmware, with its UART bridged to OpenSSL's server.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use pqmote_boards::{Board, NETDUINO_PLUS_2};
use sha2::{Digest, Sha256};

use pqmote_checks::Skipped;
use pqmote_checks::text::grouped;
use pqmote_runner::{Firmware, OptLevel, Program, Sample, program, setup};

use super::inputs::Trust;
use super::openssl::{self, OpenSsl};

pub const PROGRAM: Program =
    program!("tls-demo", "chip/replay chip/fetch", start()).with("host,tls");

const RAM_BUDGET: u64 = 40_000;
const GREETING: &str = "Hello from a post-quantum server.";
/// What `s_server -WWW` puts before a file.
const HTTP_HEAD: &str = "HTTP/1.0 200 ok\r\nContent-type: text/plain\r\n\r\n";

/// The demo as a step of the tests.
pub fn check() -> Result<()> {
    setup::openssl()?.context(Skipped(openssl::MISSING))?;
    run(None)
}

pub fn run(board: Option<&'static Board>) -> Result<()> {
    let board = board.unwrap_or(&NETDUINO_PLUS_2);
    ensure!(board.has_uart(), "the firmware has no driver for the UART of {}", board.name);
    let missing = || anyhow!("the demo has no server: {}", openssl::MISSING);
    let openssl = OpenSsl::new()?.ok_or_else(missing)?;
    let firmware = Firmware::build(board, PROGRAM, OptLevel::Size)?;

    println!("{} makes an ML-DSA-44 CA and a certificate, and serves a page", openssl.version()?);
    let certify = |name: &str, issuer| {
        openssl.run(&format!("genpkey -algorithm ML-DSA-44 -out {name}.key"))?;
        openssl.certify(name, issuer)
    };
    let (ca, other_ca) = (certify("ca", None)?, certify("other", None)?);
    certify("server", Some("ca"))?;
    // It is long enough to fill a record.
    let page = format!("{GREETING}\n{}\n", ".".repeat(17_000));
    fs::write(openssl.path("page.txt"), &page)?;

    println!("\n{} trusts that CA:", board.name);
    let good = visit(&firmware, &openssl, ca)?;
    let digest = Sha256::digest([HTTP_HEAD, &page].concat());
    ensure!(good.line("SHA-256:")? == format!("{:02x?}", &digest[..4]), "the page differs");
    let ram: u64 = good.line("peak RAM:")?.split(' ').next().unwrap_or_default().parse()?;
    ensure!(ram <= RAM_BUDGET, "that is above the budget of {} bytes", grouped(RAM_BUDGET));

    println!("\n{} trusts another CA:", board.name);
    let bad = visit(&firmware, &openssl, other_ca)?;
    ensure!(bad.line("refused:")?.contains("UnknownCa"), "it was refused for another reason");
    ensure!(good.sent.get(11..43) != bad.sent.get(11..43), "both hellos have one random value");
    Ok(())
}

struct Visit {
    log: Vec<String>,
    sent: Vec<u8>,
}

impl Visit {
    fn line(&self, prefix: &str) -> Result<&str> {
        let rest = self.log.iter().find_map(|line| line.strip_prefix(prefix));
        rest.map(str::trim).with_context(|| format!("the firmware logged no `{prefix}`"))
    }
}

fn visit(firmware: &Firmware, openssl: &OpenSsl, anchor: Vec<u8>) -> Result<Visit> {
    let (_server, socket) = openssl.serve("server", "-WWW")?;
    let (folder, now) = (tempfile::tempdir()?, openssl::now()?.as_secs());
    let mut running =
        firmware.start(folder.path(), &Sample::of(Trust { anchor: &anchor, now }), &[])?;
    let uart = running.uart()?;
    let (up, down) = (bridge(&uart, &socket)?, bridge(&socket, &uart)?);

    let mut log = Vec::new();
    loop {
        match running.next_line()? {
            line if line == "done" => break,
            line => {
                println!("  {line}");
                log.push(line);
            }
        }
    }
    drop(running);
    let sent = up.join().unwrap_or_default();
    // It fails if the server has closed already.
    let _ = socket.shutdown(Shutdown::Both);
    let received = down.join().unwrap_or_default();
    println!("  UART: {} bytes sent, {} received", sent.len(), received.len());
    Ok(Visit { log, sent })
}

/// Copies until either end closes, and returns what it read.
fn bridge(from: &TcpStream, to: &TcpStream) -> Result<thread::JoinHandle<Vec<u8>>> {
    let (mut from, mut to) = (from.try_clone()?, to.try_clone()?);
    Ok(thread::spawn(move || {
        let (mut seen, mut buffer) = (Vec::new(), [0; 4096]);
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            seen.extend(&buffer[..len]);
            if to.write_all(&buffer[..len]).is_err() {
                break;
            }
        }
        seen
    }))
}
