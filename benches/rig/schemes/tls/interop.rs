//! Our client and our server against OpenSSL's, on loopback, with certificates that OpenSSL made.

use std::fs::{self, File};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use embedded_io::{ErrorKind, ErrorType, Read, Write};
use pqmote_testkit::SeededRng;
use pqmote_testkit::loopback::Socket;
use pqmote_tls::io::{Stream, StreamError};
use pqmote_tls::*;

use pqmote_checks::Skipped;

use super::inputs::HOST;
use super::memory::{Memory, our_client, our_server};
use super::openssl::{self, OpenSsl, Process};
use super::parties::{Parties, Party};

const SCHEMES: &[Scheme] =
    &[Scheme::ML_DSA_44, Scheme::ML_DSA_65, Scheme::ML_DSA_87, Scheme::ED25519, Scheme::P256];

/// A line that fills the buffer of `s_server -rev`. 64 of them are over 1 MB.
const LINE_LEN: usize = 16_383;

#[derive(Debug, Clone, Copy)]
struct Case {
    group: GroupId,
    suite: SuiteId,
    /// Of the CA and of both ends.
    scheme: SchemeId,
    is_mutual: bool,
    has_raw_keys: bool,
    max_fragment_len: Option<usize>,
    /// OpenSSL's client sends only a share that our server does not want.
    guesses_wrong: bool,
    lines: usize,
}

const USUAL: Case = Case {
    group: GroupId::X25519_ML_KEM_768,
    suite: SuiteId::AES_128_GCM,
    scheme: SchemeId::ML_DSA_44,
    is_mutual: false,
    has_raw_keys: false,
    max_fragment_len: None,
    guesses_wrong: false,
    lines: 2,
};
const MUTUAL: Case = Case { is_mutual: true, ..USUAL };

const CASES: &[Case] = &[
    Case { lines: 64, ..USUAL },
    Case { lines: 64, max_fragment_len: Some(512), ..MUTUAL },
    Case { max_fragment_len: Some(4096), guesses_wrong: true, ..USUAL },
    Case { has_raw_keys: true, ..MUTUAL },
    Case { group: GroupId::ML_KEM_512, suite: SuiteId::CHACHA20_POLY1305, ..USUAL },
    Case { group: GroupId::ML_KEM_768, scheme: SchemeId::ML_DSA_65, guesses_wrong: true, ..MUTUAL },
    Case {
        group: GroupId::ML_KEM_1024,
        suite: SuiteId::AES_256_GCM,
        scheme: SchemeId::ML_DSA_87,
        guesses_wrong: true,
        ..MUTUAL
    },
    Case { has_raw_keys: true, scheme: SchemeId::ED25519, ..USUAL },
    Case { group: GroupId::X25519, scheme: SchemeId::ED25519, ..MUTUAL },
    Case { group: GroupId::X25519, scheme: SchemeId::P256, ..MUTUAL },
    Case { has_raw_keys: true, scheme: SchemeId::P256, ..MUTUAL },
    Case { group: GroupId::SECP256R1, scheme: SchemeId::P256, ..USUAL },
    Case {
        group: GroupId::SECP256R1_ML_KEM_768,
        scheme: SchemeId::P256,
        guesses_wrong: true,
        ..USUAL
    },
];

impl Case {
    fn options(&self, groups: &str) -> String {
        let raw = match (self.has_raw_keys, self.is_mutual) {
            (false, _) => "-verify_return_error",
            (true, false) => "-enable_server_rpk",
            (true, true) => "-enable_server_rpk -enable_client_rpk",
        };
        format!("-groups {groups} -ciphersuites {} -CAfile ca.crt {raw}", self.suite)
    }

    fn check(&self, agreed: Option<Negotiated>, peer_signs: bool) -> Result<()> {
        let agreed = agreed.context("nothing was agreed")?;
        let Negotiated { suite, group, peer_scheme, max_fragment_len, .. } = agreed;
        let expected =
            (self.suite, self.group, peer_signs.then_some(self.scheme), self.max_fragment_len);
        ensure!((suite, group, peer_scheme, max_fragment_len) == expected, "got {agreed:?}");
        Ok(())
    }

    fn lines(&self) -> Vec<Vec<u8>> {
        let mut rng = SeededRng::new(0);
        let mut letters = || rng.bytes(LINE_LEN - 1).into_iter().map(|byte| b'a' + byte % 26);
        (0..self.lines).map(|_| letters().chain([b'\n']).collect()).collect()
    }
}

/// Whether a server's first message is a HelloRetryRequest.
fn is_retry(from_server: &[u8]) -> bool {
    from_server.get(11..15) == Some(&[0xCF, 0x21, 0xAD, 0x74])
}

