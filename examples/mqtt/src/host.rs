//! What a board would get from its HAL and its factory's fixture. Here the host gives it, by semihosting.

use core::ffi::CStr;
use core::time::Duration;

use embassy_time::Timer;
use pqmote::rand_core::{TryCryptoRng, TryRng, utils};
use semihosting::io::{self, Read};
use semihosting::sys::arm_compat::sys_time;

/// The host's `/dev/urandom`.
pub struct Rng;

impl TryRng for Rng {
    type Error = io::Error;

    fn try_next_u32(&mut self) -> io::Result<u32> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> io::Result<u64> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> io::Result<()> {
        semihosting::fs::File::open(c"/dev/urandom")?.read_exact(out)
    }
}

impl TryCryptoRng for Rng {}

/// Since 1970.
pub fn now() -> Duration {
    Duration::from_secs(sys_time().expect("the host has a clock") as u64)
}

/// Room for one ML-DSA-44 certificate.
pub struct File {
    buffer: [u8; 4096],
    len: usize,
}

impl File {
    pub const EMPTY: Self = Self { buffer: [0; _], len: 0 };

    pub async fn wait_for(&mut self, name: &CStr) {
        loop {
            if let Ok(mut file) = semihosting::fs::File::open(name) {
                self.len = file.metadata().expect("a length").len() as usize;
                return file.read_exact(&mut self.buffer[..self.len]).expect("it is whole");
            }
            Timer::after_millis(20).await;
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }
}
