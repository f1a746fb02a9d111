//! The tests that every key-exchange scheme must pass. Each panics at the first broken rule.

use std::collections::HashSet;

use pqmote_kex::{Error, KeyExchange, Reusable, SharedSecret};

use crate::{FailingRng, SeededRng};

/// An exchange up to the point where the initiator has the reply.
pub struct Exchange<K: KeyExchange> {
    /// The initiator's secret.
    pub secret: K::Secret,
    /// The first message.
    pub offer: Vec<u8>,
    /// The second message.
    pub reply: Vec<u8>,
    /// The responder's result.
    pub shared: SharedSecret,
}

impl<K: KeyExchange> Exchange<K> {
    /// The same exchange for the same `seed`.
    pub fn new(seed: u64) -> Self {
        let mut rng = SeededRng::new(seed);
        let (mut offer, mut reply) = (vec![0; K::OFFER_LEN], vec![0; K::REPLY_LEN]);
        let (secret, _) = K::offer(&mut rng, &mut offer).expect("an offer");
        let (shared, _) = K::reply(&offer, &mut rng, &mut reply).expect("a reply");
        Self { secret, offer, reply, shared }
    }
}

/// Checks the rules of [`KeyExchange`].
pub fn check<K: KeyExchange>() {
    both_sides_agree_on_a_fresh_secret::<K>();
    only_the_front_of_a_buffer_is_written::<K>();
    short_buffers_are_refused::<K>();
    wrong_lengths_are_refused::<K>();
    every_failing_draw_is_an_error::<K>();
    hostile_messages_never_give_the_secret::<K>();
    secrets_are_wiped_and_not_printed::<K>();
}

/// Checks the rules of [`KeyExchange`] and of [`Reusable`].
pub fn check_reusable<K: Reusable>() {
    check::<K>();
    let Exchange { secret, offer, reply, shared } = Exchange::<K>::new(0);
    let (mut rng, mut out) = (SeededRng::new(1), vec![0; K::REPLY_LEN]);

    // Unlike a CPA scheme, a CCA one lets no bit of the reply change without effect.
    for bit in (0..8 * reply.len()).step_by(reply.len() / 16 * 2 + 1).chain([8 * reply.len() - 1]) {
        let mut altered = reply.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        let outcome = K::finish_reusing(&secret, &altered);
        assert_ne!(outcome.as_ref(), Ok(&shared), "bit {bit} of the reply has no effect");
        assert_eq!(outcome, K::finish_reusing(&secret, &altered), "rejection is not repeatable");
    }
    for _ in 0..4 {
        let (shared, reply) = K::reply(&offer, &mut rng, &mut out).expect("a reply");
        assert_eq!(K::finish_reusing(&secret, reply), Ok(shared), "a reused secret disagrees");
    }
    for offer in hostile(K::OFFER_LEN).into_iter().chain([offer[1..].to_vec(), offer]) {
        assert_eq!(K::check_offer(&offer).err(), K::reply(&offer, &mut rng, &mut out).err());
    }
}

fn both_sides_agree_on_a_fresh_secret<K: KeyExchange>() {
    let mut seen = HashSet::new();
    for seed in 0..8 {
        let Exchange { secret, offer, reply, shared } = Exchange::<K>::new(seed);
        assert_eq!(shared.expose().len(), K::SHARED_LEN);
        assert_eq!(K::finish(secret, &reply).as_ref(), Ok(&shared), "the sides disagree");

        let mut out = vec![0; K::REPLY_LEN];
        let (second, _) = K::reply(&offer, &mut SeededRng::new(!seed), &mut out).expect("a reply");
        for value in [offer, reply, out, shared.expose().into(), second.expose().into()] {
            assert!(seen.insert(value), "other randomness gave the same value");
        }
    }
}

