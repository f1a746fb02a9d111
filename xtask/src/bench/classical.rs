//! Signing with Ed25519 and P-256. Verifying stands beside the schemes that it is compared with.

use anyhow::Result;
use pqmote::sig::{Signer, ed25519, p256};
use pqmote_testkit::{ReplayRng, SeededRng};

use super::cases::{Case, MESSAGE_LEN, Samples};
use crate::firmware::OptLevel;

/// The code is that of other crates, so only the report measures it.
const fn case(name: &'static str, inputs: fn() -> Result<Samples>) -> Case {
    let (profile, opt) = ("fast", OptLevel::Speed);
    Case { name, profile, program: name, opt, inputs, boards: &[], budgets: &[] }
}

pub const CASES: &[Case] = &[
    super::walnut::P256,
    case("ed25519-sign", || signing(|key| Ok(ed25519::SigningKey::from_bytes(key)?))),
    case("p256-sign", || signing(|key| Ok(p256::SigningKey::from_bytes(key)?))),
];

/// A private key, a message, random bytes and the signature.
fn signing<K>(load: fn(&[u8]) -> Result<K>) -> Result<Samples>
where
    K: Signer<Error: Send + Sync + 'static>,
{
    let sample = |seed| {
        let mut rng = SeededRng::new(seed);
        let (key, message, random) = (rng.bytes(32), rng.bytes(MESSAGE_LEN), rng.bytes(32));
        let signature = load(&key)?.sign(&message, &mut ReplayRng(&random), &mut [0; 64])?.to_vec();
        Ok(vec![key, message, random, signature])
    };
    Samples::seeded(8, sample)
}