pub fn agrees_with_openssl() -> Result<()> {
    let openssl = &OpenSsl::new()?.context(Skipped(openssl::MISSING))?;
    for alike in CASES.chunk_by(|a, b| a.scheme == b.scheme) {
        let parties = &mut Parties::new(openssl, alike[0].scheme)?;
        for case in alike {
            as_client(openssl, parties, case).with_context(|| format!("as client, {case:?}"))?;
            as_server(openssl, parties, case).with_context(|| format!("as server, {case:?}"))?;
        }
    }
    let parties = &mut Parties::new(openssl, USUAL.scheme)?;
    echoes_a_cookie(openssl, parties).context("with a cookie")?;
    refuses_servers(openssl, parties)?;
    refuses_clients(openssl, parties)?;
    println!("TLS agrees with {} in both roles, in {} cases", openssl.version()?, CASES.len());
    Ok(())
}

fn as_client(openssl: &OpenSsl, parties: &mut Parties, case: &Case) -> Result<()> {
    let verify = if case.is_mutual { "-Verify 1" } else { "" };
    let options = format!("-rev {verify} {}", case.options(&case.group.to_string()));
    let (server, socket) = openssl.serve("theirs", &options)?;
    let mut socket = Socket::new(socket)?;

    let (ca, pins, mut chain) = ([&parties.ca.certificate[..]], [parties.theirs.pin()], [&[][..]]);
    let mut config = match case.has_raw_keys {
        true => ClientConfig::pinned(&pins),
        false => ClientConfig::x509(Anchors::new(&ca, SCHEMES), HOST, openssl::now()?),
    };
    if case.is_mutual {
        config = config.with_identity(parties.ours.identity(case.has_raw_keys, &mut chain));
    }
    let receive = case.max_fragment_len.map_or(FULL_RECORD_LEN, |len| len + RECORD_OVERHEAD);
    let mut memory = Memory::new(receive, FULL_RECORD_LEN);
    let mut client = our_client(config, &mut memory);
    let mut stream = Stream::new(&mut client, &mut socket);
    for (number, mut line) in case.lines().into_iter().enumerate() {
        stream.write_all(&line)?;
        let mut reply = vec![0; LINE_LEN];
        stream.read_exact(&mut reply)?;
        line[..LINE_LEN - 1].reverse();
        ensure!(reply == line, "the reply differs");
        // `s_server -rev` sleeps for a second after each KeyUpdate.
        if number == 32 {
            stream.connection().update_keys()?;
        }
    }
    stream.close()?;
    ensure!(stream.read(&mut [0])? == 0, "data follows the last reply");
    case.check(client.negotiated(), true)?;
    ensure!(is_retry(&socket.received) == (case.group != USUAL.group), "a wrong number of hellos");
    drop(socket);
    let (succeeded, said) = server.finish()?;
    ensure!(succeeded, "{said}");
    Ok(())
}

/// Starts `s_client`, which sends the file `input` and writes what comes back to `output`.
fn accept(openssl: &OpenSsl, options: &str) -> Result<(Process, Socket)> {
    let (input, output) =
        (File::open(openssl.path("input"))?, File::create(openssl.path("output"))?);
    openssl::accept(|address| {
        openssl.spawn(
            &format!("s_client -quiet -connect {address} {options}"),
            input.into(),
            output.into(),
        )
    })
}

fn as_server(openssl: &OpenSsl, parties: &mut Parties, case: &Case) -> Result<()> {
    let data = case.lines().concat();
    fs::write(openssl.path("input"), &data)?;
    let guess = if case.guesses_wrong { "X25519:" } else { "" };
    let mut options = case.options(&format!("{guess}{}", case.group));
    options += &format!(" -servername {HOST} -verify_hostname {HOST}");
    options += if case.is_mutual { " -cert theirs.crt -key theirs.key" } else { "" };
    options.extend(case.max_fragment_len.map(|len| format!(" -maxfraglen {len}")));
    let (client, mut socket) = accept(openssl, &options)?;

    let (ca, pins, mut chain) = ([&parties.ca.certificate[..]], [parties.theirs.pin()], [&[][..]]);
    let config = ServerConfig::new(parties.ours.identity(case.has_raw_keys, &mut chain));
    let (config, expected) = match (case.is_mutual, case.has_raw_keys) {
        (false, _) => (config, None),
        (true, true) => (config.require_pinned(&pins), Some(Peer::Pin(0))),
        (true, false) => (
            config.require_x509(Anchors::new(&ca, SCHEMES), openssl::now()?),
            Some(Peer::Certificate(&parties.theirs.certificate)),
        ),
    };
    let receive = case.max_fragment_len.map_or(FULL_RECORD_LEN, |len| len + RECORD_OVERHEAD);
    let mut memory = Memory::new(receive, FULL_RECORD_LEN);
    let mut server = our_server(config, &mut memory);
    let mut stream = Stream::new(&mut server, &mut socket);
    stream.connection().update_keys()?;
    let mut received = vec![0; data.len()];
    stream.read_exact(&mut received)?;
    ensure!(received == data, "the data differs");
    stream.write_all(&data)?;
    stream.close()?;
    ensure!(stream.read(&mut [0])? == 0, "more data came");
    case.check(server.negotiated(), case.is_mutual)?;
    ensure!(server.client() == expected, "the client is someone else");
    ensure!(is_retry(&socket.sent) == case.guesses_wrong, "a wrong number of hellos");
    drop(socket);
    let (succeeded, said) = client.finish()?;
    ensure!(succeeded && fs::read(openssl.path("output"))? == data, "the echo differs: {said}");
    Ok(())
}