fn only_the_front_of_a_buffer_is_written<K: KeyExchange>() {
    let (expected, mut rng) = (Exchange::<K>::new(0), SeededRng::new(0));
    // Dirty, too long and at an odd address.
    let (mut first, mut second) = (vec![0xA5; K::OFFER_LEN + 9], vec![0xA5; K::REPLY_LEN + 9]);
    let (secret, offer) = K::offer(&mut rng, &mut first[1..]).expect("an offer");
    let (shared, reply) = K::reply(offer, &mut rng, &mut second[1..]).expect("a reply");
    assert_eq!((offer, reply), (&expected.offer[..], &expected.reply[..]));
    assert_eq!(K::finish(secret, reply), Ok(shared));
    assert!(first.ends_with(&[0xA5; 8]) && second.ends_with(&[0xA5; 8]));
}

fn short_buffers_are_refused<K: KeyExchange>() {
    let (offer, mut rng) = (Exchange::<K>::new(0).offer, SeededRng::new(0));
    for len in [0, K::OFFER_LEN - 1] {
        let error = K::offer(&mut rng, &mut vec![0; len]).err();
        assert_eq!(error, Some(Error::BufferTooSmall { needed: K::OFFER_LEN }));
    }
    for len in [0, K::REPLY_LEN - 1] {
        let error = K::reply(&offer, &mut rng, &mut vec![0; len]).err();
        assert_eq!(error, Some(Error::BufferTooSmall { needed: K::REPLY_LEN }));
    }
}

fn wrong_lengths_are_refused<K: KeyExchange>() {
    let wrong = |len| [0, 1, len - 1, len + 1, 2 * len];
    for (offer_len, reply_len) in wrong(K::OFFER_LEN).into_iter().zip(wrong(K::REPLY_LEN)) {
        let Exchange { secret, mut offer, mut reply, .. } = Exchange::<K>::new(0);
        offer.resize(offer_len, 0);
        reply.resize(reply_len, 0);
        assert_eq!(
            K::reply(&offer, &mut SeededRng::new(0), &mut vec![0; K::REPLY_LEN]).err(),
            Some(Error::WrongLength { expected: K::OFFER_LEN, actual: offer_len })
        );
        assert_eq!(
            K::finish(secret, &reply).err(),
            Some(Error::WrongLength { expected: K::REPLY_LEN, actual: reply_len })
        );
    }
}

fn every_failing_draw_is_an_error<K: KeyExchange>() {
    let offer = Exchange::<K>::new(0).offer;
    fails_with_each_draw(|rng| K::offer(rng, &mut vec![0; K::OFFER_LEN]).err());
    fails_with_each_draw(|rng| K::reply(&offer, rng, &mut vec![0; K::REPLY_LEN]).err());
}

fn fails_with_each_draw(step: impl Fn(&mut FailingRng) -> Option<Error>) {
    for draw in 0.. {
        let mut rng = FailingRng::at_draw(draw);
        let error = step(&mut rng);
        assert_eq!(error, rng.has_failed().then_some(Error::RngFailed), "draw {draw}");
        if !rng.has_failed() {
            return assert!(draw > 0, "no randomness was drawn");
        }
    }
}

fn hostile(len: usize) -> [Vec<u8>; 4] {
    [vec![0; len], vec![0xFF; len], vec![0x11; len], SeededRng::new(9).bytes(len)]
}

fn hostile_messages_never_give_the_secret<K: KeyExchange>() {
    let another_reply = Exchange::<K>::new(1).reply;
    for reply in hostile(K::REPLY_LEN).into_iter().chain([another_reply]) {
        let Exchange { secret, shared, .. } = Exchange::<K>::new(0);
        assert_ne!(K::finish(secret, &reply), Ok(shared));
    }
    for offer in hostile(K::OFFER_LEN) {
        let (honest, mut out) = (Exchange::<K>::new(0), vec![0; K::REPLY_LEN]);
        if let Ok((shared, reply)) = K::reply(&offer, &mut SeededRng::new(1), &mut out) {
            assert_ne!(K::finish(honest.secret, reply), Ok(shared));
        }
    }
}

fn secrets_are_wiped_and_not_printed<K: KeyExchange>() {
    assert!(std::mem::needs_drop::<K::Secret>(), "nothing wipes the secret");
    let printed = |seed| {
        let Exchange { secret, shared, .. } = Exchange::<K>::new(seed);
        format!("{secret:?} {shared:?}")
    };
    assert_eq!(printed(0), printed(1), "`Debug` shows something of the secret");
}
