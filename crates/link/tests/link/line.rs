//! Lost, repeated, reordered and damaged bytes.

use pqmote_link::Refusal;
use pqmote_sig::VerifyError;
use pqmote_testkit::link::{Frame, HEADER_LEN, kind};
use pqmote_testkit::{SeededRng, seeded};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn every_packet_size_is_filled_and_never_exceeded() {
    for packet_len in [20, 21, 23, 64, 182, 243, 244] {
        let (mut a, mut b) = pair_with(|config| config.packet_len = packet_len);
        let longest = vec![0xFF; a.longest_payload()];
        for (counter, payload) in (1..).zip([&[][..], &[0; 40], &longest]) {
            let mut widest = 0;
            a.send(payload);
            let silences = run(&mut a, &mut b, |_, frame| {
                widest = widest.max(frame.len());
                frame
            });
            assert_eq!((widest, silences), (packet_len.into(), 0));
            assert_eq!(b.seen(), [received(counter, payload)]);
            assert_eq!(a.seen(), [acknowledged(counter)]);
        }
    }
}

#[test]
fn any_one_frame_can_be_lost_repeated_cut_or_damaged() {
    let faults: [fn(Vec<u8>) -> Vec<u8>; 5] = [
        |_| vec![],
        |frame| frame.repeat(2),
        |frame| frame[..frame.len() - 1].into(),
        |frame| frame[3..].into(),
        |frame| [&frame[..4], &[frame[4] ^ 0x10], &frame[5..]].concat(),
    ];
    let (mut a, mut b) = pair_with(|config| (config.packet_len, config.burst) = (100, 4));
    let (blank, mut frames) = (b.flash.fork(), 0);
    a.send(b"once");
    run(&mut a, &mut b, |_, frame| {
        frames += 1;
        frame
    });
    a.seen();
    for (victim, fault) in (1..=frames).flat_map(|victim| faults.map(|fault| (victim, fault))) {
        b.flash = blank.fork();
        b.reboot();
        b.seen();
        assert_eq!(a.link.resend(), Some(1));
        let mut number = 0;
        run(&mut a, &mut b, |_, frame| {
            number += 1;
            if number == victim { fault(frame) } else { frame }
        });
        assert_eq!(b.seen(), [received(1, b"once")], "frame {victim}");
        assert_eq!(a.seen(), [acknowledged(1)], "frame {victim}");
    }
    assert_eq!(a.signatures(), 1);
}

#[test]
fn repeated_frames_cause_no_extra_bursts() {
    let [once, twice] = [1, 2].map(|copies| {
        let ((mut a, mut b), mut fragments) = (pair(), 0);
        a.send(b"echo");
        run(&mut a, &mut b, |way, frame| {
            fragments += usize::from(way == Way::ToB);
            frame.repeat(copies)
        });
        assert_eq!(b.seen(), [received(1, b"echo")]);
        fragments
    });
    assert_eq!(once, twice);
}

#[test]
fn noise_longer_than_any_frame_is_skipped() {
    let (mut a, mut b) = pair();
    for (counter, len) in (1..).zip([1, 243, 244, 245, 5000]) {
        assert!(b.hear(&vec![0x55; len]).is_empty());
        a.send(b"after noise");
        run(&mut a, &mut b, perfect);
        assert_eq!(b.seen(), [received(counter, b"after noise")]);
    }
}

#[test]
fn damage_that_passes_the_crc_is_refused_and_mended_without_a_signature() {
    let ((mut a, mut b), mut is_first) = (pair(), true);
    a.send(b"valve 1");
    run(&mut a, &mut b, |way, bytes| {
        let mut frame = Frame::decode(&bytes).unwrap();
        if way == Way::ToB && usize::from(frame.position) == HEADER_LEN && is_first {
            (frame.body[6], is_first) = (b'2', false);
        }
        frame.encode()
    });
    let refused = Seen::Refused(Refusal::Signature(VerifyError::Mismatch));
    assert_eq!(b.seen(), [refused, received(1, b"valve 1")]);
    assert_eq!((a.seen(), a.signatures()), (vec![acknowledged(1)], 1));
}

#[test]
fn the_answer_to_an_older_message_with_the_same_tag_is_not_believed() {
    let (mut a, mut b) = pair_with(|config| config.burst = 255);
    a.send(b"first");
    run(&mut a, &mut b, perfect);
    a.flash = provisioned(32);
    a.reboot();
    assert_eq!(a.send(b"later"), 33);
    let mut is_first = true;
    run(&mut a, &mut b, |_, frame| if std::mem::take(&mut is_first) { vec![] } else { frame });
    assert_eq!(b.seen(), [received(1, b"first"), received(33, b"later")]);
}

#[test]
fn a_fragment_past_the_end_of_any_message_is_ignored() {
    let (_, mut b) = pair();
    let frame = Frame { kind: kind::END_OF_MESSAGE, tag: 0, position: 65_530, body: vec![1; 13] };
    assert!(b.hear(&frame.encode()).is_empty());
    assert_eq!(b.seen(), []);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn both_ends_get_each_message_once_over_a_bad_line(
        seed: u64,
        packet_len in 20..=244u8,
        burst in 1..=16u8,
    ) {
        let (mut a, mut b) = pair_with(|config| {
            (config.packet_len, config.burst, config.retries) = (packet_len, burst, 30);
        });
        let (mut rng, mut held) = (SeededRng::new(seed), [vec![], vec![]]);
        for counter in 1..=3 {
            let payloads = [rng.bytes(counter as usize * 50), rng.bytes(7)];
            a.send(&payloads[0]);
            b.send(&payloads[1]);
            run(&mut a, &mut b, |way, mut frame| {
                let [fault, place, value] = rng.bytes(3)[..] else { unreachable!() };
                let place = usize::from(place) % frame.len();
                match fault % 40 {
                    0 => frame.clear(),
                    1 => frame = frame.repeat(2),
                    2 => _ = frame.remove(place),
                    3 => frame.insert(place, frame[place]),
                    4 => frame[place] = value,
                    5 => std::mem::swap(&mut frame, &mut held[way as usize]),
                    _ => {}
                }
                frame
            });
            for (device, payload) in [(&mut b, &payloads[0]), (&mut a, &payloads[1])] {
                let mut seen = device.seen();
                seen.retain(|event| !matches!(event, Seen::Refused(_)));
                seen.sort_by_key(|event| matches!(event, Seen::Sent(..)));
                prop_assert_eq!(seen, [received(counter, payload), acknowledged(counter)]);
                prop_assert_eq!(device.signatures(), counter);
            }
        }
    }
}