/// `s_server -stateless` gives up at a ChangeCipherSpec between the hellos, even from `s_client`.
struct WithoutChangeCipherSpec<'s>(&'s mut Socket);

impl ErrorType for WithoutChangeCipherSpec<'_> {
    type Error = ErrorKind;
}

impl Read for WithoutChangeCipherSpec<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        self.0.read(buffer)
    }
}

impl Write for WithoutChangeCipherSpec<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        if bytes.starts_with(&[20, 3, 3, 0, 1, 1]) { Ok(6) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.0.flush()
    }
}

/// A stateless server retries every client, and knows it again only by the cookie.
fn echoes_a_cookie(openssl: &OpenSsl, parties: &Parties) -> Result<()> {
    let ca = [&parties.ca.certificate[..]];
    for group in [USUAL.group, GroupId::ML_KEM_512] {
        let (_server, socket) = openssl.serve("theirs", &format!("-stateless -groups {group}"))?;
        let (mut socket, mut memory) = (Socket::new(socket)?, Memory::roomy());
        let config = ClientConfig::x509(Anchors::new(&ca, SCHEMES), HOST, openssl::now()?);
        let transport = WithoutChangeCipherSpec(&mut socket);
        Stream::new(&mut our_client(config, &mut memory), transport).handshake()?;
        ensure!(is_retry(&socket.received), "the server did not retry");
    }
    Ok(())
}

fn expect_refusal<E: std::fmt::Debug + PartialEq>(
    outcome: Result<(), StreamError<E>>,
    cause: CertificateError,
    peer: Process,
) -> Result<()> {
    ensure!(outcome == Err(StreamError::Tls(cause.into())), "{outcome:?} instead of {cause:?}");
    let alert = Error::from(cause).alert().context("no alert")?;
    let (_, said) = peer.finish()?;
    ensure!(said.contains(&format!("alert number {}", alert.code())), "no {alert} in: {said}");
    Ok(())
}

fn refuses_servers(openssl: &OpenSsl, parties: &Parties) -> Result<()> {
    let stranger = Party::new(openssl, "stranger", USUAL.scheme, None)?;
    let (ca, other_ca) = ([&parties.ca.certificate[..]], [&stranger.certificate[..]]);
    let (now, year) = (openssl::now()?, Duration::from_secs(365 * 86_400));
    let pins = [stranger.pin()];
    for cause in [
        CertificateError::Expired,
        CertificateError::WrongName,
        CertificateError::UnknownCa,
        CertificateError::NotPinned,
    ] {
        let mut memory = Memory::roomy();
        let x509 = |ca, now, host| ClientConfig::x509(Anchors::new(ca, SCHEMES), host, now);
        let config = match cause {
            CertificateError::Expired => x509(&ca, now + year, HOST),
            CertificateError::WrongName => x509(&ca, now, "other.example"),
            CertificateError::UnknownCa => x509(&other_ca, now, HOST),
            _ => ClientConfig::pinned(&pins),
        };
        let (server, socket) = openssl.serve("theirs", "-rev -enable_server_rpk")?;
        let mut socket = Socket::new(socket)?;
        let outcome = Stream::new(&mut our_client(config, &mut memory), &mut socket).handshake();
        expect_refusal(outcome, cause, server)?;
    }
    Ok(())
}

fn refuses_clients(openssl: &OpenSsl, parties: &mut Parties) -> Result<()> {
    fs::write(openssl.path("input"), "")?;
    let (ca, pins) = ([&parties.ca.certificate[..]], [parties.ca.pin()]);
    let other_ca = [&Party::new(openssl, "stranger", USUAL.scheme, None)?.certificate[..]];
    let (now, year) = (openssl::now()?, Duration::from_secs(365 * 86_400));
    let shows = "-cert theirs.crt -key theirs.key -enable_client_rpk";
    for (cause, options) in [
        (CertificateError::Missing, ""),
        (CertificateError::Expired, shows),
        (CertificateError::UnknownCa, shows),
        (CertificateError::NotPinned, shows),
    ] {
        let (mut memory, mut chain) = (Memory::roomy(), [&[][..]]);
        let config = ServerConfig::new(parties.ours.identity(false, &mut chain));
        let config = match cause {
            CertificateError::NotPinned => config.require_pinned(&pins),
            CertificateError::UnknownCa => {
                config.require_x509(Anchors::new(&other_ca, SCHEMES), now)
            }
            _ => config.require_x509(Anchors::new(&ca, SCHEMES), now + year),
        };
        let (client, mut socket) = accept(openssl, options)?;
        let outcome = Stream::new(&mut our_server(config, &mut memory), &mut socket).handshake();
        expect_refusal(outcome, cause, client)?;
    }
    Ok(())
}
