//! All the randomness of a handshake, expanded from one draw.
//!
//! So a connection does not hold on to the caller's generator, and a client can repeat its hello
//! after a HelloRetryRequest without having stored it.

use core::convert::Infallible;

use pqmote_core::stack::GENERATOR;
use pqmote_core::{bytes, wiping};
use rand_core::{TryCryptoRng, TryRng, utils};
use zeroize::Zeroize;

use crate::error::require;
use crate::kdf::Kdf;
use crate::suite::Sha256;
use crate::{Error, GroupId};

/// What bytes are for. Each purpose has a stream of its own.
pub(crate) enum Purpose {
    Random,
    SessionId,
    KeyShare(GroupId),
    Signature,
}

pub(crate) const SEED_LEN: usize = 32;

/// It lies in the handshake buffer, so moving a connection leaves no copy of it.
pub(crate) struct Seed<'a>(&'a mut [u8]);

impl Drop for Seed<'_> {
    fn drop(&mut self) {
        self.wipe();
    }
}

impl<'a> Seed<'a> {
    /// Takes its room off the front of `buffer`. It is of no use until `draw` has succeeded.
    pub fn within(buffer: &mut &'a mut [u8]) -> Self {
        Self(buffer.split_off_mut(..SEED_LEN).unwrap_or_default())
    }

    pub fn draw<R: TryCryptoRng + ?Sized>(&mut self, rng: &mut R) -> Result<(), Error> {
        require(self.0.len() == SEED_LEN, Error::HandshakeBufferTooSmall { needed: SEED_LEN })?;
        wiping!(GENERATOR, rng.try_fill_bytes(self.0).or(Err(Error::RngFailed)))
            .inspect_err(|_| self.wipe())
    }

    pub fn wipe(&mut self) {
        self.0.zeroize();
    }

    pub fn stream(&self, purpose: Purpose) -> Stream<'_> {
        let label = match purpose {
            Purpose::Random => 0,
            Purpose::SessionId => 1,
            Purpose::Signature => 2,
            Purpose::KeyShare(group) => 1 << 16 | u32::from(group.code()),
        };
        Stream { seed: self.0, label, counter: 0 }
    }

    #[inline(never)]
    pub fn bytes(&self, purpose: Purpose) -> [u8; 32] {
        let mut bytes = [0; 32];
        let Ok(()) = self.stream(purpose).try_fill_bytes(&mut bytes);
        bytes
    }
}

/// The stack of one HMAC. That is more than X25519 wipes, so a stream wipes its own.
const HMAC_STACK: usize = 1408;

/// HMAC-SHA-256 of a label and a counter, under the seed.
pub struct Stream<'a> {
    seed: &'a [u8],
    label: u32,
    counter: u64,
}

impl TryRng for Stream<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        wiping!(HMAC_STACK, {
            for chunk in out.chunks_mut(32) {
                let input: [&[u8]; 2] = [&self.label.to_be_bytes(), &self.counter.to_be_bytes()];
                bytes::copy(chunk, &Kdf::of::<Sha256>().hmac(self.seed, &input));
                self.counter += 1;
            }
            Ok(())
        })
    }
}

impl TryCryptoRng for Stream<'_> {}
