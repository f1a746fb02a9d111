//! The connections that the benchmarks replay, between our client and our server.

use anyhow::{Result, ensure};
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, SeedKey};
use pqmote::sig::{Context, KeyPair, Signer, ed25519};
use pqmote_checks::bench::MESSAGE_LEN;
use pqmote_runner::Sample;
use pqmote_testkit::sig::sign;
use pqmote_testkit::tls::carry;
use pqmote_testkit::x509::{NOW, Template, Usage, algorithm};
use pqmote_testkit::{ReplayRng, SeededRng};
use pqmote_tls::group::{Groups, X25519, X25519MlKem768};
use pqmote_tls::suite::Aes128Gcm;
use pqmote_tls::*;

use super::inputs::*;
use super::memory::Memory;

#[derive(Clone, Copy, PartialEq)]
pub enum Deployment {
    /// One ML-DSA-44 certificate under the anchor.
    Usual,
    LongReply,
    SmallRecords,
    /// ML-DSA-44 under 65 under 87, with the root sent too. The client has ML-DSA-44, and gets a full record.
    MutualChain,
    /// X25519, and one Ed25519 certificate.
    Classical,
    /// The same, with this many between it and the anchor.
    Intermediates(usize),
    /// The server's side, where each has one ML-DSA-44 certificate. It gets a full record.
    Server,
}

pub struct Recorded {
    pub sample: Sample,
    /// What the measured side sends, and what it receives.
    pub handshake_bytes: [usize; 2],
}

/// Signs as a CA.
type Sign = Box<dyn FnMut(&[u8]) -> Vec<u8>>;

struct Authority {
    name: String,
    algorithm: &'static [u8],
    public: Vec<u8>,
    sign: Sign,
}

impl Authority {
    fn new<K: KeyPair + Signer + 'static>(
        name: &str,
        algorithm: &'static [u8],
        rng: &mut SeededRng,
    ) -> Result<Self> {
        let mut key = K::generate(rng)?;
        let public = key.public_key().as_ref().to_vec();
        let sign = Box::new(move |bytes: &[u8]| {
            sign(&mut key, bytes, Context::EMPTY, 0).expect("it can sign")
        });
        Ok(Self { name: name.into(), algorithm, public, sign })
    }

    fn issue(&mut self, subject: &str, usage: Usage, algorithm: &[u8], key: &[u8]) -> Vec<u8> {
        let issuer = Template {
            subject: &self.name,
            usage: Usage::Ca,
            algorithm: self.algorithm,
            key: &self.public,
        };
        Template { subject, usage, algorithm, key }.sign(&issuer, &mut self.sign)
    }
}

/// The root first.
fn authorities(deployment: Deployment, rng: &mut SeededRng) -> Result<Vec<Authority>> {
    const ROOT: &str = "Example CA";
    let classical = |name: &str, rng: &mut _| {
        Authority::new::<ed25519::SigningKey>(name, algorithm::ED25519, rng)
    };
    match deployment {
        Deployment::Classical => Ok(vec![classical(ROOT, rng)?]),
        Deployment::Intermediates(count) => {
            (0..=count).map(|depth| classical(&format!("{ROOT} {depth}"), rng)).collect()
        }
        Deployment::MutualChain => Ok(vec![
            Authority::new::<SeedKey<MlDsa87>>(ROOT, algorithm::ML_DSA_87, rng)?,
            Authority::new::<SeedKey<MlDsa65>>("Example issuer", algorithm::ML_DSA_65, rng)?,
        ]),
        _ => Ok(vec![Authority::new::<SeedKey<MlDsa44>>(ROOT, algorithm::ML_DSA_44, rng)?]),
    }
}

pub fn record(deployment: Deployment, seed: u64) -> Result<Recorded> {
    match deployment {
        Deployment::Classical | Deployment::Intermediates(_) => {
            exchange::<X25519, ed25519::SigningKey>(deployment, algorithm::ED25519, seed)
        }
        _ => exchange::<X25519MlKem768, SeedKey<MlDsa44>>(deployment, algorithm::ML_DSA_44, seed),
    }
}

