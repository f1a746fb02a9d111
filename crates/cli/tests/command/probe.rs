//! `pqmote tls probe`, against our own server. xtask runs it against OpenSSL, Go and mosquitto.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::SystemTime;

use pqmote::sig::{Context, ed25519};
use pqmote_cli::format::{der, text};
use pqmote_testkit::SeededRng;
use pqmote_testkit::sig::sign;
use pqmote_testkit::x509::{Template, Usage, algorithm, spki};
use pqmote_tls::{Anchors, Buffers, FULL_RECORD_LEN, Identity, Scheme, ServerConfig, Status};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub struct Server {
    pub address: String,
}

fn key(seed: u8) -> ed25519::SigningKey {
    ed25519::SigningKey::from_bytes(&[seed; 32]).unwrap()
}

fn listen(serve: impl Fn(TcpStream) + Send + 'static) -> Server {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = format!("localhost:{}", listener.local_addr().unwrap().port());
    thread::spawn(move || listener.incoming().flatten().for_each(serve));
    Server { address }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Open,
    Mutual,
    Raw,
}

impl Server {
    /// Writes `ca.crt`, `server.crt`, `server.pub`, `device.crt` and `device.key`.
    pub fn start(s: &Sandbox, kind: Kind) -> Self {
        let public = [1, 2, 3].map(|seed| key(seed).public_key());
        let party =
            |subject, usage, key| Template { subject, usage, algorithm: algorithm::ED25519, key };
        let ca = party("CA", Usage::Ca, &public[0]);
        let by_ca = |bytes: &[u8]| sign(&mut key(1), bytes, Context::EMPTY, 0).unwrap();
        let all = [
            ca,
            party("localhost", Usage::Server, &public[1]),
            party("device", Usage::Client, &public[2]),
        ]
        .map(|subject| subject.sign_for_years(0..=49, &ca, by_ca));
        for (name, der) in ["ca.crt", "server.crt", "device.crt"].into_iter().zip(&all) {
            s.write(name, text::pem("CERTIFICATE", der).unwrap());
        }
        s.write("server.pub", spki(algorithm::ED25519, &public[1]));
        let secret = [&[4, 32][..], &[3; 32]].concat();
        s.write(
            "device.key",
            der::encode_private_key("1.3.101.112".parse().unwrap(), None, &secret).unwrap(),
        );

        listen(move |socket| {
            let (mut key, anchors, chain) = (key(2), [&all[0][..]], [&all[1][..]]);
            let identity = if kind == Kind::Raw {
                Identity::raw_key(&mut key, &public[1])
            } else {
                Identity::x509(&mut key, &chain)
            };
            let mut config = ServerConfig::new(identity).with_alpn(&["mqtt"]);
            if kind == Kind::Mutual {
                config = config.require_x509(
                    Anchors::new(&anchors, &[Scheme::ED25519]),
                    SystemTime::UNIX_EPOCH.elapsed().unwrap(),
                );
            }
            _ = serve(config, &mut [[0; _]; 3], socket);
        })
    }
}

/// Ends the connection once the handshake is done.
fn serve<'a>(
    config: ServerConfig<'a>,
    memory: &'a mut [[u8; FULL_RECORD_LEN]; 3],
    mut socket: TcpStream,
) -> std::io::Result<()> {
    let [receive, send, handshake] = memory;
    let mut server = <pqmote_tls::Server>::new(
        config,
        Buffers { receive, send, handshake },
        &mut SeededRng::new(0),
    );
    loop {
        if server.status() == Ok(Status::Open) {
            server.close();
        }
        while let bytes @ [_, ..] = server.outgoing() {
            let len = socket.write(bytes)?;
            server.sent(len);
        }
        if server.status() != Ok(Status::Handshaking) {
            return socket.read_to_end(&mut Vec::new()).map(drop);
        }
        match socket.read(server.incoming())? {
            0 => server.end_of_input(),
            len => _ = server.received(len),
        }
    }
}

