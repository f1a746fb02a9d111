//! A link under any input, timing and power cuts: it delivers only what verified, in rising order
//! and after storing the counter, and afterwards it still works. A peer that uses the last counter
//! again is told that it was refused.
//!
//! The input is the packet length, the burst, and then operations. Each is a code, a length and so
//! many bytes. The signature is one byte, so that the fuzzer finds messages that are accepted.
//!
//! | Code, modulo 8 | Operation |
//! | --- | --- |
//! | 0 | Feed the bytes as they are |
//! | 1, 2 | Feed them as a frame, with its CRC |
//! | 3 | Send them |
//! | 4 | Send the last message again |
//! | 5 | Let a second pass |
//! | 6 | Make the counters fail, or work again |
//! | 7 | Reboot |

use std::cell::{Cell, RefCell};
use std::convert::Infallible;

use pqmote_link::{Address, Buffers, Config, CounterStore, Counters, Event, Link, Outcome, Step};
use pqmote_sig::{Context, NoRng, Signer, TryCryptoRng, Verifier, VerifyError};
use pqmote_testkit::link::{kind, to_be_signed};

const LOCAL: Address = Address([1; 8]);
const PEER: Address = Address([2; 8]);
const SIGNATURE: u8 = 0x2A;

/// It remembers the last message that it accepted.
#[derive(Default)]
struct Key(RefCell<Option<Vec<u8>>>);

impl Verifier for Key {
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        _: Context<'_>,
    ) -> Result<(), VerifyError> {
        self.0.replace((signature == [SIGNATURE]).then(|| message.into()));
        self.0.borrow().as_ref().map(drop).ok_or(VerifyError::Mismatch)
    }
}

impl Signer for Key {
    type Error = Infallible;

    fn max_signature_len(&self) -> usize {
        2
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        _: &[u8],
        _: Context<'_>,
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Infallible> {
        out[1] = SIGNATURE;
        Ok(&out[1..2])
    }
}

struct Store<'a> {
    value: &'a Cell<u64>,
    fails: &'a Cell<bool>,
}

impl CounterStore for Store<'_> {
    type Error = ();

    fn value(&self) -> u64 {
        self.value.get()
    }

    fn advance(&mut self, value: u64) -> Result<(), ()> {
        assert!(value > self.value.get());
        if self.fails.get() {
            return Err(());
        }
        self.value.set(value);
        Ok(())
    }
}

/// What outlives a reboot.
#[derive(Default)]
struct Device {
    peer_key: Key,
    sent: Cell<u64>,
    received: Cell<u64>,
    fails: Cell<bool>,
    delivered: Cell<u64>,
    outcome: Cell<Option<Outcome>>,
    now_ms: Cell<u32>,
}

type Running<'a> = Link<'a, Key, Store<'a>>;

impl Device {
    fn boot<'a>(&'a self, config: Config, buffers: &'a mut Buffers<200, 200>) -> Running<'a> {
        let store = |value| Store { value, fails: &self.fails };
        let counters = Counters { sent: store(&self.sent), received: store(&self.received) };
        Link::new(config, &self.peer_key, counters, buffers).unwrap()
    }

    fn pass_a_second(&self) {
        self.now_ms.set(self.now_ms.get().wrapping_add(1000));
    }

    /// Returns what the link transmits.
    fn hear(&self, link: &mut Running<'_>, config: &Config, mut bytes: &[u8]) -> Vec<u8> {
        let (mut out, sent) = (Vec::new(), self.sent.get());
        loop {
            match link.step(self.now_ms.get()) {
                Ok(Step::Transmit(frame)) => {
                    assert!(frame.len() <= config.packet_len.into());
                    assert_eq!(frame.iter().position(|&byte| byte == 0), Some(frame.len() - 1));
                    out.extend(frame);
                }
                Ok(Step::Event(Event::Received { counter, payload, .. })) => {
                    let (number, len) =
                        (counter.to_be_bytes(), (payload.len() as u16).to_be_bytes());
                    let (from, to) = (config.peer.0, config.local.0);
                    let signed = [&b"pqmote-link/1"[..], &from, &to, &number, &len, payload];
                    assert_eq!(self.peer_key.0.take(), Some(signed.concat()));
                    assert_eq!(self.received.get(), counter);
                    assert!(counter > self.delivered.replace(counter));
                }
                Ok(Step::Idle { .. }) if bytes.is_empty() => break,
                Ok(Step::Idle { .. }) => bytes = &bytes[link.receive(bytes)..],
                Ok(Step::Event(Event::Sent { outcome, .. })) => self.outcome.set(Some(outcome)),
                Ok(Step::Event(_)) => {}
                Err(()) => assert!(self.fails.get()),
            }
        }
        assert_eq!(self.sent.get(), sent);
        out
    }
}

