//! A device that can reboot, and a line on which time passes only when nothing else happens.

use pqmote_counter::Counter;
use pqmote_link::{Address, Buffers, Config, Counters, Event, Link, Outcome, Refusal, Step};
use pqmote_lms::{SigningKey, VerifyingKey};
use pqmote_sig::{NoRng, Signer, Verifier};
use pqmote_testkit::hash::Sha256;
use pqmote_testkit::link::{burst, to_be_signed};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{MockFlash, RamStore};

pub const A: Address = Address(*b"device A");
pub const B: Address = Address(*b"device B");
pub const BUFFER_LEN: usize = 2600;

pub type Flash = MockFlash<4, 1, 256>;
pub type TestLink = Link<'static, dyn Verifier, Counter<Flash>>;

/// An event that owns its payload, or a failure to store the peer's counter.
#[derive(Debug, Clone, PartialEq)]
pub enum Seen {
    Received(u64, Vec<u8>),
    Refused(Refusal),
    Sent(u64, Outcome),
    StoreFailed,
}

impl From<Event<'_>> for Seen {
    fn from(event: Event<'_>) -> Self {
        match event {
            Event::Received { counter, payload, .. } => Self::Received(counter, payload.into()),
            Event::Refused(refusal) => Self::Refused(refusal),
            Event::Sent { counter, outcome, .. } => Self::Sent(counter, outcome),
            other => panic!("unknown {other:?}"),
        }
    }
}

pub fn key_of(address: Address) -> TestKey<Sha256> {
    TestKey::new(Sha256, params(&[(5, 4)]), u64::from_be_bytes(address.0))
}

pub fn signer_of(address: Address, leaf: u64) -> SigningKey<'static, Sha256, RamStore> {
    SigningKey::new(key_of(address).private_with(Sha256), RamStore::at(leaf))
}

pub fn public_key_of(address: Address) -> &'static dyn Verifier {
    Box::leak(Box::new(VerifyingKey::hss(Sha256, key_of(address).public_key().leak()).unwrap()))
}

/// A message signed with the key of `signer`, whatever it says of its sender.
pub fn message(signer: Address, route: [Address; 2], counter: u64, payload: &[u8]) -> Vec<u8> {
    let signed = to_be_signed(route[0].0, route[1].0, counter, payload);
    [signed.clone(), key_of(signer).sign_at(counter % 32, &signed)].concat()
}

pub fn provisioned(sent: u64) -> Flash {
    let flash = Flash::new(4);
    Counter::provision(flash.clone(), 0..512, sent, []).unwrap();
    Counter::provision(flash.clone(), 512..1024, 0, []).unwrap();
    flash
}

pub fn counters(flash: &Flash) -> Counters<Counter<Flash>> {
    let open = |pages| Counter::open(flash.clone(), pages).unwrap();
    Counters { sent: open(0..512), received: open(512..1024) }
}

fn boot(config: Config, peer_key: &'static dyn Verifier, flash: &Flash) -> TestLink {
    let buffers = Box::leak(Box::new(Buffers::<BUFFER_LEN, BUFFER_LEN>::new()));
    Link::new(config, peer_key, counters(flash), buffers).unwrap()
}

pub struct Device {
    pub link: TestLink,
    pub key: SigningKey<'static, Sha256, RamStore>,
    pub flash: Flash,
    config: Config,
    peer_key: &'static dyn Verifier,
    /// It starts where a clock is about to wrap.
    now_ms: u32,
    seen: Vec<Seen>,
}

impl Device {
    pub fn new(config: Config) -> Self {
        Self::with(config, public_key_of(config.peer), provisioned(0))
    }

    pub fn with(config: Config, peer_key: &'static dyn Verifier, flash: Flash) -> Self {
        let key = signer_of(config.local, 0);
        let link = boot(config, peer_key, &flash);
        Self { link, key, flash, config, peer_key, now_ms: u32::MAX - 1500, seen: Vec::new() }
    }

    pub fn reboot(&mut self) {
        self.flash.power_on();
        self.link = boot(self.config, self.peer_key, &self.flash);
    }

    pub fn send(&mut self, payload: &[u8]) -> u64 {
        self.link.send(&mut self.key, &mut NoRng, payload).unwrap()
    }

    pub fn signatures(&mut self) -> u64 {
        32 - self.key.remaining().unwrap()
    }

    pub fn longest_payload(&self) -> usize {
        BUFFER_LEN - pqmote_link::message_len(0, self.key.max_signature_len())
    }

    /// Feeds `bytes` and runs until idle. Returns the frames to transmit.
    pub fn hear(&mut self, mut bytes: &[u8]) -> Vec<Vec<u8>> {
        let mut frames = Vec::new();
        loop {
            match self.link.step(self.now_ms) {
                Ok(Step::Transmit(frame)) => frames.push(frame.into()),
                Ok(Step::Event(event)) => self.seen.push(event.into()),
                Ok(Step::Idle { .. }) if bytes.is_empty() => return frames,
                Ok(Step::Idle { .. }) => {
                    let taken = self.link.receive(bytes);
                    assert!(taken > 0);
                    bytes = &bytes[taken..];
                }
                Err(_) => self.seen.push(Seen::StoreFailed),
            }
        }
    }

    pub fn hear_message(&mut self, message: &[u8]) -> Vec<Seen> {
        self.hear(&burst(9, message));
        self.seen()
    }

    pub fn pass(&mut self, ms: u32) {
        self.now_ms = self.now_ms.wrapping_add(ms);
    }

    /// The events since the last call.
    pub fn seen(&mut self) -> Vec<Seen> {
        std::mem::take(&mut self.seen)
    }
}

pub fn pair_with(change: impl Fn(&mut Config)) -> (Device, Device) {
    let [a, b] = [Config::new(A, B), Config::new(B, A)].map(|mut config| {
        change(&mut config);
        Device::new(config)
    });
    (a, b)
}

pub fn pair() -> (Device, Device) {
    pair_with(|_| {})
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    ToA,
    ToB,
}

/// Runs until neither end sends. `line` turns each frame into the bytes that arrive. Returns how
/// often the line fell silent for a second.
pub fn run(a: &mut Device, b: &mut Device, mut line: impl FnMut(Way, Vec<u8>) -> Vec<u8>) -> u32 {
    let (mut to_a, mut silences) = (Vec::new(), 0);
    for _ in 0..100_000 {
        let from_a = a.hear(&to_a);
        let to_b: Vec<_> = from_a.into_iter().flat_map(|frame| line(Way::ToB, frame)).collect();
        to_a = b.hear(&to_b).into_iter().flat_map(|frame| line(Way::ToA, frame)).collect();
        if to_a.is_empty() {
            if !a.link.is_sending() && !b.link.is_sending() {
                return silences;
            }
            silences += 1;
            a.pass(1000);
            b.pass(1000);
        }
    }
    panic!("sending never ends")
}

pub fn perfect(_: Way, frame: Vec<u8>) -> Vec<u8> {
    frame
}

pub fn received(counter: u64, payload: &[u8]) -> Seen {
    Seen::Received(counter, payload.into())
}

pub fn acknowledged(counter: u64) -> Seen {
    Seen::Sent(counter, Outcome::Acknowledged)
}
