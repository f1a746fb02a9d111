use pqmote::rand_core::{TryCryptoRng, TryRng, utils};
use semihosting::fs::File;
use semihosting::io::{Error, Read};

/// The host's `/dev/urandom`, in the place of a chip's true generator.
pub struct HostRng;

impl TryRng for HostRng {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        File::open(c"/dev/urandom")?.read_exact(bytes)
    }
}

impl TryCryptoRng for HostRng {}
