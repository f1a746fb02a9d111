//! The traits of RustCrypto's `kem` 0.3, for [`Reusable`] schemes only: those traits decapsulate
//! through `&self`, which would give away a single-use secret.
//!
//! [`Kem<K>`] is a `kem::Kem`. Its keys and ciphertexts are owned arrays, so it takes more stack
//! than [`KeyExchange`](crate::KeyExchange) does. Decapsulation is `kem::TryDecapsulate`, since
//! some schemes refuse a malformed ciphertext. The shared key is a plain array: wipe it yourself.

use core::fmt::{self, Debug};
use core::marker::PhantomData;

pub use kem;
use kem::common::array::{Array, ArraySize};
use kem::common::typenum::Unsigned;
use kem::consts::U32;
use kem::{Ciphertext, InvalidKey, Key, SharedKey};
use pqmote_core::stack::GLUE;
use pqmote_core::wiping;
use rand_core::{CryptoRng, TryCryptoRng, TryRng};

use crate::{Error, Reusable, SharedSecret};

/// A scheme's message lengths as types, which is how `kem` wants them. The shared secret must have
/// 32 bytes. If a length is not the scheme's, the program does not build.
pub trait Sizes: Reusable + Copy + Debug + Default + Ord + Send + Sync + 'static {
    /// [`OFFER_LEN`](crate::KeyExchange::OFFER_LEN).
    type OfferSize: ArraySize + Eq;
    /// [`REPLY_LEN`](crate::KeyExchange::REPLY_LEN).
    type ReplySize: ArraySize + Eq;
}

const fn assert_sizes<K: Sizes>() {
    assert!(K::OfferSize::USIZE == K::OFFER_LEN && K::ReplySize::USIZE == K::REPLY_LEN);
    assert!(K::SHARED_LEN == 32);
}

/// The scheme `K` as a `kem::Kem`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kem<K>(PhantomData<K>);

impl<K: Sizes> kem::Kem for Kem<K> {
    type DecapsulationKey = DecapsulationKey<K>;
    type EncapsulationKey = EncapsulationKey<K>;
    type SharedKeySize = U32;
    type CiphertextSize = K::ReplySize;
}

/// An offer that has passed the scheme's checks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EncapsulationKey<K: Sizes>(Array<u8, K::OfferSize>);

impl<K: Sizes> kem::KeySizeUser for EncapsulationKey<K> {
    type KeySize = K::OfferSize;
}

impl<K: Sizes> kem::TryKeyInit for EncapsulationKey<K> {
    fn new(key: &Key<Self>) -> Result<Self, InvalidKey> {
        const { assert_sizes::<K>() };
        K::check_offer(key).map(|()| Self(key.clone())).map_err(|_| InvalidKey)
    }
}

impl<K: Sizes> kem::KeyExport for EncapsulationKey<K> {
    fn to_bytes(&self) -> Key<Self> {
        self.0.clone()
    }
}

impl<K: Sizes> kem::Encapsulate for EncapsulationKey<K> {
    type Kem = Kem<K>;

    fn encapsulate_with_rng<R: CryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> (Ciphertext<Kem<K>>, SharedKey<Kem<K>>) {
        wiping!(GLUE, {
            let mut ciphertext = Ciphertext::<Kem<K>>::default();
            let (shared, _) = K::reply(&self.0, rng, &mut ciphertext)
                .expect("the key is checked, the buffer fits and this generator cannot fail");
            (ciphertext, shared_key(&shared))
        })
    }
}

/// An initiator's secret, with its offer.
pub struct DecapsulationKey<K: Sizes> {
    secret: K::Secret,
    public: EncapsulationKey<K>,
}

impl<K: Sizes> kem::Generate for DecapsulationKey<K> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        const { assert_sizes::<K>() };
        wiping!(GLUE, {
            let mut public = EncapsulationKey(Array::default());
            let mut rng = KeepError { rng, error: None };
            match K::offer(&mut rng, &mut public.0) {
                Ok((secret, _)) => Ok(Self { secret, public }),
                Err(_) => Err(rng.error.expect("the buffer fits, so only the generator can fail")),
            }
        })
    }
}

impl<K: Sizes> kem::Decapsulator for DecapsulationKey<K> {
    type Kem = Kem<K>;

    fn encapsulation_key(&self) -> &EncapsulationKey<K> {
        &self.public
    }
}

impl<K: Sizes> kem::TryDecapsulate for DecapsulationKey<K> {
    type Error = Error;

    fn try_decapsulate(&self, ciphertext: &Ciphertext<Kem<K>>) -> Result<SharedKey<Kem<K>>, Error> {
        wiping!(GLUE, K::finish_reusing(&self.secret, ciphertext).map(|shared| shared_key(&shared)))
    }
}

impl<K: Sizes> Debug for DecapsulationKey<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DecapsulationKey(..)")
    }
}

fn shared_key(shared: &SharedSecret) -> Array<u8, U32> {
    let mut key = Array::default();
    pqmote_core::bytes::copy(&mut key, shared.expose());
    key
}

/// Keeps the generator's own error, which `kem` returns and [`Error`] has no room for.
struct KeepError<'a, R: TryRng + ?Sized> {
    rng: &'a mut R,
    error: Option<R::Error>,
}

impl<R: TryRng + ?Sized> TryRng for KeepError<'_, R> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.rng.try_fill_bytes(bytes).map_err(|error| {
            self.error = Some(error);
            Error::RngFailed
        })
    }
}

impl<R: TryCryptoRng + ?Sized> TryCryptoRng for KeepError<'_, R> {}
