//! RFC 8448's handshake, replayed through the key schedule and the record layer.
//!
//! Only the private keys, the messages and the data are taken from the trace. Every secret and
//! record is computed from those.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pqmote::kex::KeyExchange;
use pqmote_testkit::ReplayRng;
use pqmote_testkit::vectors::tls::{self, CodePoint, Step};
use pqmote_tls::group::{
    Group, MlKem512, MlKem768, MlKem1024, SecP256r1MlKem768, X25519, X25519MlKem768,
};
use pqmote_tls::hazmat::{self, Digest, Records};
use pqmote_tls::suite::Aes128Gcm;
use pqmote_tls::{FULL_RECORD_LEN, SchemeId, SuiteId};

use pqmote_checks::vectors::{Effort, Tally, each_file_ending};

type Schedule = hazmat::KeySchedule<Aes128Gcm>;

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    each_file_ending("json", folder, |path, name| {
        let file = tls::read(path).context(name.to_owned())?;
        let groups = file.named_groups.iter().map(group);
        let schemes = file.signature_schemes.iter().map(scheme);
        Ok(groups.chain(schemes).chain([trace(name, &file)]).sum())
    })
}

fn group(row: &CodePoint) -> Tally {
    fn describe<G: Group>() -> (String, u16, [usize; 3]) {
        let lengths = [G::Exchange::OFFER_LEN, G::Exchange::REPLY_LEN, G::Exchange::SHARED_LEN];
        (G::ID.to_string(), G::ID.code(), lengths)
    }
    let ours = [
        describe::<MlKem512>(),
        describe::<MlKem768>(),
        describe::<MlKem1024>(),
        describe::<X25519MlKem768>(),
        describe::<X25519>(),
        describe::<SecP256r1MlKem768>(),
    ];
    let lengths = [row.client_share_bytes, row.server_share_bytes, row.shared_secret_bytes];
    let found = ours.iter().find(|(name, ..)| *name == row.name);
    found.map_or(Tally::SKIPPED, |(_, code, ours)| code_point(row, *code, *ours == lengths))
}

fn scheme(row: &CodePoint) -> Tally {
    let ours = [SchemeId::ML_DSA_44, SchemeId::ML_DSA_65, SchemeId::ML_DSA_87];
    let found = ours.iter().find(|id| id.to_string() == row.name);
    found.map_or(Tally::SKIPPED, |id| code_point(row, id.code(), true))
}

fn code_point(row: &CodePoint, code: u16, lengths_agree: bool) -> Tally {
    let agrees = u16::from_str_radix(&row.value, 16) == Ok(code) && lengths_agree;
    Tally::of(&row.name, agrees.then_some(()).context("another number or length"))
}

fn trace(name: &str, file: &tls::File) -> Tally {
    if file.cipher_suite != SuiteId::AES_128_GCM.to_string() || file.group != "x25519" {
        return file.steps.iter().map(|_| Tally::SKIPPED).sum();
    }
    let [a, b, c, d] = &mut [(); 4].map(|()| vec![0; FULL_RECORD_LEN]);
    let mut replay = Replay {
        schedule: Schedule::default(),
        offer: Vec::new(),
        shared: Vec::new(),
        secrets: BTreeMap::new(),
        records: [Records::new(a, b), Records::new(c, d)],
    };
    let run_step = |step: &Step| match replay.step(step) {
        Ok(Outcome::Input) => Tally::default(),
        Ok(Outcome::Unknown) => Tally::SKIPPED,
        outcome => Tally::of(format!("{name}, {} {}", step.side, step.action), outcome.map(drop)),
    };
    file.steps.iter().map(run_step).sum()
}

enum Outcome {
    Checked,
    /// The step has nothing to compare.
    Input,
    Unknown,
}

struct Replay<'a> {
    schedule: Schedule,
    offer: Vec<u8>,
    shared: Vec<u8>,
    /// By their labels.
    secrets: BTreeMap<String, Digest>,
    /// From the client, and from the server.
    records: [Records<'a, Aes128Gcm>; 2],
}

fn expect(step: &Step, name: &str, ours: &[u8]) -> Result<Outcome> {
    ensure!(step.get(name)? == ours, "another {name}");
    Ok(Outcome::Checked)
}

