//! Each public operation on secrets. The expected result is the shared secret.

use pqmote::Secret;
use pqmote::kex::kem_03::kem::{Decapsulator, Encapsulate, Generate, TryDecapsulate};
use pqmote::kex::kem_03::{DecapsulationKey, Sizes};
use pqmote::mlkem::{ExpandedKey, MlKem1024, ParameterSet, SeedKey};
use pqmote_runtime::residue::{Secrets, Watch, replay, require};

/// The longest ciphertext.
const MESSAGE_LEN: usize = MlKem1024::CIPHERTEXT_LEN;

/// An ML-KEM key of `LEN` bytes, and encapsulating to it.
pub fn expanded_key<W: Watch, P: ParameterSet, const LEN: usize>(
    &Secrets { seed, random, expected }: &Secrets<'_>,
) -> Option<()> {
    let (seed, mut room) = (seed.first_chunk()?, Secret::<LEN>::zeroed());
    W::wiped("generate", || ExpandedKey::<P>::generate(&mut replay(seed), &mut room)).ok()?;
    W::wiped("from_seed", || ExpandedKey::<P>::from_seed(seed, &mut room));
    let key = W::wiped("new", || ExpandedKey::<P>::new(room.expose())).ok()?;
    W::wiped("check_pair", || key.check_pair(&mut replay(random))).ok()?;
    W::wiped("check_seed", || key.check_seed(seed)).ok()?;

    let (public, mut out) = (key.encapsulation_key(), [0; MESSAGE_LEN]);
    let sent = W::wiped("encapsulate", || public.encapsulate(&mut replay(random), &mut out));
    let (shared, ciphertext) = sent.ok()?;
    require(W::wiped("decapsulate", || key.decapsulate(ciphertext)).ok()? == shared)?;
    out[0] ^= 1;
    let altered = &out[..P::CIPHERTEXT_LEN];
    require(W::wiped("decapsulate, altered", || key.decapsulate(altered)).ok()? != shared)?;
    require(shared.expose() == expected)
}

/// An ML-KEM key as its seed.
pub fn seed_key<W: Watch, P: ParameterSet>(
    &Secrets { seed, random, expected }: &Secrets<'_>,
) -> Option<()> {
    let (seed, mut out) = (seed.first_chunk()?, [0; MESSAGE_LEN]);
    require(W::wiped("generate", || SeedKey::<P>::generate(&mut replay(seed))).is_ok())?;
    require(W::wiped("from_bytes", || SeedKey::<P>::from_bytes(seed)).is_ok())?;
    let key = W::wiped("from_seed", || SeedKey::<P>::from_seed(seed));
    let (_, ciphertext) =
        key.encapsulation_key().encapsulate(&mut replay(random), &mut out).ok()?;
    require(W::wiped("decapsulate", || key.decapsulate(ciphertext)).ok()?.expose() == expected)
}

/// RustCrypto's traits.
pub fn kem<W: Watch, K: Sizes>(&Secrets { seed, random, expected }: &Secrets<'_>) -> Option<()> {
    let generate = || DecapsulationKey::<K>::try_generate_from_rng(&mut replay(seed));
    let Ok(key) = W::wiped("generate", generate);
    let encapsulate = || key.encapsulation_key().encapsulate_with_rng(&mut replay(random));
    let (ciphertext, shared) = W::wiped("encapsulate", encapsulate);
    require(W::wiped("decapsulate", || key.try_decapsulate(&ciphertext)).ok()? == shared)?;
    require(shared[..] == *expected)
}
