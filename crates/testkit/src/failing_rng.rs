use std::io;

use rand_core::{TryCryptoRng, TryRng, utils};

use crate::SeededRng;

/// Gives seeded bytes, except that one draw fails. Later draws work again, so code that overlooks
/// the failure goes on to succeed.
pub struct FailingRng {
    rng: SeededRng,
    failing_draw: usize,
    draws: usize,
}

impl FailingRng {
    /// Fails the draw with this number, from 0.
    pub fn at_draw(failing_draw: usize) -> Self {
        Self { rng: SeededRng::new(0), failing_draw, draws: 0 }
    }

    /// Whether that draw has been made.
    pub fn has_failed(&self) -> bool {
        self.draws > self.failing_draw
    }
}

impl TryRng for FailingRng {
    type Error = io::Error;

    fn try_next_u32(&mut self) -> io::Result<u32> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> io::Result<u64> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.draws += 1;
        if self.draws - 1 == self.failing_draw {
            return Err(io::Error::other("no entropy"));
        }
        let Ok(()) = self.rng.try_fill_bytes(bytes);
        Ok(())
    }
}

impl TryCryptoRng for FailingRng {}
