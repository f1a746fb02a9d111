//! ML-KEM behind the common interfaces.

use pqmote_kex::{Error, Hybrid, KeyExchange, Reusable, SharedSecret, TryCryptoRng, X25519};

use crate::{EncapsulationKey, MlKem512, MlKem768, MlKem1024, ParameterSet, SeedKey};

/// The hybrid group of TLS 1.3 (RFC 10024). Despite its name, ML-KEM comes first.
pub type X25519MlKem768 = Hybrid<MlKem768, X25519>;

macro_rules! key_exchange {
    ($set:ident, $offer_size:ident, $reply_size:ident) => {
        impl KeyExchange for $set {
            const OFFER_LEN: usize = Self::ENCAPSULATION_KEY_LEN;
            const REPLY_LEN: usize = Self::CIPHERTEXT_LEN;
            const SHARED_LEN: usize = 32;

            type Secret = SeedKey<Self>;

            #[inline]
            fn offer<'o, R: TryCryptoRng + ?Sized>(
                rng: &mut R,
                out: &'o mut [u8],
            ) -> Result<(SeedKey<Self>, &'o [u8]), Error> {
                SeedKey::offer(rng, out)
            }

            #[inline]
            fn reply<'o, R: TryCryptoRng + ?Sized>(
                offer: &[u8],
                rng: &mut R,
                out: &'o mut [u8],
            ) -> Result<(SharedSecret, &'o [u8]), Error> {
                EncapsulationKey::<Self>::new(offer)?.encapsulate(rng, out)
            }

            #[inline]
            fn finish(secret: SeedKey<Self>, reply: &[u8]) -> Result<SharedSecret, Error> {
                secret.decapsulate(reply)
            }
        }

        impl Reusable for $set {
            #[inline]
            fn check_offer(offer: &[u8]) -> Result<(), Error> {
                EncapsulationKey::<Self>::new(offer).map(drop)
            }

            #[inline]
            fn finish_reusing(secret: &SeedKey<Self>, reply: &[u8]) -> Result<SharedSecret, Error> {
                secret.decapsulate(reply)
            }
        }

        #[cfg(feature = "kem-03")]
        impl pqmote_kex::kem_03::Sizes for $set {
            type OfferSize = hybrid_array::sizes::$offer_size;
            type ReplySize = hybrid_array::sizes::$reply_size;
        }
    };
}

key_exchange!(MlKem512, U800, U768);
key_exchange!(MlKem768, U1184, U1088);
key_exchange!(MlKem1024, U1568, U1568);
