//! SLH-DSA: making and checking a key, and signing, for a set of each family.

use pqmote::sig::{Signer, Verifier};
use pqmote::slhdsa::{ParameterSet, Sha2_128f, Sha2_192f, Shake128f, SigningKey, VerifyingKey};
use pqmote_runtime::valgrind::{Outcome, SecretRng, assert_secret, published};

pub fn run() -> Outcome {
    sign::<Sha2_128f>()?;
    sign::<Sha2_192f>()?;
    sign::<Shake128f>()
}

fn sign<P: ParameterSet>() -> Outcome {
    let (mut rng, mut out) = (SecretRng::default(), vec![0; P::SIGNATURE_LEN]);
    let mut key = SigningKey::<P>::generate(&mut rng)?;
    key.check()?;
    let signature = published(key.sign(b"one", &mut rng, &mut out)?);
    VerifyingKey::<P>::new(&published(key.public_key().as_bytes()))?.verify(b"one", &signature)?;
    assert_secret(&key.expose()[..P::PUBLIC_KEY_LEN]);
    Ok(())
}
