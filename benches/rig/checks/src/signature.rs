//! Inputs for any stateless signature scheme.

use anyhow::Result;
use pqmote_runner::Sample;
use pqmote_runtime::inputs::Verification;
use pqmote_sig::{Context, KeyPair, Signer};
use pqmote_testkit::SeededRng;
use pqmote_testkit::sig::{seeded_key, sign};

use crate::bench::MESSAGE_LEN;

/// A public key, a message and its signature.
#[derive(Clone)]
pub struct Signed {
    pub key: Vec<u8>,
    pub message: Vec<u8>,
    pub signature: Vec<u8>,
}

impl Signed {
    /// The same for the same `seed`.
    pub fn seeded<K: KeyPair + Signer<Error: Send + Sync + 'static>>(seed: u64) -> Result<Self> {
        let (mut signer, key) = seeded_key::<K>(seed);
        let message = SeededRng::new(!seed).bytes(MESSAGE_LEN);
        let signature = sign(&mut signer, &message, Context::EMPTY, seed)?;
        Ok(Self { key, message, signature })
    }

    pub fn verification(&self) -> Sample {
        let Self { key, message, signature } = self;
        Sample::of(Verification { key, message, signature })
    }
}