/// `K` is the key of the side that is not measured.
fn exchange<G: Groups, K: HandshakeKey + KeyPair + Send>(
    deployment: Deployment,
    algorithm: &[u8],
    seed: u64,
) -> Result<Recorded> {
    use Deployment::{Intermediates, LongReply, MutualChain, SmallRecords};
    let (rng, is_server) = (&mut SeededRng::new(seed), deployment == Deployment::Server);
    let (mut cas, mut peer_key) = (authorities(deployment, rng)?, K::generate(rng)?);
    let mut above = Vec::new();
    for depth in 0..cas.len() {
        let (name, algorithm, key) =
            (cas[depth].name.clone(), cas[depth].algorithm, cas[depth].public.clone());
        above.insert(0, cas[depth.saturating_sub(1)].issue(&name, Usage::Ca, algorithm, &key));
    }
    let (issuer, anchor) =
        (cas.last_mut().expect("there is a root"), above.last().expect("there is a root"));
    let [ours, theirs] =
        if is_server { [Usage::Server, Usage::Client] } else { [Usage::Client, Usage::Server] };
    let leaf = issuer.issue(HOST, theirs, algorithm, peer_key.public_key().as_ref());
    let sent = &above[..above.len() - usize::from(deployment != MutualChain)];
    let peer_chain = Vec::from_iter([&leaf].into_iter().chain(sent).map(Vec::as_slice));
    let is_full = matches!(deployment, LongReply | MutualChain | Deployment::Server);
    let (random, reply) = (rng.bytes(32), rng.bytes(if is_full { 1 << 14 } else { MESSAGE_LEN }));

    let is_mutual = is_server || deployment == MutualChain;
    let own_key = is_mutual.then(|| SeedKey::<MlDsa44>::generate(rng)).transpose()?;
    let certificate = own_key
        .as_ref()
        .map(|key| issuer.issue(HOST, ours, algorithm::ML_DSA_44, key.public_key().as_bytes()));
    let (mut signer, own_chain) =
        (own_key.as_ref().map(SeedKey::expanded_key), [certificate.as_deref().unwrap_or_default()]);
    let key = signer.as_ref().map_or(&[][..], |signer| signer.expose());

    let mut memory = [
        match deployment {
            MutualChain | Deployment::Server => Memory::of([LONG_CHAIN_LEN, SMALL_RECORD_LEN, 0]),
            SmallRecords => Memory::new(SMALL_RECORD_LEN, SMALL_RECORD_LEN),
            Intermediates(_) => {
                Memory::new(FULL_RECORD_LEN - CLASSICAL_CHAIN_LEN, SMALL_RECORD_LEN)
            }
            _ => Memory::new(FULL_RECORD_LEN, SMALL_RECORD_LEN),
        },
        Memory::roomy(),
    ];
    let [our_buffers, their_buffers] = memory.each_mut().map(Memory::buffers);
    let (anchors, schemes) = ([&anchor[..]], [K::SCHEME, Scheme::ML_DSA_65, Scheme::ML_DSA_87]);
    let anchors = Anchors::new(&anchors, &schemes[..if deployment == MutualChain { 3 } else { 1 }])
        .with_max_intermediates(6);
    let (peer, client) =
        (Identity::x509(&mut peer_key, &peer_chain), ClientConfig::x509(anchors, HOST, NOW));
    // The client sends no intermediate, so the server trusts its issuer.
    let issuers = [&above[0][..]];
    let server = |identity| match deployment {
        MutualChain => {
            ServerConfig::new(identity).require_x509(Anchors::new(&issuers, &schemes), NOW)
        }
        Deployment::Server => ServerConfig::new(identity).require_x509(anchors, NOW),
        _ => ServerConfig::new(identity),
    };
    let (drawn, own) =
        (&mut ReplayRng(&random), signer.as_mut().map(|signer| Identity::x509(signer, &own_chain)));
    let (outgoing, incoming, handshake_bytes) = match own {
        Some(own) if is_server => {
            let client = &mut Client::<G>::new(client.with_identity(peer), their_buffers, rng);
            converse(&mut Server::<G>::new(server(own), our_buffers, drawn), client, &reply)?
        }
        own => {
            let config = own.into_iter().fold(client, ClientConfig::with_identity);
            let server = &mut Server::<G>::new(server(peer), their_buffers, rng);
            converse(&mut Client::<G>::new(config, our_buffers, drawn), server, &reply)?
        }
    };

    let sample = Sample::of(Recording {
        random: &random,
        incoming: &incoming,
        outgoing: &outgoing,
        trust: Trust { anchor, now: NOW.as_secs() },
        has_small_records: deployment == SmallRecords,
        has_intermediates: matches!(deployment, Intermediates(_)),
        key,
        certificate: own_chain[0],
        reply: &reply,
    });
    Ok(Recorded { sample, handshake_bytes })
}

/// We send a request, and the peer its reply. Returns our bytes, the peer's, and the handshake's share.
fn converse<'a>(
    ours: &mut Connection<'a, impl Role<'a>, Aes128Gcm>,
    peer: &mut Connection<'a, impl Role<'a>, Aes128Gcm>,
    reply: &[u8],
) -> Result<(Vec<u8>, Vec<u8>, [usize; 2])> {
    let (mut out, mut back) = (Vec::new(), Vec::new());
    for _ in 0..2 {
        carry(ours, peer, &mut out)?;
        carry(peer, ours, &mut back)?;
    }
    let handshake_bytes = [out.len(), back.len()];
    ensure!(ours.write(&reply[..REQUEST_LEN])? == REQUEST_LEN, "the request was cut");
    carry(ours, peer, &mut out)?;
    ensure!(peer.write(reply)? == reply.len(), "the reply was cut");
    peer.close();
    carry(peer, ours, &mut back)?;
    ours.close();
    carry(ours, peer, &mut out)?;
    Ok((out, back, handshake_bytes))
}
