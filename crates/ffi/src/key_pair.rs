//! Making a key pair from a seed, for ML-DSA and ML-KEM alike.

use crate::border;
use crate::random::is_blank;
use crate::status::*;

/// A scheme's key generation, and the lengths of what it writes.
#[derive(Debug)]
pub(crate) struct Keygen<const SEED_LEN: usize> {
    pub expand: fn(&[u8; SEED_LEN], &mut [u8], &mut [u8]) -> Result,
    pub private_len: usize,
    pub public_len: usize,
}

impl<const SEED_LEN: usize> Keygen<SEED_LEN> {
    pub(crate) unsafe fn run(
        &self,
        seed: border::Span,
        private: (*mut u8, usize),
        public: (*mut u8, usize),
    ) -> Result {
        let others = [seed, (private.0.cast_const(), self.private_len)];
        // SAFETY: promised by the caller.
        let (public, private, seed) = unsafe {
            (
                border::output(public, self.public_len, &others)?,
                border::output(private, self.private_len, &others[..1])?,
                border::input(seed.0, seed.1)?,
            )
        };
        let seed = seed.try_into().ok().filter(|_| !is_blank(seed)).ok_or(PQMOTE_ERROR_KEY)?;
        (self.expand)(seed, private, public)
    }
}
