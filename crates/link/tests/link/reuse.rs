//! A sender that has lost its counter, told apart from one that has lost an answer.

use pqmote_link::{Config, Outcome, Refusal};
use pqmote_testkit::link::{Frame, burst, kind};

use crate::support::*;

/// Many bursts to a message, and one.
const SHAPES: [(u8, u8); 2] = [(20, 8), (244, 255)];

fn sender((packet_len, frames): (u8, u8), sent: u64) -> Device {
    let mut config = Config::new(A, B);
    (config.packet_len, config.burst) = (packet_len, frames);
    let mut a = Device::with(config, public_key_of(B), provisioned(sent));
    a.key = signer_of(A, 20);
    a
}

/// It has accepted message 5.
fn receiver() -> Device {
    let (_, mut b) = pair();
    assert_eq!(b.hear_message(&message(A, [A, B], 5, b"open")), [received(5, b"open")]);
    b
}

/// Runs until `a` has its outcome. Answer number `lost` never arrives, and `b` reboots after it has
/// given answer number `reboot`. Returns how many answers there were.
fn run_with(a: &mut Device, b: &mut Device, lost: Option<usize>, reboot: Option<usize>) -> usize {
    let (mut answer, mut count) = (Vec::new(), 0);
    loop {
        let frames = a.hear(&answer).concat();
        if !a.link.is_sending() {
            return count;
        }
        answer = b.hear(&frames).concat();
        if reboot == Some(count) {
            b.reboot();
        }
        if lost == Some(count) {
            answer.clear();
            a.pass(1000);
        }
        count += 1;
    }
}

#[test]
fn a_reused_counter_is_reported_as_refused_whatever_is_lost_and_whenever_the_receiver_reboots() {
    let moments = || [None, Some(0), Some(1), Some(8)].into_iter();
    let mishaps = || moments().flat_map(|lost| moments().map(move |reboot| (lost, reboot)));
    for (shape, (lost, reboot)) in SHAPES.into_iter().flat_map(|it| mishaps().map(move |m| (it, m)))
    {
        // The same command, given a second time, is not delivered either.
        for (payload, has_rebooted) in [(b"shut", false), (b"shut", true), (b"open", false)] {
            let (mut a, mut b) = (sender(shape, 4), receiver());
            if has_rebooted {
                b.reboot();
            }
            a.send(payload);
            run_with(&mut a, &mut b, lost, reboot);
            assert_eq!(a.seen(), [Seen::Sent(5, Outcome::Refused)], "{lost:?} {reboot:?}");
            assert!(b.seen().iter().all(|seen| *seen == Seen::Refused(Refusal::Replayed)));

            a.send(b"next");
            run(&mut a, &mut b, perfect);
            assert_eq!((a.seen(), b.seen()), (vec![acknowledged(6)], vec![received(6, b"next")]));
        }
    }
}

#[test]
fn a_sender_that_is_far_behind_hears_the_truth_about_each_message() {
    for shape in SHAPES {
        let (mut a, mut b) = (sender(shape, 2), receiver());
        b.reboot();
        for _ in 3..=6 {
            a.send(b"shut");
            run(&mut a, &mut b, perfect);
        }
        let refused = (3..=5).map(|counter| Seen::Sent(counter, Outcome::Refused));
        assert_eq!(a.seen(), Vec::from_iter(refused.chain([acknowledged(6)])));
    }
}

#[test]
fn a_message_whose_acknowledgement_is_lost_is_acknowledged_also_after_a_reboot() {
    for shape in SHAPES {
        let start = || {
            let mut a = sender(shape, 5);
            a.send(b"shut");
            (a, receiver())
        };
        let (mut a, mut b) = start();
        let last = run_with(&mut a, &mut b, None, None) - 1;
        for reboot in [None, Some(last)] {
            let (mut a, mut b) = start();
            run_with(&mut a, &mut b, Some(last), reboot);
            assert_eq!(a.link.resend(), Some(6));
            run(&mut a, &mut b, perfect);
            assert_eq!(a.seen(), [acknowledged(6), acknowledged(6)]);
            let seen = b.seen();
            assert_eq!(seen[0], received(6, b"shut"));
            assert!(seen[1..].iter().all(|seen| *seen == Seen::Refused(Refusal::Replayed)));
        }
    }
}

#[test]
fn a_running_receiver_says_accepted_only_of_the_payload_that_it_delivered() {
    let mut b = receiver();
    for (payload, expected) in [(b"shut", kind::REFUSED), (b"open", kind::ACCEPTED)] {
        let answers = b.hear(&burst(5, &message(A, [A, B], 5, payload)));
        assert_eq!(Frame::decode(&answers.concat()).unwrap().kind, expected);
    }
}

#[test]
fn only_the_first_message_after_a_start_takes_a_second_burst() {
    let (mut a, mut b) = (sender(SHAPES[1], 5), receiver());
    for answers in [2, 1, 1] {
        a.send(b"shut");
        assert_eq!(run_with(&mut a, &mut b, None, None), answers);
    }
}

#[test]
fn the_start_of_an_old_message_does_not_vouch_for_a_reused_counter() {
    let ((_, mut b), shape) = (pair(), (20, 8));
    let mut a = sender(shape, 4);
    a.send(&[7; 200]);
    run(&mut a, &mut b, perfect);
    assert_eq!(b.seen(), [received(5, &[7; 200])]);
    b.reboot();
    a.link.resend();
    b.hear(&a.hear(&[])[..4].concat());

    // The third frame has the new length, and is lost.
    let (mut a, mut frames) = (sender(shape, 4), 0);
    a.send(b"shut");
    run(&mut a, &mut b, |way, frame| {
        frames += usize::from(way == Way::ToB);
        if way == Way::ToB && frames == 3 { Vec::new() } else { frame }
    });
    assert_eq!(a.seen(), [Seen::Sent(5, Outcome::Refused)]);
}
