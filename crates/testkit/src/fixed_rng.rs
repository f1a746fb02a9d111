use std::io::{self, Read};

use rand_core::{TryCryptoRng, TryRng, utils};

/// Gives out the bytes of a test vector, and fails when they run out.
pub struct FixedRng<'a>(&'a [u8]);

impl<'a> FixedRng<'a> {
    /// A generator of exactly `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }
}

impl TryRng for FixedRng<'_> {
    type Error = io::Error;

    fn try_next_u32(&mut self) -> io::Result<u32> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> io::Result<u64> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.0.read_exact(bytes)
    }
}

impl TryCryptoRng for FixedRng<'_> {}
