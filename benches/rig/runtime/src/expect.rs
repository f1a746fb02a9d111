//! Holding a chip to the host's randomness and results.

use pqmote_kex::{Error, SharedSecret};
use rand_core::{TryCryptoRng, TryRng, utils};

/// Why a sample was refused.
#[derive(defmt::Format)]
pub enum Refusal {
    /// The scheme returned an error.
    Scheme(Error),
    /// A message or a key is not the expected one.
    Message,
    /// The shared secret is not the expected one.
    SharedSecret,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Scheme(error)
    }
}

/// Refuses any other message or key than `expected`.
pub fn expect_message(message: &[u8], expected: &[u8]) -> Result<(), Refusal> {
    if same(message, expected) { Ok(()) } else { Err(Refusal::Message) }
}

/// Refuses any other secret than `expected`.
pub fn expect_shared(shared: &SharedSecret, expected: &[u8]) -> Result<(), Refusal> {
    if same(shared.expose(), expected) { Ok(()) } else { Err(Refusal::SharedSecret) }
}

/// By words: `memcmp` goes by bytes, and would be a few percent of what is measured.
#[inline(never)]
fn same(a: &[u8], b: &[u8]) -> bool {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let word = |bytes: &[u8; 4]| u32::from_ne_bytes(*bytes);
    let difference = a.iter().zip(b).fold(0, |all, (a, b)| all | (word(a) ^ word(b)));
    a.len() == b.len() && difference == 0 && a_rest.iter().eq(b_rest)
}

/// Random bytes that the host put in the input, since the emulated boards have no generator.
pub struct Recorded<'a>(pub &'a [u8]);

impl TryRng for Recorded<'_> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        bytes.copy_from_slice(self.0.split_off(..bytes.len()).ok_or(Error::RngFailed)?);
        Ok(())
    }
}

impl TryCryptoRng for Recorded<'_> {}
