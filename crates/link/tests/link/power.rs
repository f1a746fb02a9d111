//! Either end loses power.

use pqmote_link::{Config, Refusal, SendError};
use pqmote_sig::NoRng;
use pqmote_testkit::Tear;
use pqmote_testkit::link::burst;

use crate::support::*;

#[test]
fn a_cut_at_any_byte_of_storing_the_counter_delivers_at_most_once() {
    let (_, mut b) = pair();
    let (blank, genuine) = (b.flash.fork(), message(A, [A, B], 1, b"x"));
    let before = b.flash.work();
    b.hear_message(&genuine);
    let work = b.flash.work() - before;

    let mut lost = 0;
    for (bytes, tear) in (0..work).zip(Tear::ALL.into_iter().cycle()) {
        b.flash = blank.fork();
        b.reboot();
        b.flash.cut_after(bytes, tear);
        assert!(b.hear(&burst(1, &genuine)).is_empty(), "it was acknowledged");
        assert_eq!(b.seen(), [Seen::StoreFailed]);
        b.reboot();
        let replayed = [Seen::Refused(Refusal::Replayed)];
        let again = b.hear_message(&genuine);
        lost += u64::from(again == replayed);
        assert!(again == replayed || again == [received(1, b"x")]);
        b.reboot();
        assert_eq!(b.hear_message(&genuine), replayed);
    }
    assert!(0 < lost && lost < work, "both outcomes should occur");
}

#[test]
fn a_message_is_delivered_once_the_flash_works_again() {
    let (mut a, mut b) = pair();
    let (flash, mut has_failed) = (b.flash.clone(), false);
    a.send(b"x");
    run(&mut a, &mut b, |_, frame| {
        has_failed |= flash.power_on();
        if !has_failed {
            flash.cut_after(0, Tear::Untouched);
        }
        frame
    });
    assert_eq!(b.seen(), [Seen::StoreFailed, received(1, b"x")]);
    assert_eq!((a.seen(), a.signatures()), (vec![acknowledged(1)], 1));
}

#[test]
fn the_receiver_can_reboot_after_any_burst() {
    let (mut a, mut b) = pair_with(|config| config.burst = 32);
    for (counter, bursts) in (1..).zip(1..=6) {
        a.send(b"x");
        let mut answer = Vec::new();
        for _ in 0..bursts {
            answer = b.hear(&a.hear(&answer).concat()).concat();
        }
        b.reboot();
        run(&mut a, &mut b, perfect);
        // The sixth burst is the last, and only its acknowledgement is lost.
        let again = (bursts == 6).then_some(Seen::Refused(Refusal::Replayed));
        assert_eq!(b.seen(), Vec::from_iter([received(counter, b"x")].into_iter().chain(again)));
        assert_eq!((a.seen(), a.signatures()), (vec![acknowledged(counter)], counter));
    }
}

#[test]
fn the_sender_goes_on_from_a_new_counter_after_a_reboot_in_mid_message() {
    let (mut a, mut b) = pair();
    a.send(b"cut off");
    b.hear(&a.hear(&[]).concat()[..150]);
    a.reboot();
    assert_eq!(a.link.resend(), None);
    assert_eq!(a.send(b"next"), 2);
    run(&mut a, &mut b, perfect);
    assert_eq!(b.seen(), [received(2, b"next")]);
}

#[test]
fn two_links_on_one_counter_deliver_a_message_once() {
    let (_, mut b) = pair();
    let mut twin = Device::with(Config::new(B, A), public_key_of(A), b.flash.clone());
    let genuine = message(A, [A, B], 1, b"x");
    assert_eq!(b.hear_message(&genuine), [received(1, b"x")]);
    assert_eq!(twin.hear_message(&genuine), [Seen::StoreFailed]);
}

#[test]
fn nothing_is_signed_until_its_counter_is_stored() {
    let (mut a, _) = pair();
    a.flash.cut_after(3, Tear::Noise);
    assert!(matches!(a.link.send(&mut a.key, &mut NoRng, b"x"), Err(SendError::Store(_))));
    assert_eq!((a.signatures(), a.hear(&[]).len()), (0, 0));
}
