use pqmote_core::ct::Mask;
use pqmote_core::{Secret, wiping};
use pqmote_kex::{Error, SharedSecret, TryCryptoRng};

use crate::codec::{self, Encoded, POLY_LEN};
use crate::field::Factor;
use crate::kem::{self, Reencryption};
use crate::params::{Bytes, ParameterSet};
use crate::pke::{self, halves, split_vector};
use crate::{EncapsulationKey, SEED_LEN};

/// A private key in the long form of FIPS 203, read where it lies. Wiping it is up to the owner of
/// the bytes, which a [`Secret`] does.
///
/// ```
/// use pqmote_core::Secret;
/// use pqmote_mlkem::{ExpandedKey, MlKem768, ParameterSet};
/// # let mut rng = pqmote_testkit::SeededRng::new(0);
///
/// let mut storage = Secret::<{ MlKem768::EXPANDED_KEY_LEN }>::zeroed();
/// let key = ExpandedKey::<MlKem768>::generate(&mut rng, &mut storage)?;
///
/// let mut out = [0; MlKem768::CIPHERTEXT_LEN];
/// let (shared, ciphertext) = key.encapsulation_key().encapsulate(&mut rng, &mut out)?;
/// assert_eq!(key.decapsulate(ciphertext)?, shared);
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
pub struct ExpandedKey<'a, P: ParameterSet> {
    bytes: &'a P::ExpandedBytes,
}

