//! Each public operation on secrets. The expected result is the SHA-256 of the signature.

use pqmote::hash::{Hash, Hasher, Sha256};
use pqmote::sig::Context;
use pqmote::slhdsa::{ParameterSet, Pieces, Sha2_192f, SigningKey};
use pqmote_runtime::residue::{MESSAGE, Secrets, Watch, replay, require, sign};

pub fn keys<W: Watch, P: ParameterSet>(secrets: &Secrets<'_>) -> Option<()> {
    // Both stay in place: moved here, a key would leave bytes in registers that the next call saves.
    let made = W::wiped("generate", || SigningKey::<P>::generate(&mut replay(secrets.seed)));
    let made = made.as_ref().ok()?;
    let key = W::wiped("from_bytes", || SigningKey::<P>::from_bytes(made.expose()));
    let key = key.as_ref().ok()?;
    W::wiped("check", || key.check()).ok()
}

pub fn signer<W: Watch, P: ParameterSet>(
    &Secrets { seed, random, expected }: &Secrets<'_>,
) -> Option<()> {
    let mut key = W::wiped("generate", || SigningKey::<P>::generate(&mut replay(seed)));
    let (key, out) = (key.as_mut().ok()?, &mut [0; Sha2_192f::SIGNATURE_LEN]);
    sign::<W>(key, random, out)?;
    let read = |feed: Pieces<'_>| {
        feed(MESSAGE);
        true
    };
    let signature =
        W::wiped("sign_from", || key.sign_from(read, Context::EMPTY, &mut replay(random), out))
            .ok()?;
    let (mut hasher, mut digest) = (Sha256.hasher(), [0; 32]);
    hasher.update(signature).and_then(|()| hasher.finish(&mut digest)).ok()?;
    require(digest == expected)
}
