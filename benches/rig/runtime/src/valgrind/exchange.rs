//! Any key exchange, on marked secrets.

use pqmote_kex::{KeyExchange, SharedSecret};

use super::{Outcome, SecretRng, assert_secret, published};

/// Both sides, with a genuine reply and with an altered one.
pub fn exchange<K: KeyExchange>() -> Outcome {
    let mut rng = SecretRng::default();
    for is_genuine in [true, false] {
        let mut offer = vec![0; K::OFFER_LEN];
        let (secret, offer) = K::offer(&mut rng, &mut offer)?;
        answer::<K>(offer, is_genuine, &mut rng, |reply| K::finish(secret, reply))?;
    }
    Ok(())
}

/// Replies to `offer`, and has the initiator `finish` with that reply or with an altered one.
pub fn answer<K: KeyExchange>(
    offer: &[u8],
    is_genuine: bool,
    rng: &mut SecretRng,
    finish: impl FnOnce(&[u8]) -> Result<SharedSecret, pqmote_kex::Error>,
) -> Outcome {
    let mut reply = vec![0; K::REPLY_LEN];
    let (theirs, reply) = K::reply(&published(offer), rng, &mut reply)?;
    let mut reply = published(reply);
    if !is_genuine {
        reply[..64].fill(0);
    }
    let ours = finish(&reply)?;
    assert_secret(theirs.expose());
    assert_secret(ours.expose());
    assert_eq!(ours == theirs, is_genuine);
    Ok(())
}
