//! What `send` refuses, how sending ends, and that only `send` signs.

use pqmote_link::{Buffers, Config, ConfigError, Link, Outcome, Refusal, SendError, Step};
use pqmote_sig::NoRng;
use pqmote_testkit::link::{Frame, kind};
use pqmote_testkit::{SeededRng, seeded};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn a_bad_config_is_refused() {
    let error = |change: fn(&mut Config)| {
        let mut config = Config::new(A, B);
        change(&mut config);
        let buffers = &mut Buffers::<0, 0>::new();
        Link::new(config, public_key_of(B), counters(&provisioned(0)), buffers).err()
    };
    assert_eq!(error(|config| config.peer = A), Some(ConfigError::SameAddress));
    assert_eq!(error(|config| config.packet_len = 19), Some(ConfigError::PacketLenOutOfRange));
    assert_eq!(error(|config| config.packet_len = 245), Some(ConfigError::PacketLenOutOfRange));
    assert_eq!(error(|config| config.burst = 0), Some(ConfigError::EmptyBurst));
    assert_eq!(error(|config| config.timeout_ms = 0), Some(ConfigError::ZeroTimeout));
    assert_eq!(error(|config| config.retries = 0), None);
}

#[test]
fn a_message_that_is_too_long_or_too_early_spends_nothing() {
    let (mut a, mut b) = pair();
    let long = vec![0; a.longest_payload() + 1];
    let needed = BUFFER_LEN + 1;
    assert_eq!(a.link.send(&mut a.key, &mut NoRng, &long), Err(SendError::TooLong { needed }));
    assert_eq!(a.send(b"first"), 1);
    assert_eq!(a.link.send(&mut a.key, &mut NoRng, b"second"), Err(SendError::Busy));
    run(&mut a, &mut b, perfect);
    assert_eq!(b.seen(), [received(1, b"first")]);
    assert_eq!((a.signatures(), a.send(b"second")), (1, 2));
}

#[test]
fn the_end_of_the_counter_or_of_the_key_is_an_error() {
    let mut a = Device::with(Config::new(A, B), public_key_of(B), provisioned(u64::MAX));
    assert_eq!(a.link.send(&mut a.key, &mut NoRng, b""), Err(SendError::CounterExhausted));

    let (mut a, mut b) = pair_with(|config| config.packet_len = 244);
    for _ in 0..32 {
        a.send(b"");
        run(&mut a, &mut b, perfect);
    }
    assert_eq!(b.seen().len(), 32);
    assert!(matches!(a.link.send(&mut a.key, &mut NoRng, b""), Err(SendError::Sign(_))));
    assert_eq!((a.link.resend(), a.hear(&[]).len()), (None, 0));
}

#[test]
fn silence_repeats_the_same_bytes_on_time_and_then_ends() {
    let (mut a, mut b) = pair();
    a.send(b"anyone?");
    let first = a.hear(&[]);
    assert_eq!(first.len(), 8);
    for _ in 0..8 {
        a.pass(999);
        assert!(a.hear(&[]).is_empty());
        a.pass(1);
        assert_eq!(a.hear(&[]), first);
    }
    a.pass(1000);
    assert!(a.hear(&[]).is_empty());
    assert_eq!(a.seen(), [Seen::Sent(1, Outcome::TimedOut)]);

    assert_eq!(a.link.resend(), Some(1));
    run(&mut a, &mut b, perfect);
    assert_eq!((b.seen(), a.signatures()), (vec![received(1, b"anyone?")], 1));
}

#[test]
fn an_idle_step_says_how_long_to_sleep() {
    let (mut a, _) = pair();
    assert_eq!(a.link.step(0), Ok(Step::Idle { timeout_ms: None }));
    a.send(b"x");
    while let Ok(Step::Transmit(_)) = a.link.step(50) {}
    assert_eq!(a.link.step(350), Ok(Step::Idle { timeout_ms: Some(700) }));
}

#[test]
fn a_peer_that_always_refuses_gets_a_limited_number_of_tries() {
    let (mut a, _) = pair_with(|config| config.retries = 2);
    let mut b = Device::with(Config::new(B, A), public_key_of(B), provisioned(0));
    a.send(b"x");
    run(&mut a, &mut b, perfect);
    assert!(matches!(b.seen()[..], [_, _, Seen::Refused(Refusal::Signature(_))]));
    assert_eq!((a.seen(), a.signatures()), (vec![Seen::Sent(1, Outcome::Refused)], 1));
}

proptest! {
    #![proptest_config(seeded(32))]

    /// The line answers every burst with well-formed frames of its own choice.
    #[test]
    fn made_up_frames_cause_no_signature_no_write_and_no_other_bytes(seed: u64) {
        let (mut a, _) = pair_with(|config| (config.packet_len, config.burst) = (244, 2));
        let (mut rng, stored) = (SeededRng::new(seed), message(A, [A, B], 1, b"x"));
        // The leaf that `message` used.
        a.key = signer_of(A, 1);
        a.send(b"x");
        let (work, mut answer, mut bursts) = (a.flash.work(), Vec::new(), 0);
        while a.link.is_sending() {
            let mut end = 0;
            for frame in a.hear(&answer).iter().map(|bytes| Frame::decode(bytes).unwrap()) {
                if frame.is_fragment() {
                    end = frame.position + frame.body.len() as u16;
                    prop_assert_eq!(&frame.body[..], &stored[frame.position.into()..end.into()]);
                }
            }
            let [choice, high, low] = rng.bytes(3)[..] else { unreachable!() };
            let (kind, position, body) = match choice % 8 {
                0 => (kind::REFUSED, end, vec![]),
                1 => (kind::ACCEPTED, end, rng.bytes(8)),
                2 => (kind::END_OF_MESSAGE, 0, rng.bytes(low as usize % 200)),
                _ => (kind::HOLDS, end, vec![high % 12, low]),
            };
            answer = Frame { kind, tag: 1, position, body }.encode();
            a.pass(if kind == kind::END_OF_MESSAGE { 1000 } else { 0 });
            bursts += 1;
            prop_assert!(bursts < 5000);
        }
        prop_assert!(!a.seen().iter().any(|event| matches!(event, Seen::Received(..))));
        prop_assert_eq!((a.signatures(), a.flash.work()), (2, work));
    }
}
