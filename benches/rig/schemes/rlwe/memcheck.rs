//! NewHope, with each form of private key.

use pqmote::Secret;
use pqmote::kex::KeyExchange;
use pqmote::rlwe::{self, Cca, Cpa};
use pqmote_runtime::valgrind::{Outcome, SecretRng, answer, assert_secret, exchange};

pub fn run() -> Outcome {
    newhope::<512>()?;
    newhope::<1024>()
}

fn newhope<const N: usize>() -> Outcome {
    exchange::<Cpa<N>>()?;
    exchange::<Cca<N>>()?;

    let (mut rng, mut storage) =
        (SecretRng::default(), Secret::<{ rlwe::ExpandedKey::<1024>::LEN }>::zeroed());
    let (secret, _) = Cca::<N>::offer(&mut rng, &mut vec![0; Cca::<N>::OFFER_LEN])?;
    let key = rlwe::ExpandedKey::<N>::new(secret.expand(&mut storage).expose())?;
    for is_genuine in [true, false] {
        answer::<Cca<N>>(key.public_key(), is_genuine, &mut rng, |reply| key.decapsulate(reply))?;
    }
    // s, and the secret for rejections.
    assert_secret(&key.expose()[..Cca::<N>::OFFER_LEN - 32]);
    assert_secret(&key.expose()[key.expose().len() - 32..]);
    Ok(())
}