impl<'a, P: ParameterSet> ExpandedKey<'a, P> {
    /// Makes the length and hash checks of section 7.3, and refuses unreduced coefficients.
    ///
    /// Those checks cannot see an altered secret vector. For a key from elsewhere, also call
    /// [`check_pair`](Self::check_pair) or [`check_seed`](Self::check_seed).
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        wiping!(kem::HASH_STACK, {
            let key = Self { bytes: Bytes::exactly(bytes)? };
            let (s, rest) = key.parts();
            EncapsulationKey::<P>::new(rest.public_key.as_ref())?;
            // Public: the answer is yes for every real key.
            if !codec::is_reduced(s).declassify() {
                return Err(Error::Unreduced);
            }
            consistent_if(Mask::equal(&kem::hash_key(rest.public_key.as_ref()), rest.key_hash))?;
            Ok(key)
        })
    }

    /// A new key in `out` (algorithm 19). It draws 64 bytes. See [`from_seed`](Self::from_seed).
    pub fn generate<R: TryCryptoRng + ?Sized, const LEN: usize>(
        rng: &mut R,
        out: &'a mut Secret<LEN>,
    ) -> Result<Self, R::Error> {
        wiping!(P::KEY_STACK, {
            let mut seed = Secret::zeroed();
            rng.try_fill_bytes(seed.expose_mut())?;
            Ok(Self::expand(seed.expose(), out))
        })
    }

    /// Expands a seed into `out` (algorithm 16).
    ///
    /// Unless `LEN` is [`EXPANDED_KEY_LEN`](ParameterSet::EXPANDED_KEY_LEN), the program does not
    /// build:
    ///
    /// ```compile_fail,E0080
    /// use pqmote_mlkem::{ExpandedKey, MlKem768};
    /// ExpandedKey::<MlKem768>::from_seed(&[0; 64], &mut pqmote_core::Secret::<1632>::zeroed());
    /// ```
    pub fn from_seed<const LEN: usize>(seed: &[u8; SEED_LEN], out: &'a mut Secret<LEN>) -> Self {
        wiping!(P::KEY_STACK, Self::expand(seed, out))
    }

    #[inline(always)]
    fn expand<const LEN: usize>(seed: &[u8; SEED_LEN], out: &'a mut Secret<LEN>) -> Self {
        const { assert!(LEN == P::EXPANDED_KEY_LEN, "the buffer is not the size of the key") };
        let ((d, z), bytes) = (halves(seed), out.expose_mut());
        let (s, rest) = bytes.split_at_mut(P::K * POLY_LEN);
        let (public_key, end) = rest.split_at_mut(P::ENCAPSULATION_KEY_LEN);
        let mut encoded = s.as_chunks_mut().0.iter_mut();
        pke::generate::<P>(d, Bytes::part_mut(public_key), &mut |s| {
            if let Some(encoded) = encoded.next() {
                codec::encode(s, Factor::ONE, encoded);
            }
        });
        end[..32].copy_from_slice(&kem::hash_key(public_key));
        end[32..].copy_from_slice(z);
        Self { bytes: Bytes::part(bytes) }
    }

    /// The encoded key, for storing.
    pub fn expose(&self) -> &'a [u8] {
        self.bytes.as_ref()
    }

    /// The public key inside it.
    pub fn public_key(&self) -> EncapsulationKey<'a, P> {
        self.encapsulation_key()
    }

    /// The public key, under its name in FIPS 203.
    pub fn encapsulation_key(&self) -> EncapsulationKey<'a, P> {
        EncapsulationKey::trusted(self.parts().1.public_key)
    }

    /// The shared secret of a ciphertext (algorithm 21). Only a wrong length is an error.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        wiping!(P::STACK, self.decapsulate_unwiped(ciphertext))
    }

    #[inline(always)]
    fn decapsulate_unwiped(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        let ciphertext = P::CiphertextBytes::exactly(ciphertext)?;
        let ((s, rest), mut message) = (self.parts(), Secret::zeroed());
        let mut s = s.iter();
        pke::decrypt::<P>(ciphertext, message.expose_mut(), |sum, u| {
            if let Some(s) = s.next() {
                pke::multiply_add_encoded(sum, s, u);
            }
        });
        Ok(rest.shared_secret(message.expose(), ciphertext))
    }

    /// Refuses a key that cannot decapsulate what its own public key encapsulates: the pair-wise
    /// consistency check of section 7.1.
    pub fn check_pair<R: TryCryptoRng + ?Sized>(&self, rng: &mut R) -> Result<(), Error> {
        wiping!(P::STACK, {
            // No ciphertext is longer than its key.
            let mut out = P::KeyBytes::ZERO;
            let (sent, ciphertext) =
                self.encapsulation_key().encapsulate_unwiped(rng, out.as_mut())?;
            consistent_if(Mask::equal(
                sent.expose(),
                self.decapsulate_unwiped(ciphertext)?.expose(),
            ))
        })
    }

    /// Refuses a key that is not the expansion of `seed`, for formats that carry both.
    pub fn check_seed(&self, seed: &[u8; SEED_LEN]) -> Result<(), Error> {
        wiping!(P::KEY_STACK, {
            let ((s, rest), (d, z)) = (self.parts(), halves(seed));
            let (mut public_key, mut encoded, mut stored) =
                (P::KeyBytes::ZERO, Secret::zeroed(), s.iter());
            let mut same = Mask::equal(z, rest.z);
            pke::generate::<P>(d, &mut public_key, &mut |s| {
                codec::encode(s, Factor::ONE, encoded.expose_mut());
                same =
                    same & Mask::equal(encoded.expose(), stored.next().map_or(&[], |bytes| bytes));
            });
            consistent_if(same & Mask::equal(public_key.as_ref(), rest.public_key.as_ref()))
        })
    }

    #[inline(always)]
    fn parts(&self) -> (&'a [Encoded], Reencryption<'a, P>) {
        let (s, rest) = split_vector::<P>(self.bytes.as_ref());
        let (public_key, end) = rest.split_at(P::ENCAPSULATION_KEY_LEN);
        let end = end.as_chunks().0;
        (s, Reencryption { public_key: Bytes::part(public_key), key_hash: &end[0], z: &end[1] })
    }
}

pqmote_core::opaque_debug!([P: ParameterSet] ExpandedKey<'_, P>);

fn consistent_if(holds: Mask) -> Result<(), Error> {
    // Public: the answer is yes for every real key.
    if holds.declassify() { Ok(()) } else { Err(Error::InconsistentKey) }
}
