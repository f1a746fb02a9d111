//! Benchmark: single-braid WalnutDSA signing, with the workspace and the output on the stack.

#![no_std]
#![no_main]

use pqmote::braid::walnut::{PrivateKey, SigningKey, SingleBraid, SingleBraidWorkspace};
use pqmote::sig::NoRngError;
use rand_core::{TryCryptoRng, TryRng, utils};

/// Hands out the random bytes that the host signed with, so that the signatures can be compared.
struct Replay<'a>(&'a [u8]);

impl TryRng for Replay<'_> {
    type Error = NoRngError;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), NoRngError> {
        bytes.copy_from_slice(self.0.split_off(..bytes.len()).ok_or(NoRngError)?);
        Ok(())
    }

    fn try_next_u32(&mut self) -> Result<u32, NoRngError> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, NoRngError> {
        utils::next_word_via_fill(self)
    }
}

impl TryCryptoRng for Replay<'_> {}

fn sign([key, digest, random, expected]: &[&[u8]; 4]) -> Result<(), &'static str> {
    let key = PrivateKey::<SingleBraid>::from_bytes(key).map_err(|_| "bad key")?;
    let digest = (*digest).try_into().map_err(|_| "bad digest")?;
    let mut workspace = SingleBraidWorkspace::new();
    let mut out = [0; SingleBraidWorkspace::MAX_SIGNATURE_LEN];
    match SigningKey::new(&key, &mut workspace).sign_digest(digest, &mut Replay(random), &mut out) {
        Ok(signature) if signature == *expected => Ok(()),
        Ok(_) => Err("not the host's signature"),
        Err(_) => Err("not signed"),
    }
}

pqmote_firmware::program!(sign);
