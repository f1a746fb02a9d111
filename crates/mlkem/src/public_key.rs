use pqmote_core::{Secret, wiping};
use pqmote_kex::scheme::draw;
use pqmote_kex::{Error, SharedSecret, TryCryptoRng};

use crate::params::{Bytes, ParameterSet};
use crate::pke::split_vector;
use crate::{codec, kem};

/// A public key that has passed the checks of section 7.2, read where it lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EncapsulationKey<'a, P: ParameterSet> {
    bytes: &'a P::KeyBytes,
}

impl<'a, P: ParameterSet> EncapsulationKey<'a, P> {
    /// Refuses a key of the wrong length, or with a coefficient that is not below q.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let key = Self::trusted(P::KeyBytes::exactly(bytes)?);
        // The key is public.
        match codec::is_reduced(split_vector::<P>(bytes).0).declassify() {
            true => Ok(key),
            false => Err(Error::Unreduced),
        }
    }

    pub(crate) fn trusted(bytes: &'a P::KeyBytes) -> Self {
        Self { bytes }
    }

    /// The encoded key.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes.as_ref()
    }

    /// Makes a shared secret, and returns it with the part of `out` that is its ciphertext
    /// (algorithm 20). It draws 32 bytes.
    pub fn encapsulate<'o, R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        wiping!(P::STACK, self.encapsulate_unwiped(rng, out))
    }

    #[inline(always)]
    pub(crate) fn encapsulate_unwiped<'o, R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        let ciphertext = P::CiphertextBytes::front_of(out)?;
        let mut message = Secret::zeroed();
        draw(rng, message.expose_mut())?;
        Ok((
            kem::encapsulate::<P>(self.bytes, message.expose(), ciphertext),
            (*ciphertext).as_ref(),
        ))
    }
}
