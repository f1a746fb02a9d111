//! Each public operation on secrets. The expected result is the signature.

use pqmote::sig::{ed25519, p256};
use pqmote_runtime::residue::{Claim, Secrets, Watch, replay, require, sign, stream};

pub fn ed25519<W: Watch>(&Secrets { seed, random, expected }: &Secrets<'_>) -> Option<()> {
    W::wiped("generate", || ed25519::SigningKey::generate(&mut replay(seed))).ok()?;
    let mut key = W::wiped("from_bytes", || ed25519::SigningKey::from_bytes(seed)).ok()?;
    require(W::wiped("to_bytes", || key.to_bytes()).expose() == seed)?;
    W::watch(Claim::Public, "public_key", || key.public_key());
    require(sign::<W>(&mut key, random, &mut [0; 64])? == expected)
}

pub fn p256<W: Watch>(&Secrets { seed, random, expected }: &Secrets<'_>) -> Option<()> {
    W::wiped("generate", || p256::SigningKey::generate(&mut replay(seed))).ok()?;
    let mut key = W::wiped("from_bytes", || p256::SigningKey::from_bytes(seed)).ok()?;
    require(W::wiped("to_bytes", || key.to_bytes()).expose() == seed)?;
    W::watch(Claim::Public, "public_key", || key.public_key());
    require(sign::<W>(&mut key, random, &mut [0; 64])? == expected)?;
    require(stream::<W>(&mut key, random, &mut [0; 64], Claim::Public)? == expected)
}
