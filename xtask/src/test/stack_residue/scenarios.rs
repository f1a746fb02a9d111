//! The inputs of the scenarios in `crates/residue`, and the secrets that each one handles.

use anyhow::{Context as _, Result, ensure};
use pqmote::Secret;
use pqmote::falcon::{self, Falcon512, Falcon1024};
use pqmote::hash::{self, Hash};
use pqmote::kex::{KeyExchange, X25519};
use pqmote::mldsa::{self, MlDsa44, MlDsa65, MlDsa87};
use pqmote::mlkem::{self, MlKem512, MlKem768, MlKem1024, X25519MlKem768};
use pqmote::prelude::*;
use pqmote::sig::{Signer, ed25519, p256};
use pqmote_residue::lms::{IDENTIFIER, PARAMS, TALL};
use pqmote_residue::{Claim, MESSAGE, Watch};
use pqmote_testkit::lms::TestKey;
use pqmote_testkit::{ReplayRng, SeededRng};
use pqmote_tls::hazmat::{KeySchedule, Records};
use pqmote_tls::suite::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305, Suites};
use sha2::Digest;
use shake::{ExtendableOutput, Shake256};

/// The scenario whose calls must fail.
pub const CONTROLS: &str = "controls";

type Secrets = Vec<(&'static str, Vec<u8>)>;

#[derive(Clone)]
pub struct Scenario {
    pub name: &'static str,
    pub fields: [Vec<u8>; 3],
    pub secrets: Secrets,
}

impl Scenario {
    fn new(fields: [&[u8]; 3], secrets: &[(&'static str, &[u8])]) -> Self {
        let secrets = secrets.iter().map(|(name, secret)| (*name, secret.to_vec())).collect();
        Self { name: "", fields: fields.map(Vec::from), secrets }
    }
}

/// As in `crates/residue/src/table.rs`.
#[derive(Clone, Copy)]
pub enum Group {
    Small,
    Large,
    More,
    Host,
}

impl Group {
    pub fn program(self) -> &'static str {
        match self {
            Self::Small => "stack-residue-small",
            Self::Large => "stack-residue",
            Self::More => "stack-residue-more",
            Self::Host => "pqmote-residue",
        }
    }

    /// Every secret comes from `seed`. Lengths and messages do not.
    pub fn scenarios(self, seed: u64) -> Result<Vec<Scenario>> {
        type Make = fn(&mut SeededRng) -> Result<Scenario>;
        const ML_KEM_512: Make = ml_kem::<MlKem512, { MlKem512::EXPANDED_KEY_LEN }>;
        const ML_KEM_768: Make = ml_kem::<MlKem768, { MlKem768::EXPANDED_KEY_LEN }>;
        const ML_KEM_1024: Make = ml_kem::<MlKem1024, { MlKem1024::EXPANDED_KEY_LEN }>;

        let rows: &[(_, Make)] = match self {
            Self::Small => &[
                ("ml-kem-768", ML_KEM_768),
                ("ml-dsa-44", |rng| ml_dsa::<MlDsa44>(rng, [4, 4])),
                ("x25519", exchange::<X25519>),
                ("ed25519", ed25519),
                ("p256", p256),
            ],
            Self::Large => &[
                ("ml-kem-768-seed", ML_KEM_768),
                ("ml-kem-768-exchange", ML_KEM_768),
                ("ml-kem-768-kem", ML_KEM_768),
                ("x25519mlkem768", exchange::<X25519MlKem768>),
                ("ml-dsa-44-seed", |rng| ml_dsa::<MlDsa44>(rng, [4, 4])),
                ("lms-sha256", lms::<hash::Sha256>),
                ("lms-device-sha256", lms::<hash::Sha256>),
                ("tls-aes-128", tls::<Aes128Gcm>),
            ],
            Self::More => &[
                ("ml-kem-512", ML_KEM_512),
                ("ml-kem-512-seed", ML_KEM_512),
                ("ml-kem-1024", ML_KEM_1024),
                ("ml-kem-1024-seed", ML_KEM_1024),
                ("ml-dsa-65", |rng| ml_dsa::<MlDsa65>(rng, [6, 5])),
                ("ml-dsa-87", |rng| ml_dsa::<MlDsa87>(rng, [8, 7])),
                ("lms-tall", tall_tree),
                ("lms-shake256", lms::<hash::Shake256>),
                ("lms-device-plain", lms::<hash::Sha256>),
                ("lms-device-deep", lms::<hash::Sha256>),
                ("tls-aes-256", tls::<Aes256Gcm>),
                ("tls-chacha20", tls::<ChaCha20Poly1305>),
            ],
            Self::Host => &[
                ("lms-device-shake256", lms::<hash::Shake256>),
                ("lms-device-ascon", lms::<hash::AsconHash256>),
                ("lms-device-small", lms::<hash::Sha256>),
                ("falcon-512", falcon::<Falcon512>),
                ("falcon-1024", falcon::<Falcon1024>),
            ],
        };
        let rng = &mut SeededRng::new(seed);
        let rows = [(CONTROLS, controls as Make)].into_iter().chain(rows.iter().copied());
        rows.map(|(name, make)| Ok(Scenario { name, ..make(rng)? })).collect()
    }
}

fn controls(rng: &mut SeededRng) -> Result<Scenario> {
    let secret = rng.bytes(32);
    Ok(Scenario::new([&secret, &[], &[]], &[("secret", &secret)]))
}

fn ml_kem<P: mlkem::ParameterSet, const LEN: usize>(rng: &mut SeededRng) -> Result<Scenario> {
    let (seed, message) = (rng.bytes(64), rng.bytes(32));
    let (mut room, mut out) = (Secret::<LEN>::zeroed(), vec![0; P::CIPHERTEXT_LEN]);
    let key = mlkem::ExpandedKey::<P>::generate(&mut ReplayRng(&seed), &mut room)?;
    let public = key.encapsulation_key();
    let (shared, _) = public.encapsulate(&mut ReplayRng(&message), &mut out)?;
    out[0] ^= 1;
    let rejection = key.decapsulate(&out)?;

    // FIPS 203, algorithms 13 and 17.
    let k = P::ENCAPSULATION_KEY_LEN / 384;
    let sigma = &sha3::Sha3_512::digest([&seed[..32], &[k as u8]].concat())[32..];
    let key_hash = sha3::Sha3_256::digest(public.as_bytes());
    let coins = &sha3::Sha3_512::digest([&message[..], &key_hash].concat())[32..];
    let secrets = [
        ("seed", &seed[..]),
        ("noise seed", sigma),
        ("key", &key.expose()[..k * 384]),
        ("message", &message),
        ("coins", coins),
        ("shared secret", shared.expose()),
        ("rejection secret", rejection.expose()),
    ];
    Ok(Scenario::new([&seed, &message, shared.expose()], &secrets))
}

fn exchange<K: KeyExchange>(rng: &mut SeededRng) -> Result<Scenario> {
    let (first, second) = (rng.bytes(128), rng.bytes(128));
    let (mut offer, mut reply) = (vec![0; K::OFFER_LEN], vec![0; K::REPLY_LEN]);
    K::offer(&mut ReplayRng(&first), &mut offer)?;
    let (shared, _) = K::reply(&offer, &mut ReplayRng(&second), &mut reply)?;
    let secrets = [
        ("initiator's key", &first[..]),
        ("responder's key", &second),
        ("shared secret", shared.expose()),
    ];
    Ok(Scenario::new([&first, &second, shared.expose()], &secrets))
}

fn sign(key: &mut impl Signer, random: &[u8]) -> Result<Vec<u8>> {
    let mut out = vec![0; key.max_signature_len()];
    Ok(key.sign(MESSAGE, &mut ReplayRng(random), &mut out).ok().context("no signature")?.into())
}

/// `shape` is k and l.
fn ml_dsa<P: mldsa::ParameterSet>(rng: &mut SeededRng, shape: [u8; 2]) -> Result<Scenario> {
    let (seed, random) = (rng.bytes(32), rng.bytes(32));
    let mut pair = mldsa::SeedKey::<P>::generate(&mut ReplayRng(&seed))?;
    let signature = sign(&mut pair, &random)?;
    let key = pair.expanded_key().expose();

    // FIPS 204, algorithms 6 and 7.
    let shake = |parts: &[&[u8]]| {
        let mut out = [0; 128];
        Shake256::digest_xof(parts.concat(), &mut out);
        out
    };
    let (signing_seed, key_hash) = (&key[32..64], &key[64..128]);
    let mu = &shake(&[key_hash, &[0, 0], MESSAGE])[..64];
    let (seeds, mask_seed) = (shake(&[&seed, &shape]), shake(&[signing_seed, &random, mu]));
    ensure!(seeds[96..] == *signing_seed, "these are not the key's seeds");
    let secrets = [
        ("seed", &seed[..]),
        ("noise seed", &seeds[32..96]),
        ("signing seed", signing_seed),
        ("key", &key[128..]),
        ("randomness", &random),
        ("mask seed", &mask_seed[..64]),
    ];
    Ok(Scenario::new([&seed, &random, &signature], &secrets))
}

fn ed25519(rng: &mut SeededRng) -> Result<Scenario> {
    let seed = rng.bytes(32);
    let signature = sign(&mut ed25519::SigningKey::from_bytes(&seed)?, &[])?;
    // RFC 8032, section 5.1.6.
    let expanded = sha2::Sha512::digest(&seed);
    let nonce = sha2::Sha512::digest([&expanded[32..], MESSAGE].concat());
    let secrets = [("seed", &seed[..]), ("expanded key", &expanded), ("nonce", &nonce)];
    Ok(Scenario::new([&seed, &[], &signature], &secrets))
}

fn p256(rng: &mut SeededRng) -> Result<Scenario> {
    let key = rng.bytes(32);
    let signature = sign(&mut p256::SigningKey::from_bytes(&key)?, &[])?;
    let limbs: Vec<_> = key.iter().rev().copied().collect();
    Ok(Scenario::new([&key, &[], &signature], &[("key", &key), ("scalar", &limbs)]))
}

fn falcon<P: falcon::ParameterSet>(rng: &mut SeededRng) -> Result<Scenario> {
    let (seed, random) = (rng.bytes(64), rng.bytes(64));
    let mut key = falcon::SigningKey::<P>::generate(&mut ReplayRng(&seed), falcon::Form::Padded)?;
    let signature = sign(&mut key, &random)?;
    let secrets = [("seed", &seed[..]), ("randomness", &random), ("key", key.expose())];
    Ok(Scenario::new([&seed, &random, &signature], &secrets))
}

fn lms<H: Hash + Default + Clone>(rng: &mut SeededRng) -> Result<Scenario> {
    let seed = rng.bytes(32);
    let mut key = TestKey::from_seed(H::default(), PARAMS, IDENTIFIER, seed.clone());
    let signature = key.sign_at(0, MESSAGE);
    // As `crates/lms/src/sign/tree.rs` derives it, under leaf 0.
    let (mut hasher, mut lower_seed) = (H::default().hasher(), [0; 32]);
    hasher.update(&[&IDENTIFIER[..], &[0, 0, 0, 0, 0xFF, 0xFE, 0xFF], &seed].concat())?;
    hasher.finish(&mut lower_seed)?;
    Ok(Scenario::new([&seed, &[], &signature], &[("seed", &seed), ("lower seed", &lower_seed)]))
}

fn tall_tree(rng: &mut SeededRng) -> Result<Scenario> {
    let seed = rng.bytes(32);
    let public = TestKey::from_seed(hash::Sha256, TALL, IDENTIFIER, seed.clone()).public_key();
    Ok(Scenario::new([&seed, &[], &public], &[("seed", &seed)]))
}

struct Unwatched;

impl Watch for Unwatched {
    fn watch<T>(_: Claim, _: &str, call: impl FnOnce() -> T) -> T {
        call()
    }
}

/// Runs the session here, and works out its secrets from the records.
fn tls<C: Suites>(rng: &mut SeededRng) -> Result<Scenario> {
    const HANDSHAKE: u8 = 22;
    const PROTECTED: u8 = 23;

    let (random, keys, mut records) = (rng.bytes(64), rng.bytes(64), Vec::new());
    let mut tap = |is_client, record: &[u8]| records.push((is_client, record.to_vec()));
    pqmote_residue::tls::run::<Unwatched, C>(&random, &keys, &mut tap).context("TLS failed")?;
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

    let data = pqmote_residue::tls::data(&random);
    let secrets = [
        ("seed", &random[..]),
        ("client's key share", &client_share),
        ("server's key share", &server_share),
        ("shared secret", shared.expose()),
        ("handshake secret", &handshake_secret),
        ("master secret", schedule.secret()),
        ("plaintext", data.expose()),
    ];
    let mut scenario = Scenario::new([&random, &keys, &digest], &secrets);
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
