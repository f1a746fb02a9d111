//! P-256's key exchange and signing. ML-KEM's hybrid has X25519.

use pqmote::kex::{KeyExchange, P256};
use pqmote::sig::{Signer, p256};
use pqmote_runtime::valgrind::{Outcome, SecretRng, answer, assert_secret};

pub fn run() -> Outcome {
    let (mut rng, mut out) = (SecretRng::default(), [0; p256::SIGNATURE_LEN]);
    let mut key = p256::SigningKey::generate(&mut rng)?;
    assert_secret(key.expose());
    assert_secret(&key.sign(b"message", &mut rng, &mut out)?[32..]);

    let mut offer = [0; P256::OFFER_LEN];
    let (secret, offer) = P256::offer(&mut rng, &mut offer)?;
    answer::<P256>(offer, true, &mut rng, |reply| P256::finish(secret, reply))
}
