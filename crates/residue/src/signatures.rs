//! Stateless signatures. The fields are the key's seed, the signer's random bytes, and the signature.

use pqmote::Secret;
use pqmote::mldsa::{ExpandedKey, Mu, ParameterSet, SeedKey};
use pqmote::sig::{Signer, Signing, StreamingSigner, ed25519, p256};

use crate::{Claim, Fields, MESSAGE, Watch, replay, require};

pub(crate) fn sign<'o, W: Watch>(
    key: &mut impl Signer,
    random: &[u8],
    out: &'o mut [u8],
) -> Option<&'o [u8]> {
    W::wiped("sign", || key.sign(MESSAGE, &mut replay(random), out)).ok()
}

pub(crate) fn stream<'o, W: Watch>(
    key: &mut impl StreamingSigner,
    random: &[u8],
    out: &'o mut [u8],
    begin: Claim,
) -> Option<&'o [u8]> {
    let mut signing = W::watch(begin, "begin", || key.begin(&mut replay(random))).ok()?;
    W::watch(Claim::Public, "update", || signing.update(MESSAGE));
    W::moving("finish", || signing.finish(out)).ok()
}

/// An ML-DSA key of `KEY_LEN` bytes, with signatures of `LEN`.
pub fn expanded_key<W: Watch, P: ParameterSet, const KEY_LEN: usize, const LEN: usize>(
    &[seed, random, expected]: &Fields<'_>,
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
    &[seed, random, expected]: &Fields<'_>,
) -> Option<()> {
    let (seed, out) = (seed.first_chunk()?, &mut [0; LEN]);
    require(W::wiped("generate", || SeedKey::<P>::generate(&mut replay(seed))).is_ok())?;
    let mut key = W::wiped("from_seed", || SeedKey::<P>::from_seed(seed));
    require(sign::<W>(&mut key, random, out)? == expected)?;
    require(stream::<W>(&mut key, random, out, Claim::Wiped)? == expected)
}

/// Ed25519.
pub fn ed25519<W: Watch>(&[seed, random, expected]: &Fields<'_>) -> Option<()> {
    W::wiped("generate", || ed25519::SigningKey::generate(&mut replay(seed))).ok()?;
    let mut key = W::wiped("from_bytes", || ed25519::SigningKey::from_bytes(seed)).ok()?;
    require(W::wiped("to_bytes", || key.to_bytes()).expose() == seed)?;
    W::watch(Claim::Public, "public_key", || key.public_key());
    require(sign::<W>(&mut key, random, &mut [0; 64])? == expected)
}

/// P-256.
pub fn p256<W: Watch>(&[seed, random, expected]: &Fields<'_>) -> Option<()> {
    W::wiped("generate", || p256::SigningKey::generate(&mut replay(seed))).ok()?;
    let mut key = W::wiped("from_bytes", || p256::SigningKey::from_bytes(seed)).ok()?;
    require(W::wiped("to_bytes", || key.to_bytes()).expose() == seed)?;
    W::watch(Claim::Public, "public_key", || key.public_key());
    require(sign::<W>(&mut key, random, &mut [0; 64])? == expected)?;
    require(stream::<W>(&mut key, random, &mut [0; 64], Claim::Public)? == expected)
}

/// Falcon, whose signer only hosts have.
#[cfg(not(target_os = "none"))]
pub fn falcon<W: Watch, P: pqmote::falcon::ParameterSet>(
    &[seed, random, expected]: &Fields<'_>,
) -> Option<()> {
    use pqmote::falcon::{Form, SigningKey};

    let generate = || SigningKey::<P>::generate(&mut replay(seed), Form::Padded);
    // Both stay in place: moved here, a key would leave bytes in registers that the next call saves.
    let made = W::wiped("generate", generate);
    let made = made.as_ref().ok()?;
    let mut key =
        W::wiped("from_bytes", || SigningKey::<P>::from_bytes(made.expose(), Form::Padded));
    require(sign::<W>(key.as_mut().ok()?, random, &mut [0; 1280])? == expected)
}
