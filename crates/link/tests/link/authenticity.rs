//! Replayed, reflected, misdirected and altered messages.

use pqmote_link::{Address, Config, Outcome, Refusal};
use pqmote_sig::{FormatError, VerifyError};
use pqmote_testkit::link::{HEADER_LEN, burst};

use crate::support::*;

const C: Address = Address(*b"device C");
const MISMATCH: Seen = Seen::Refused(Refusal::Signature(VerifyError::Mismatch));

#[test]
fn replays_and_older_messages_are_refused_and_gaps_are_not() {
    let (_, mut b) = pair();
    let [zero, one, two, late] =
        [0, 1, 2, u64::MAX].map(|counter| message(A, [A, B], counter, b"x"));
    let replayed = [Seen::Refused(Refusal::Replayed)];
    assert_eq!(b.hear_message(&zero), replayed);
    assert_eq!(b.hear_message(&two), [received(2, b"x")]);
    for _ in 0..2 {
        assert_eq!(b.hear_message(&two), replayed);
        assert_eq!(b.hear_message(&one), replayed);
        b.reboot();
    }
    assert_eq!(b.hear_message(&late), [received(u64::MAX, b"x")]);
    assert_eq!(b.hear_message(&late), replayed);
}

#[test]
fn a_reflection_is_refused_even_if_both_ends_have_one_key() {
    let mut a = Device::with(Config::new(A, B), public_key_of(A), provisioned(0));
    a.send(b"unlock");
    let mut echo = Vec::new();
    while a.link.is_sending() {
        echo = a.hear(&echo).concat();
    }
    let mut seen = a.seen();
    assert_eq!(seen.pop(), Some(Seen::Sent(1, Outcome::Refused)));
    assert_eq!(seen, vec![Seen::Refused(Refusal::Reflected); 9]);

    let mut turned = message(A, [A, B], 1, b"unlock");
    turned[13..29].rotate_left(8);
    assert_eq!(a.hear_message(&turned), [MISMATCH]);
}

#[test]
fn a_message_of_another_pair_is_refused() {
    let (_, mut b) = pair();
    let mut for_c = message(A, [A, C], 1, b"x");
    assert_eq!(b.hear_message(&for_c), [Seen::Refused(Refusal::WrongReceiver)]);
    for_c[21..29].copy_from_slice(&B.0);
    assert_eq!(b.hear_message(&for_c), [MISMATCH]);
    let from_c = message(A, [C, B], 1, b"x");
    assert_eq!(b.hear_message(&from_c), [Seen::Refused(Refusal::WrongSender)]);
    assert_eq!(b.hear_message(&message(C, [A, B], 1, b"x")), [MISMATCH]);
}

#[test]
fn nothing_altered_is_delivered_or_touches_the_flash() {
    let (_, mut b) = pair();
    let (genuine, work) = (message(A, [A, B], 5, b"payload"), b.flash.work());
    let signed_bits = (HEADER_LEN + 7) * 8;
    for bit in (0..signed_bits).chain((signed_bits..genuine.len() * 8).step_by(397)) {
        let mut altered = genuine.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert!(matches!(b.hear_message(&altered)[..], [Seen::Refused(_)]), "bit {bit}");
    }
    assert_eq!(b.flash.work(), work);
    assert_eq!(b.hear_message(&genuine), [received(5, b"payload")]);
}

#[test]
fn a_malformed_message_is_refused_for_its_cause() {
    let (_, mut b) = pair();
    let genuine = message(A, [A, B], 1, b"payload");
    for len in 1..HEADER_LEN + 7 {
        assert_eq!(b.hear_message(&genuine[..len]), [Seen::Refused(Refusal::Truncated)]);
    }
    for (bytes, refusal) in [
        ([b"pqmote-link/2", &genuine[13..]].concat(), Refusal::UnknownLabel),
        (genuine[..genuine.len() - 1].into(), Refusal::Signature(FormatError::Truncated.into())),
        ([&genuine[..], &[0]].concat(), Refusal::Signature(FormatError::TrailingBytes.into())),
        (message(A, [A, B], 1, &vec![7; b.longest_payload() + 1]), Refusal::TooLong),
        (vec![1; 60_000], Refusal::TooLong),
    ] {
        assert_eq!(b.hear_message(&bytes), [Seen::Refused(refusal)]);
    }
    assert_eq!(b.hear_message(&genuine), [received(1, b"payload")]);
}

#[test]
fn a_payload_is_not_overwritten_by_the_bytes_behind_it() {
    let (_, mut b) = pair();
    let forged = message(C, [A, B], 2, b"forged");
    b.hear(&[burst(1, &message(A, [A, B], 1, b"signed")), burst(2, &forged)].concat());
    assert_eq!(b.seen(), [received(1, b"signed"), MISMATCH]);
}