impl Replay<'_> {
    fn step(&mut self, step: &Step) -> Result<Outcome> {
        let side = usize::from(step.side == "server");
        let words: Vec<_> = step.action.split(' ').collect();
        let label = step.action.split('"').nth(1).unwrap_or_default();
        match (&words[..], label.trim_start_matches("tls13 ")) {
            (["derive", direction, "traffic", "keys", "for", stage, ..], _) => {
                self.traffic_keys(step, side, *direction == "write", stage)
            }
            _ if !step.has_values() => Ok(Outcome::Input),
            (["create", ..], _) => self.key_pair(step, side),
            (["construct", _, "NewSessionTicket", ..], _) => Ok(Outcome::Input),
            (["construct", _, message, ..], _) => {
                self.schedule.absorb(step.get(message)?);
                Ok(Outcome::Input)
            }
            (["send", kind, "record"], _) => self.record(step, side, kind),
            (["extract", ..], stage) => expect(step, "secret", self.at(stage).secret()),
            (["derive", _, _, next, ..], "derived") => {
                let stage = if *next == "master" { "handshake" } else { "early" };
                expect(step, "expanded", &self.at(stage).salt())
            }
            (["derive", "secret", ..], label) => self.derive(step, label),
            (["calculate", "finished", ..], _) => {
                let secret = self.secrets.get(&format!("{} hs traffic", ["c", "s"][side]));
                let secret = secret.context("its secret has not been derived")?;
                expect(step, "finished", &self.schedule.finished(secret))
            }
            (["generate", ..], "resumption") => {
                let secret = self.secrets.get("res master").context("no master secret")?;
                let ours = Schedule::expand(secret, b"resumption", step.get("hash")?, 32);
                expect(step, "expanded", &ours.context("too long to expand")?)
            }
            _ => Ok(Outcome::Unknown),
        }
    }

    fn key_pair(&mut self, step: &Step, side: usize) -> Result<Outcome> {
        let (rng, out) = (&mut ReplayRng(step.get("private key")?), &mut [0; 32]);
        if side == 0 {
            self.offer = X25519::offer(rng, out)?.1.into();
        } else {
            self.shared = X25519::reply(&self.offer, rng, out)?.0.expose().into();
        }
        expect(step, "public key", out)
    }

    /// The trace extracts each secret earlier than a connection does, so this does it apart.
    fn at(&self, stage: &str) -> Schedule {
        if stage == "early" {
            return Schedule::early_secret();
        }
        let mut schedule = Schedule::default();
        schedule.mix_in(&self.shared);
        if stage == "master" {
            schedule.application_secrets();
        }
        schedule
    }

    fn derive(&mut self, step: &Step, label: &str) -> Result<Outcome> {
        if !self.secrets.contains_key(label) {
            let both = |stage| ["c", "s"].map(|side| format!("{side} {stage} traffic")).into_iter();
            if label.ends_with("hs traffic") {
                self.schedule.mix_in(&self.shared);
                self.secrets.extend(both("hs").zip(self.schedule.handshake_secrets()));
            } else if label.ends_with("ap traffic") {
                self.secrets.extend(both("ap").zip(self.schedule.application_secrets()));
            } else {
                self.secrets.insert(label.into(), self.schedule.derive(label.as_bytes()));
            }
        }
        expect(step, "expanded", self.secrets.get(label).context("an unknown secret")?)
    }

    fn traffic_keys(
        &mut self,
        step: &Step,
        side: usize,
        writes: bool,
        stage: &str,
    ) -> Result<Outcome> {
        let sender = if writes { side } else { 1 - side };
        let stage = if stage == "handshake" { "hs" } else { "ap" };
        let secret = self.secrets.get(&format!("{} {stage} traffic", ["c", "s"][sender]));
        let secret = secret.context("its secret has not been derived")?;
        if writes {
            self.records[side].install(secret);
        }
        if !step.has_values() {
            return Ok(Outcome::Input);
        }
        let [key, iv] = Schedule::key_and_iv(secret);
        expect(step, "key expanded", &key)?;
        expect(step, "iv expanded", &iv)
    }

    fn record(&mut self, step: &Step, side: usize, kind: &str) -> Result<Outcome> {
        let kind = match kind {
            "alert" => 21,
            "handshake" => 22,
            _ => 23,
        };
        let (payload, record) = (step.get("payload")?, step.get("complete record")?);
        let mut ours = self.records[side].seal(kind, payload)?.to_vec();
        // The record of a first ClientHello may say TLS 1.0 or 1.2 (RFC 8446, section 5.1).
        if side == 0 && record.starts_with(&[22, 3, 1]) {
            ours[2] = 1;
        }
        ensure!(self.records[side].open(record)? == (kind, payload), "another payload");
        expect(step, "complete record", &ours)
    }
}
