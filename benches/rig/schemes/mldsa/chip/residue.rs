//! Each public operation on secrets. The expected result is the signature.

use pqmote::Secret;
use pqmote::mldsa::{ExpandedKey, Mu, ParameterSet, SeedKey};
use pqmote::sig::KeyPair;
use pqmote_runtime::residue::{Claim, Secrets, Watch, replay, require, sign, stream};

/// An ML-DSA key of `KEY_LEN` bytes, with signatures of `LEN`.
pub fn expanded_key<W: Watch, P: ParameterSet, const KEY_LEN: usize, const LEN: usize>(
    &Secrets { seed, random, expected }: &Secrets<'_>,
) -> Option<()> {
    let (seed, mut room, out) = (seed.first_chunk()?, Secret::<KEY_LEN>::zeroed(), &mut [0; LEN]);
    W::wiped("generate", || ExpandedKey::<P>::generate(&mut replay(seed), &mut room)).ok()?;
    W::wiped("from_seed", || ExpandedKey::<P>::from_seed(seed, &mut room));
    let mut key = W::wiped("new", || ExpandedKey::<P>::new(room.expose())).ok()?;
    W::wiped("public_key", || key.public_key(out)).ok()?;
    W::wiped("check_pair", || key.check_pair()).ok()?;
    W::wiped("check_seed", || key.check_seed(seed)).ok()?;
    let mu = Mu::from_bytes([7; 64]);
    W::wiped("sign_mu", || key.sign_mu(&mu, &mut replay(random), out)).ok()?;
    require(sign::<W>(&mut key, random, out)? == expected)?;
    require(stream::<W>(&mut key, random, out, Claim::Wiped)? == expected)
}

/// An ML-DSA key as its seed, with signatures of `LEN` bytes.
pub fn seed_key<W: Watch, P: ParameterSet, const LEN: usize>(
    &Secrets { seed, random, expected }: &Secrets<'_>,
) -> Option<()> {
    let (seed, out) = (seed.first_chunk()?, &mut [0; LEN]);
    require(W::wiped("generate", || SeedKey::<P>::generate(&mut replay(seed))).is_ok())?;
    require(W::wiped("from_bytes", || <SeedKey<P> as KeyPair>::from_bytes(seed)).is_ok())?;
    let mut key = W::wiped("from_seed", || SeedKey::<P>::from_seed(seed));
    require(sign::<W>(&mut key, random, out)? == expected)?;
    require(stream::<W>(&mut key, random, out, Claim::Wiped)? == expected)
}
