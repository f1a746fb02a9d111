//! ML-KEM and its hybrid with X25519, with each form of private key.

use pqmote::Secret;
use pqmote::kex::KeyExchange;
use pqmote::mlkem::{ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet, X25519MlKem768};
use pqmote_runtime::valgrind::{Outcome, SecretRng, answer, assert_secret, exchange};

pub fn run() -> Outcome {
    ml_kem::<MlKem512, { MlKem512::EXPANDED_KEY_LEN }>()?;
    ml_kem::<MlKem768, { MlKem768::EXPANDED_KEY_LEN }>()?;
    ml_kem::<MlKem1024, { MlKem1024::EXPANDED_KEY_LEN }>()?;
    exchange::<X25519MlKem768>()
}

fn ml_kem<P: ParameterSet + KeyExchange, const LEN: usize>() -> Outcome {
    exchange::<P>()?;

    let (mut rng, mut storage) = (SecretRng::default(), Secret::<LEN>::zeroed());
    let seed = rng.bytes();
    let key = ExpandedKey::<P>::new(ExpandedKey::<P>::from_seed(&seed, &mut storage).expose())?;
    key.check_seed(&seed)?;
    key.check_pair(&mut rng)?;
    for is_genuine in [true, false] {
        let offer = key.encapsulation_key().as_bytes();
        answer::<P>(offer, is_genuine, &mut rng, |reply| key.decapsulate(reply))?;
    }
    // s, and z.
    assert_secret(&key.expose()[..P::OFFER_LEN - 32]);
    assert_secret(&key.expose()[LEN - 32..]);
    Ok(())
}
