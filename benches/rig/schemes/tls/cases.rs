//! The TLS client, on a recording of its exchange with our server.

use anyhow::{Result, ensure};
use pqmote::mldsa::{MlDsa44, SeedKey};
use pqmote::sig::{Context, KeyPair, Signer, ed25519};
use pqmote_testkit::sig::sign;
use pqmote_testkit::tls::carry;
use pqmote_testkit::x509::{NOW, Template, Usage, algorithm};
use pqmote_testkit::{ReplayRng, SeededRng};
use pqmote_tls::group::{Groups, X25519, X25519MlKem768};
use pqmote_tls::*;

use pqmote_checks::bench::{Budget, Case, Figures, M4, MESSAGE_LEN, NO_LIMIT, Samples};
use pqmote_checks::text::grouped;
use pqmote_runner::{Program, Sample, program};

use super::inputs::{HOST, REQUEST_LEN, Recording, SMALL_RECORD_LEN, Trust};
use super::memory::Memory;

const CLIENT: Program = program!("tls-client", "chip/replay", harness::run(post_quantum));
const CLASSICAL_CLIENT: Program =
    program!("tls-client-classical", "chip/replay", harness::run(classical));

const fn case(name: &'static str, program: Program, inputs: fn() -> Result<Samples>) -> Case {
    Case::new(program.with("tls"), inputs).named(name).built_for_size().on(M4)
}

const BUDGET: &[Budget] = &[Budget { board: "qemu-m4", limits: [NO_LIMIT, 40_000, 120_000] }];

pub const CASES: &[Case] = &[
    case("tls-client-handshake", CLIENT, || samples(USUAL)).within(BUDGET),
    case("tls-client-16k-reply", CLIENT, || samples(LONG_REPLY)).within(BUDGET),
    case("tls-client-small-records", CLIENT, || samples(SMALL_RECORDS))
        .within(&[Budget { board: "qemu-m4", limits: [NO_LIMIT, 24_000, 120_000] }]),
    case("tls-client-classical", CLASSICAL_CLIENT, || samples(CLASSICAL)),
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
    Samples::seeded(8, |seed| Ok(record(shape, seed)?.sample))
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

struct Recorded {
    sample: Sample,
    /// From the client, and from the server.
    handshake_bytes: [usize; 2],
}

fn record(shape: Shape, seed: u64) -> Result<Recorded> {
    match shape.is_classical {
        true => exchange::<X25519, ed25519::SigningKey>(shape, algorithm::ED25519, seed),
        false => exchange::<X25519MlKem768, SeedKey<MlDsa44>>(shape, algorithm::ML_DSA_44, seed),
    }
}

fn exchange<G: Groups, K: HandshakeKey + KeyPair + Signer + Send>(
    shape: Shape,
    algorithm: &[u8],
    seed: u64,
) -> Result<Recorded> {
    let rng = &mut SeededRng::new(seed);
    let (mut ca_key, mut key) = (K::generate(rng)?, K::generate(rng)?);
    let public = [&ca_key, &key].map(|key| key.public_key().as_ref().to_vec());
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
    let server = &mut Server::<G>::new(config, theirs, rng);

    let (mut up, mut down) = (Vec::new(), Vec::new());
    carry(client, server, &mut up)?;
    carry(server, client, &mut down)?;
    carry(client, server, &mut up)?;
    let handshake_bytes = [up.len(), down.len()];
    ensure!(client.write(&reply[..REQUEST_LEN])? == REQUEST_LEN, "the request was cut");
    carry(client, server, &mut up)?;
    ensure!(server.write(&reply)? == reply.len(), "the reply was cut");
    server.close();
    carry(server, client, &mut down)?;
    client.close();
    carry(client, server, &mut up)?;

    let sample = Sample::of(Recording {
        random: &random,
        incoming: &down,
        outgoing: &up,
        trust: Trust { anchor: &anchor, now: NOW.as_secs() },
        has_small_records: shape.receive_len == SMALL_RECORD_LEN,
        reply: &reply,
    });
    Ok(Recorded { sample, handshake_bytes })
}
