//! Where secrets come from, and the checks that their marks are still there.

use std::convert::Infallible;

use pqmote_core::keccak::Shake256;
use rand_core::{TryCryptoRng, TryRng, utils};

use super::arch::{mark_secret, secret_bits};

/// Repeatable bytes, all of them marked as secret.
#[derive(Default)]
pub struct SecretRng {
    draws: u64,
}

impl SecretRng {
    /// The next `N` of them.
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        let Ok(()) = self.try_fill_bytes(&mut bytes);
        bytes
    }
}

impl TryRng for SecretRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        Shake256::new().absorb(&self.draws.to_le_bytes()).finish(bytes);
        self.draws += 1;
        mark_secret(bytes);
        Ok(())
    }
}

impl TryCryptoRng for SecretRng {}

/// Whether anything follows the marks.
pub fn are_tracked() -> bool {
    secret_bits(&SecretRng::default().bytes::<1>()) == [0xFF]
}

/// Every byte must still be marked. A `declassify` that covers too much would hide leaks.
#[track_caller]
pub fn assert_secret(bytes: &[u8]) {
    assert!(!bytes.is_empty() && !secret_bits(bytes).contains(&0), "a secret has lost its mark");
}

/// A message, a public key or a signature, as its receiver has it.
pub fn published(bytes: &[u8]) -> Vec<u8> {
    let copy = bytes.to_vec();
    pqmote_core::ct::declassify(&copy);
    copy
}
