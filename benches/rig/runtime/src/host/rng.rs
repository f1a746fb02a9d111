use core::fmt;

use rand_core::{TryCryptoRng, TryRng, utils};
use semihosting::fs::File;
use semihosting::io::Read;

/// The host's `/dev/urandom`. QEMU's boards have no true generator of their own.
pub struct HostRng(File);

/// The host's `/dev/urandom` cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, defmt::Format)]
pub struct NoEntropy;

impl fmt::Display for NoEntropy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the host's /dev/urandom cannot be read")
    }
}

impl core::error::Error for NoEntropy {}

impl HostRng {
    /// Opens the host's generator.
    pub fn open() -> Result<Self, NoEntropy> {
        File::open(c"/dev/urandom").map(Self).map_err(|_| NoEntropy)
    }
}

impl TryRng for HostRng {
    type Error = NoEntropy;

    fn try_next_u32(&mut self) -> Result<u32, NoEntropy> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, NoEntropy> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), NoEntropy> {
        self.0.read_exact(bytes).map_err(|_| NoEntropy)
    }
}

impl TryCryptoRng for HostRng {}