fn probe(s: &Sandbox, server: &Server, options: &str) -> Value {
    let output = s.run(&format!("tls probe {} {options} --json", server.address));
    assert_eq!(output.status.code(), Some(0), "{}", crate::sandbox::said(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn it_says_what_was_agreed_and_what_firmware_needs() {
    let s = Sandbox::new();
    let server = Server::start(&s, Kind::Mutual);
    let found = probe(
        &s,
        &server,
        "--ca ca.crt --cert device.crt --key device.key --alpn h2 --alpn mqtt --resume",
    );
    for (field, expected) in [
        ("group", json!("X25519MLKEM768")),
        ("suite", json!("TLS_AES_128_GCM_SHA256")),
        ("alpn", json!("mqtt")),
        ("resumed", json!(false)),
        ("not_resumed_because", json!("the server has sent no ticket")),
        ("features", json!(["tls-x509", "ed25519"])),
        ("schemes", json!(["Scheme::ED25519"])),
        ("anchors", json!(["CN=CA"])),
        (
            "buffers",
            json!({ "receive": 1046, "send": 1024, "handshake": 1728, "shared": 16406, "ticket": null }),
        ),
    ] {
        assert_eq!(found[field], expected, "{field}");
    }
    assert_eq!(found["chain"][0]["subject"], "CN=localhost");
    s.says(
        0,
        &format!("tls probe {} --ca ca.crt --cert device.crt --key device.key", server.address),
        "how some refuse",
    );
}

#[test]
fn a_pin_is_found_in_a_certificate_or_as_a_raw_key() {
    for (kind, config) in [(Kind::Open, "pinned_in_certificate"), (Kind::Raw, "pinned_with_host")] {
        let s = Sandbox::new();
        let server = Server::start(&s, kind);
        for file in ["server.crt", "server.pub"] {
            assert_eq!(
                probe(&s, &server, &format!("--pin {file}"))["config"],
                format!("ClientConfig::{config}")
            );
        }
        s.says(1, &format!("tls probe {} --pin ca.crt", server.address), "not pinned");
    }
}

#[test]
fn a_server_that_answers_and_is_not_connected_gives_1() {
    let s = Sandbox::new();
    let address = Server::start(&s, Kind::Mutual).address;
    for (options, cause) in [
        ("--ca device.crt", "not from a trusted CA"),
        ("--ca device.crt", "CN=localhost, issued by CN=CA"),
        ("--ca ca.crt --name other.example", "for another host"),
        ("--ca ca.crt", "--cert and --key"),
        ("--ca ca.crt --json", "\"error\""),
        ("--ca ca.crt --alpn h2", "no protocol of --alpn"),
    ] {
        s.says(1, &format!("tls probe {address} {options}"), cause);
    }
    let web = listen(|mut socket| {
        _ = socket
            .write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            .and_then(|()| socket.read_to_end(&mut Vec::new()));
    });
    s.says(1, &format!("tls probe {} --ca ca.crt", web.address), "does not speak TLS");
}

#[test]
fn anything_else_gives_2() {
    let s = Sandbox::with_key("5/4");
    let address = Server::start(&s, Kind::Open).address;
    s.write("empty", "");
    s.write("cut.crt", &s.read("ca.crt")[..200]);
    for (options, cause) in [
        ("", "--ca"),
        ("--ca ca.crt --pin server.crt", "cannot be used with"),
        ("--ca ca.crt --cert device.crt", "--key"),
        ("--ca missing", "cannot read missing"),
        ("--ca empty", "it is empty"),
        ("--ca cut.crt", "no matching END"),
        ("--ca device.key", "private key"),
        ("--ca server.pub", "certificate 1 is not valid DER"),
        ("--pin device.key", "private key"),
        ("--pin k.pub", "verifies no handshake"),
        ("--ca ca.crt --cert server.crt --key device.key", "not that of our first certificate"),
        ("--ca ca.crt --cert device.crt --key k.key", "LMS key"),
        ("--ca ca.crt --name a:b", "neither a DNS name"),
    ] {
        s.refuses(format!("tls probe {address} {options}").trim(), cause);
    }
    for (address, cause) in [
        ("localhost", "no port"),
        ("mqtts://localhost:1", "no scheme"),
        ("::1", "IPv6"),
        ("localhost:0", "1 to 65535"),
    ] {
        s.refuses(&format!("tls probe {address} --ca ca.crt"), cause);
    }
    s.refuses(&format!("tls probe {} --ca ca.crt", listen(drop).address), "did not answer");
}
