use core::marker::PhantomData;

use pqmote_core::Secret;
use pqmote_kex::scheme::{check_len, draw, reserve};
use pqmote_kex::{Error, SharedSecret, TryCryptoRng};

use crate::params::ParameterSet;
use crate::pke::split_vector;
use crate::{codec, kem};

/// A public key that has passed the checks of section 7.2, read where it lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EncapsulationKey<'a, P> {
    bytes: &'a [u8],
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> EncapsulationKey<'a, P> {
    /// Refuses a key of the wrong length, or with a coefficient that is not below q.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        check_len(bytes, P::ENCAPSULATION_KEY_LEN)?;
        // The key is public.
        match codec::is_reduced(split_vector::<P>(bytes).0).declassify() {
            true => Ok(Self::trusted(bytes)),
            false => Err(Error::Unreduced),
        }
    }

    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self { bytes, set: PhantomData }
    }

    /// The encoded key.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Makes a shared secret, and returns it with the part of `out` that is its ciphertext
    /// (algorithm 20). It draws 32 bytes.
    pub fn encapsulate<'o, R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        let ciphertext = reserve(out, P::CIPHERTEXT_LEN)?;
        let mut message = Secret::zeroed();
        draw(rng, message.expose_mut())?;
        Ok((kem::encapsulate::<P>(self.bytes, message.expose(), ciphertext), ciphertext))
    }
}
