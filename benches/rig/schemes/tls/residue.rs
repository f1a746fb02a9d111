//! The rows for residue, and the secrets of a session.

use anyhow::{Context as _, Result, ensure};
use pqmote::mldsa::{self, MlDsa44};
use pqmote::mlkem::X25519MlKem768;
use pqmote::prelude::*;
use pqmote_checks::residue::{Group, Row, Scenario};
use pqmote_runner::code;
use pqmote_runtime::residue::{Claim, Watch};
use pqmote_testkit::{ReplayRng, SeededRng};
use pqmote_tls::hazmat::{KeySchedule, Records};
use pqmote_tls::suite::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305, Suites};
use sha2::Digest;

use super::session;

macro_rules! row {
    ($name:literal, $group:ident, $suite:ident) => {
        Row::new(
            $name,
            Group::$group,
            code!("session chip/residue", session::<W, tls::suite::$suite>),
            scenario::<$suite>,
        )
    };
}

pub const ROWS: &[Row] = &[
    row!("tls-aes-128", Large, Aes128Gcm),
    row!("tls-aes-256", More, Aes256Gcm),
    row!("tls-chacha20", More, ChaCha20Poly1305),
];

struct Unwatched;

impl Watch for Unwatched {
    fn watch<T>(_: Claim, _: &str, call: impl FnOnce() -> T) -> T {
        call()
    }
}

/// Runs the session here, and works out its secrets from the records.
fn scenario<C: Suites>(rng: &mut SeededRng) -> Result<Scenario> {
    const HANDSHAKE: u8 = 22;
    const PROTECTED: u8 = 23;

    let (random, keys, mut records) = (rng.bytes(64), rng.bytes(64), Vec::new());
    let mut tap = |is_client, record: &[u8]| records.push((is_client, record.to_vec()));
    session::run::<Unwatched, C>(&random, &keys, &mut tap).context("TLS failed")?;
    let digest = sha2::Sha256::digest(Vec::from_iter(records.iter().flat_map(|it| it.1.clone())));
    let hello = |side| records.iter().find(|it| it.0 == side && it.1[0] == HANDSHAKE);
    let [client_hello, server_hello] = [true, false].map(|side| hello(side).map(|it| &it.1[5..]));
    let (client_hello, server_hello) = client_hello.zip(server_hello).context("no hello")?;

    // The key shares' private halves, as `crates/tls/src/seed.rs` draws them.
    let [client_share, server_share] = [&random[..32], &random[32..]].map(|seed| {
        let block =
            |count: u64| hmac(seed, &[&[0, 1, 0x11, 0xEC][..], &count.to_be_bytes()].concat());
        [0, 1, 2].map(block).concat()
    });
    let [mut offer, mut reply] = [[0; X25519MlKem768::OFFER_LEN]; 2];
    let (_, offer) = X25519MlKem768::offer(&mut ReplayRng(&client_share), &mut offer)?;
    let (shared, reply) = X25519MlKem768::reply(offer, &mut ReplayRng(&server_share), &mut reply)?;
    ensure!(key_share(server_hello, reply.len())? == reply, "these are not the key shares");

    let mut schedule = KeySchedule::<C>::default();
    schedule.absorb(client_hello);
    schedule.absorb(server_hello);
    schedule.mix_in(shared.expose());
    let (handshake_secret, handshake) = (schedule.secret().to_vec(), schedule.handshake_secrets());

    let [mut send, mut receive] = [[0; 8192]; 2];
    let mut layer = Records::<C>::new(&mut send, &mut receive);
    layer.install(&handshake[1]);
    let mut from_server = records.iter().filter(|it| !it.0 && it.1[0] == PROTECTED);
    // EncryptedExtensions with CertificateRequest, Certificate, CertificateVerify and Finished.
    for (_, record) in from_server.by_ref().take(4) {
        schedule.absorb(layer.open(record)?.1);
    }
    let application = schedule.application_secrets();
    layer.install(&application[1]);
    layer.open(&from_server.next().context("no data")?.1).context("these are not the secrets")?;
    let next = |it: &[u8]| KeySchedule::<C>::expand(it, b"traffic upd", &[], it.len());
    let updated = application.iter().filter_map(|secret| next(secret)).collect::<Vec<_>>();

    let data = session::data(&random);
    let secrets = [
        ("seed", &random[..]),
        ("client's key share", &client_share),
        ("server's key share", &server_share),
        ("shared secret", shared.expose()),
        ("handshake secret", &handshake_secret),
        ("master secret", schedule.secret()),
        ("plaintext", data.expose()),
    ];
    let mut scenario = Scenario::new(&keys, &random, &digest).hiding(&secrets);
    for secret in handshake.iter().chain(&application).chain(&updated) {
        let [key, _] = KeySchedule::<C>::key_and_iv(secret);
        scenario
            .secrets
            .extend([("traffic secret", secret.to_vec()), ("traffic key", key.to_vec())]);
    }
    for seed in keys.as_chunks().0 {
        let key = mldsa::SeedKey::<MlDsa44>::from_seed(seed).expanded_key().expose().to_vec();
        scenario.secrets.push(("signing key", [&key[32..64], &key[128..]].concat()));
    }
    Ok(scenario)
}

fn key_share(hello: &[u8], len: usize) -> Result<&[u8]> {
    let header = [[0x11, 0xEC], (len as u16).to_be_bytes()].concat();
    let mut shares = hello.windows(header.len() + len);
    shares.find_map(|entry| entry.strip_prefix(&header[..])).context("the hello has no key share")
}

fn hmac(key: &[u8], message: &[u8]) -> Vec<u8> {
    let keyed = |pad: u8, data: &[u8]| {
        let block: Vec<_> = (0..64).map(|at| key.get(at).unwrap_or(&0) ^ pad).collect();
        sha2::Sha256::digest([&block, data].concat()).to_vec()
    };
    keyed(0x5C, &keyed(0x36, message))
}
