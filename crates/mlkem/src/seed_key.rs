use pqmote_core::stack::{Marks, wipe_to_marks};
use pqmote_core::{Secret, wiping};
use pqmote_kex::scheme::{as_array, draw};
use pqmote_kex::{Error, SharedSecret, TryCryptoRng};

use crate::kem::{self, Reencryption};
use crate::ntt::Transform;
use crate::params::{Bytes, ParameterSet};
use crate::pke::{self, Seeds, halves};
use crate::sample::Noise;
use crate::{EncapsulationKey, SEED_LEN, ntt};

/// A private key as its seed, which is all that needs storing, with its public key beside it.
///
/// The secret vector is sampled again for each decapsulation. The seed is wiped on drop, and the
/// key is not `Clone`.
pub struct SeedKey<P: ParameterSet> {
    seed: Secret<SEED_LEN>,
    key_hash: [u8; 32],
    public_key: P::KeyBytes,
}

impl<P: ParameterSet> SeedKey<P> {
    /// A new key (algorithm 19). It draws the 64 bytes of the seed.
    #[inline(always)]
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        wiping!(P::KEY_STACK, {
            let mut seed = Secret::zeroed();
            rng.try_fill_bytes(seed.expose_mut())?;
            Ok(Self::expand(seed.expose()))
        })
    }

    /// As `generate`, and writes the public key to `out`. Working there keeps the key and its copies
    /// off the stack while the polynomials are there.
    #[inline(always)]
    pub(crate) fn offer<'o, R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(Self, &'o [u8]), Error> {
        wipe_to_marks(|marks| {
            marks.cover(P::KEY_STACK);
            let (out, mut seed) = (P::KeyBytes::front_of(out)?, Secret::zeroed());
            draw(rng, seed.expose_mut())?;
            pke::generate::<P>(halves(seed.expose()).0, out, &mut |_| {});
            Self::offered(&seed, out, marks)
        })
    }

    #[inline(never)]
    fn offered<'o>(
        seed: &Secret<SEED_LEN>,
        public_key: &'o P::KeyBytes,
        marks: &Marks,
    ) -> Result<(Self, &'o [u8]), Error> {
        marks.cover(kem::HASH_STACK);
        let (mut copy, key_hash) = (Secret::zeroed(), kem::hash_key(public_key.as_ref()));
        *copy.expose_mut() = *seed.expose();
        Ok((Self { seed: copy, key_hash, public_key: *public_key }, public_key.as_ref()))
    }

    /// The key of a stored seed (algorithm 16).
    #[inline(always)]
    pub fn from_seed(seed: &[u8; SEED_LEN]) -> Self {
        wiping!(P::KEY_STACK, Self::expand(seed))
    }

    /// As [`from_seed`](Self::from_seed), for bytes whose length has to be checked.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        wiping!(P::KEY_STACK, Ok(Self::expand(as_array(bytes)?)))
    }

    #[inline(always)]
    fn expand(seed: &[u8; SEED_LEN]) -> Self {
        let mut key = Self { seed: Secret::zeroed(), key_hash: [0; 32], public_key: Bytes::ZERO };
        pke::generate::<P>(halves(seed).0, &mut key.public_key, &mut |_| {});
        key.key_hash = kem::hash_key(key.public_key.as_ref());
        *key.seed.expose_mut() = *seed;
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

    /// The public key.
    pub fn public_key(&self) -> EncapsulationKey<'_, P> {
        self.encapsulation_key()
    }

    /// The public key, under its name in FIPS 203.
    pub fn encapsulation_key(&self) -> EncapsulationKey<'_, P> {
        EncapsulationKey::trusted(&self.public_key)
    }

    /// The shared secret of a ciphertext (algorithm 21). Only a wrong length is an error.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        wiping!(P::STACK, {
            let ciphertext = P::CiphertextBytes::exactly(ciphertext)?;
            let ((d, z), mut message) = (halves(self.seed.expose()), Secret::zeroed());
            decrypt::<P>(d, ciphertext, message.expose_mut());
            let key =
                Reencryption::<P> { public_key: &self.public_key, key_hash: &self.key_hash, z };
            Ok(key.shared_secret(message.expose(), ciphertext))
        })
    }
}

pqmote_core::opaque_debug!([P: ParameterSet] SeedKey<P>);

#[inline(never)]
fn decrypt<P: ParameterSet>(d: &[u8; 32], ciphertext: &P::CiphertextBytes, message: &mut [u8; 32]) {
    let (mut seeds, mut s) = (Seeds::zeroed(), Transform::ZERO);
    seeds.derive(d, &[P::K as u8]);
    let mut noise = Noise::new(seeds.halves().1);
    pke::decrypt::<P>(ciphertext, message, |sum, u| {
        s.clear();
        ntt::forward(&mut s, |s| noise.add_to(s, P::ETA1));
        for (index, part) in s.values().as_chunks().0.iter().enumerate() {
            ntt::multiply_add(sum, index, part, u);
        }
    });
}
