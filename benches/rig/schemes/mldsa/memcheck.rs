//! ML-DSA: making and checking keys, and each way to sign.

use pqmote::mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet, SeedKey, VerifyingKey};
use pqmote::sig::{NoRng, Signer, Signing, StreamingSigner, Verifier};
use pqmote_runtime::valgrind::{Outcome, SecretRng, assert_secret, published};

pub fn run() -> Outcome {
    sign::<MlDsa44>()?;
    sign::<MlDsa65>()?;
    sign::<MlDsa87>()
}

/// A signature takes four or five attempts on average, so many rejected ones run too.
fn sign<P: ParameterSet>() -> Outcome {
    let (mut rng, mut out) = (SecretRng::default(), vec![0; P::SIGNATURE_LEN]);
    let mut key = SeedKey::<P>::generate(&mut rng)?;
    let public = published(key.public_key().as_bytes());
    let verify = |message: &[u8], signature: &[u8]| {
        VerifyingKey::<P>::new(&public)?.verify(message, &published(signature))
    };

    for message in [b"one", b"two"] {
        verify(message, key.sign(message, &mut rng, &mut out)?)?;
    }
    let mut signing = key.begin(&mut rng)?;
    signing.update(b"streamed");
    verify(b"streamed", signing.finish(&mut out)?)?;

    let stored = key.expanded_key().expose();
    let mut loaded = ExpandedKey::<P>::new(stored)?.deterministic();
    loaded.check_seed(key.expose_seed())?;
    verify(b"deterministic", loaded.sign(b"deterministic", &mut NoRng, &mut out)?)?;

    // The seed; K; and s1, s2 and t0.
    [&key.expose_seed()[..], &stored[32..64], &stored[128..]].into_iter().for_each(assert_secret);
    Ok(())
}
