//! The TLS client, on a recording of its exchange with our server.

use anyhow::{Result, ensure};
use pqmote::mldsa::{MlDsa44, SeedKey};
use pqmote::sig::{Context, ed25519};
use pqmote_testkit::sig::sign;
use pqmote_testkit::tls::carry;
use pqmote_testkit::x509::{NOW, Template, Usage, algorithm};
use pqmote_testkit::{ReplayRng, SeededRng};
use pqmote_tls::group::{Groups, X25519, X25519MlKem768};
use pqmote_tls::*;

use super::cases::{Budget, Case, MESSAGE_LEN, Samples};
use super::{Figures, grouped};
use crate::firmware::{OptLevel, Sample};
use crate::tls::{AllGroups, AllSuites, HOST, Memory};

/// As in `benches/rig/firmware/src/tls.rs`.
const SMALL_RECORD_LEN: usize = 1024 + RECORD_OVERHEAD;

const fn case(name: &'static str, inputs: fn() -> Result<Samples>) -> Case {
    let (profile, program, opt) = ("fast", "tls-client", OptLevel::Size);
    Case { name, profile, program, opt, inputs, boards: &["qemu-m4"], budgets: &[] }
}

const BUDGET: &[Budget] = &[Budget { board: "qemu-m4", limits: [u64::MAX, 40_000, 120_000] }];

pub const CASES: &[Case] = &[
    Case { budgets: BUDGET, ..case("tls-client-handshake", || samples(USUAL)) },
    Case { budgets: BUDGET, ..case("tls-client-16k-reply", || samples(LONG_REPLY)) },
    Case {
        budgets: &[Budget { board: "qemu-m4", limits: [u64::MAX, 24_000, 120_000] }],
        ..case("tls-client-small-records", || samples(SMALL_RECORDS))
    },
    Case { program: "tls-client-classical", ..case("tls-client-classical", || samples(CLASSICAL)) },
];

#[derive(Clone, Copy)]
struct Shape {
    is_classical: bool,
    receive_len: usize,
    reply_len: usize,
}

const USUAL: Shape =
    Shape { is_classical: false, receive_len: FULL_RECORD_LEN, reply_len: MESSAGE_LEN };
const LONG_REPLY: Shape = Shape { reply_len: 1 << 14, ..USUAL };
const SMALL_RECORDS: Shape = Shape { receive_len: SMALL_RECORD_LEN, ..USUAL };
const CLASSICAL: Shape = Shape { is_classical: true, ..USUAL };

fn samples(shape: Shape) -> Result<Samples> {
    let samples = (0..8).map(|seed| Ok(record(shape, seed)?.sample));
    Ok(Samples::mean_of(samples.collect::<Result<_>>()?))
}

/// Prints the bytes of each handshake that was measured.
pub fn print_bytes(all: &[Figures]) -> Result<()> {
    for (case, shape) in CASES.iter().zip([USUAL, LONG_REPLY, SMALL_RECORDS, CLASSICAL]) {
        if all.iter().any(|figures| figures.case.name == case.name) {
            let [up, down] = record(shape, 0)?.handshake_bytes.map(|len| grouped(len as u64));
            println!("{}: the handshake sends {up} bytes and receives {down}", case.name);
        }
    }
    Ok(())
}

struct Recording {
    /// In the layout that `benches/rig/firmware/src/tls.rs` describes.
    sample: Sample,
    /// From the client, and from the server.
    handshake_bytes: [usize; 2],
}

fn record(shape: Shape, seed: u64) -> Result<Recording> {
    let rng = &mut SeededRng::new(seed);
    if shape.is_classical {
        let (ca, leaf) = (ed25519::SigningKey::generate(rng)?, ed25519::SigningKey::generate(rng)?);
        let public = [ca.public_key().into(), leaf.public_key().into()];
        exchange::<X25519, _>(shape, [ca, leaf], public, algorithm::ED25519, rng)
    } else {
        let (ca, leaf) = (SeedKey::<MlDsa44>::generate(rng)?, SeedKey::generate(rng)?);
        let public = [&ca, &leaf].map(|key| key.public_key().as_bytes().into());
        exchange::<X25519MlKem768, _>(shape, [ca, leaf], public, algorithm::ML_DSA_44, rng)
    }
}

fn exchange<G: Groups, K: HandshakeKey + pqmote::sig::Signer + Send>(
    shape: Shape,
    [mut ca_key, mut key]: [K; 2],
    public: [Vec<u8>; 2],
    algorithm: &[u8],
    rng: &mut SeededRng,
) -> Result<Recording> {
    let ca = Template { subject: "Example CA", usage: Usage::Ca, algorithm, key: &public[0] };
    let leaf = Template { subject: HOST, usage: Usage::Server, algorithm, key: &public[1] };
    let mut by_ca =
        |bytes: &[u8]| sign(&mut ca_key, bytes, Context::EMPTY, 0).expect("it can sign");
    let [anchor, leaf] = [ca, leaf].map(|subject| subject.sign(&ca, &mut by_ca));
    let (anchors, chain, schemes) = ([&anchor[..]], [&leaf[..]], [K::SCHEME]);
    let (random, reply) = (rng.bytes(32), rng.bytes(shape.reply_len));

    let mut memory = [Memory::new(shape.receive_len, SMALL_RECORD_LEN), Memory::roomy()];
    let [ours, theirs] = memory.each_mut().map(Memory::buffers);
    let config = ClientConfig::x509(Anchors::new(&anchors, &schemes), HOST, NOW);
    let client = &mut Client::<G>::new(config, ours, &mut ReplayRng(&random));
    let config = ServerConfig::new(Identity::x509(&mut key, &chain));
    let server = &mut Server::<AllGroups, AllSuites>::new(config, theirs, rng);

    let (mut up, mut down) = (Vec::new(), Vec::new());
    carry(client, server, &mut up)?;
    carry(server, client, &mut down)?;
    carry(client, server, &mut up)?;
    let handshake_bytes = [up.len(), down.len()];
    ensure!(client.write(&reply[..MESSAGE_LEN])? == MESSAGE_LEN, "the request was cut");
    carry(client, server, &mut up)?;
    ensure!(server.write(&reply)? == reply.len(), "the reply was cut");
    server.close();
    carry(server, client, &mut down)?;
    client.close();
    carry(client, server, &mut up)?;

    let is_small = vec![u8::from(shape.receive_len == SMALL_RECORD_LEN)];
    let now = NOW.as_secs().to_le_bytes().into();
    let sample = vec![random, down, up, anchor.clone(), now, reply, is_small];
    Ok(Recording { sample, handshake_bytes })
}