fn framed(bytes: &[u8]) -> Vec<u8> {
    let crc = crc::Crc::<u16>::new(&crc::CRC_16_IBM_SDLC).checksum(bytes);
    [cobs::encode_vec(&[bytes, &crc.to_le_bytes()].concat()), vec![0]].concat()
}

pub fn check(input: &[u8]) {
    let [packet_len, burst, ref operations @ ..] = *input else { return };
    let mut config = Config::new(LOCAL, PEER);
    (config.packet_len, config.burst) = (packet_len.clamp(20, 244), burst.max(1));
    let (device, mut buffers) = (Device::default(), Buffers::new());
    let (mut link, mut operations) = (device.boot(config, &mut buffers), operations);

    while let [code, len, ref rest @ ..] = *operations {
        let (bytes, mut heard) = (&rest[..rest.len().min(len.into())], Vec::new());
        operations = &rest[bytes.len()..];
        match code % 8 {
            0 => heard = bytes.into(),
            1 | 2 => heard = framed(bytes),
            3 => _ = link.send(&mut Key::default(), &mut NoRng, bytes),
            4 => _ = link.resend(),
            5 => device.pass_a_second(),
            6 => device.fails.set(!device.fails.get()),
            _ => link = device.boot(config, &mut buffers),
        }
        device.hear(&mut link, &config, &heard);
    }

    // Whatever came before, silence ends the sending, and an honest peer gets through.
    device.fails.set(false);
    for _ in 0..=config.retries {
        device.pass_a_second();
        device.hear(&mut link, &config, &[0]);
    }
    device.pass_a_second();
    device.hear(&mut link, &config, &[]);
    assert!(!link.is_sending());

    let (peer, peer_config) = (Device::default(), Config::new(PEER, LOCAL));
    let last = device.received.get();
    peer.sent.set(last.saturating_sub(1));
    let mut buffers = Buffers::new();
    let mut peer_link = peer.boot(peer_config, &mut buffers);
    while let Ok(counter) = peer_link.send(&mut Key::default(), &mut NoRng, &[7; 150]) {
        let mut answer = Vec::new();
        while peer_link.is_sending() {
            let burst = peer.hear(&mut peer_link, &peer_config, &answer);
            answer = device.hear(&mut link, &config, &burst);
        }
        assert_eq!(device.delivered.get(), counter);
        if counter > last {
            return assert_eq!(peer.outcome.get(), Some(Outcome::Acknowledged));
        }
        assert_eq!(peer.outcome.get(), Some(Outcome::Refused));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let operation = |code: u8, bytes: &[u8]| [&[code, bytes.len() as u8], bytes].concat();
    let frame = |kind: u8, position: u8, body: &[u8]| {
        operation(1, &[&[kind << 5 | 1, 0, position], body].concat())
    };
    let message = [to_be_signed([2; 8], [1; 8], 1, b"fuzz"), vec![0x2A]].concat();
    let receiving = [
        frame(kind::END_OF_BURST, 0, &message[..20]),
        frame(kind::END_OF_MESSAGE, 20, &message[20..]),
        operation(7, &[]),
        frame(kind::END_OF_MESSAGE, 0, &message),
    ];
    let sending = [
        operation(3, b"fuzz"),
        frame(kind::HOLDS, 26, &[0, 13]),
        operation(5, &[]),
        frame(kind::REFUSED, 39, &[]),
        frame(kind::ACCEPTED, 26, &1_u64.to_be_bytes()),
    ];
    [receiving.concat(), sending.concat()].map(|rest| [vec![20, 2], rest].concat()).into()
}
