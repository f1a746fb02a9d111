use pqmote_core::{Secret, wiping};
use pqmote_sig::{FormatError, KeyPair, TryCryptoRng};
use zeroize::Zeroize;

use crate::params::ParameterSet;
use crate::{ExpandedKey, SEED_LEN, VerifyingKey, keygen};

/// A private key as its seed, which is all that needs storing. It owns the expanded key and the
/// public key too. It is wiped on drop, and is not `Clone`.
///
/// It has 4 to 7.5 KB, and moving it can leave a copy that nothing wipes. On a small chip, prefer
/// [`ExpandedKey::from_seed`], which works in storage that stays where it is.
pub struct SeedKey<P: ParameterSet> {
    seed: Secret<SEED_LEN>,
    pair: P::KeyPair,
}

impl<P: ParameterSet> SeedKey<P> {
    /// A new key (algorithm 1). It draws the 32 bytes of the seed.
    #[inline(always)]
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        wiping!(P::KEY_STACK, {
            let mut seed = Secret::zeroed();
            rng.try_fill_bytes(seed.expose_mut())?;
            Ok(Self::expand(seed.expose()))
        })
    }

    /// The key of a stored seed (algorithm 6).
    #[inline(always)]
    pub fn from_seed(seed: &[u8; SEED_LEN]) -> Self {
        wiping!(P::KEY_STACK, Self::expand(seed))
    }

    /// As [`from_seed`](Self::from_seed), for bytes whose length has to be checked.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        wiping!(P::KEY_STACK, {
            FormatError::expect_len(bytes.len(), SEED_LEN)?;
            Ok(Self::expand(bytes.first_chunk().ok_or(FormatError::Truncated)?))
        })
    }

    #[inline(always)]
    fn expand(seed: &[u8; SEED_LEN]) -> Self {
        let mut key = Self { seed: Secret::zeroed(), pair: P::BLANK_PAIR };
        *key.seed.expose_mut() = *seed;
        let (expanded, public) = key.pair.as_mut().split_at_mut(P::EXPANDED_KEY_LEN);
        keygen::generate::<P>(seed, expanded, public);
        key
    }

    /// The seed, for storing.
    pub fn expose_seed(&self) -> &[u8; SEED_LEN] {
        self.seed.expose()
    }

    /// The encoded private key, which is its seed.
    pub fn expose(&self) -> &[u8] {
        self.expose_seed()
    }

    /// The expanded key, which can also sign deterministically, and sign a [`Mu`](crate::Mu).
    pub fn expanded_key(&self) -> ExpandedKey<'_, P> {
        ExpandedKey::trusted(&self.pair.as_ref()[..P::EXPANDED_KEY_LEN])
    }

    /// The public key.
    pub fn public_key(&self) -> VerifyingKey<'_, P> {
        VerifyingKey::trusted(&self.pair.as_ref()[P::EXPANDED_KEY_LEN..])
    }
}

impl<P: ParameterSet> KeyPair for SeedKey<P> {
    const PUBLIC_KEY_LEN: usize = P::PUBLIC_KEY_LEN;

    type VerifyingKey<'k> = VerifyingKey<'k, P>;
    type LoadError = FormatError;

    #[inline(always)]
    fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::generate(rng)
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::from_bytes(bytes)
    }

    #[inline(always)]
    fn expose(&self) -> impl AsRef<[u8]> {
        self.expose()
    }

    fn public_key(&self) -> impl AsRef<[u8]> {
        self.public_key()
    }

    fn verifying_key(bytes: &[u8]) -> Result<VerifyingKey<'_, P>, FormatError> {
        VerifyingKey::new(bytes)
    }
}

impl<P: ParameterSet> Drop for SeedKey<P> {
    fn drop(&mut self) {
        self.pair.as_mut()[..P::EXPANDED_KEY_LEN].zeroize();
    }
}

pqmote_core::opaque_debug!([P: ParameterSet] SeedKey<P>);
