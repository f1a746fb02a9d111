//! The generator that `fn-dsa` is given. That crate cannot report a failed draw, so the caller's
//! generator gives one seed beforehand, and this stretches it.

use fn_dsa::{CryptoRng, RngCore, RngError};
use pqmote_core::Secret;
use pqmote_core::keccak::Shake256;
use pqmote_sig::TryCryptoRng;

/// Each draw is SHAKE256 of a seed, after a first part of the output that is the next seed.
pub(super) struct Stream(Secret<64>);

impl Stream {
    /// A stream that depends on fresh randomness and on `bound_to`, of which only the last part
    /// may vary in length.
    pub(super) fn draw<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        bound_to: &[&[u8]],
    ) -> Result<Self, R::Error> {
        let (mut stream, mut hash) = (Self(Secret::zeroed()), Shake256::new());
        rng.try_fill_bytes(stream.0.expose_mut())?;
        hash.absorb(stream.0.expose());
        for part in bound_to {
            hash.absorb(part);
        }
        hash.finish(stream.0.expose_mut());
        Ok(stream)
    }
}

impl RngCore for Stream {
    fn next_u32(&mut self) -> u32 {
        self.next_u64() as u32
    }

    fn next_u64(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.fill_bytes(&mut bytes);
        u64::from_le_bytes(bytes)
    }

    fn fill_bytes(&mut self, out: &mut [u8]) {
        let mut hash = Shake256::new();
        let mut reader = hash.absorb(self.0.expose()).reader();
        reader.squeeze(self.0.expose_mut());
        reader.squeeze(out);
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), RngError> {
        self.fill_bytes(out);
        Ok(())
    }
}

impl CryptoRng for Stream {}
