//! The signing traits, for both forms of private key.

use core::marker::PhantomData;

use pqmote_core::stack::GENERATOR;
use pqmote_core::{Secret, wiping};
use pqmote_sig::{Context, Signer, StatelessSigner, StreamingSigner, TryCryptoRng};

use crate::params::ParameterSet;
use crate::sample::Entry;
use crate::sign::sign;
use crate::{ExpandedKey, MuHasher, SeedKey, SignError};

/// A signature that waits for the rest of its message. All the arithmetic is in `finish`.
#[must_use = "only `finish` signs"]
pub struct Signing<'a, P> {
    hasher: MuHasher,
    randomness: Secret<32>,
    key: &'a [u8],
    matrix: &'a [Entry],
    set: PhantomData<P>,
}

pqmote_core::opaque_debug!([P] Signing<'_, P>);

impl<'a, P: ParameterSet> Signing<'a, P> {
    #[inline(always)]
    fn new<R: TryCryptoRng + ?Sized>(
        key: &ExpandedKey<'a, P>,
        context: Context<'_>,
        rng: &mut R,
    ) -> Result<Self, SignError> {
        wiping!(GENERATOR, {
            let (hasher, mut randomness) = (key.key_hash().mu_hasher(context), Secret::zeroed());
            key.draw(rng, &mut randomness)?;
            Ok(Self { hasher, randomness, key: key.expose(), matrix: key.matrix, set: PhantomData })
        })
    }
}

impl<P: ParameterSet> pqmote_sig::Signing for Signing<'_, P> {
    type Error = SignError;

    fn update(&mut self, chunk: &[u8]) {
        self.hasher.update(chunk);
    }

    #[inline(always)]
    fn finish(mut self, out: &mut [u8]) -> Result<&[u8], SignError> {
        wiping!(P::SIGN_STACK, {
            let mu = self.hasher.finish_in_place();
            sign::<P>(self.key, self.matrix, &mu, self.randomness.expose(), out)
        })
    }
}

/// Implements the traits for a key, given the way from it to an `&ExpandedKey`.
macro_rules! signer {
    ($type:ty, |$key:ident| $expanded:expr) => {
        impl<P: ParameterSet> Signer for $type {
            type Error = SignError;

            fn max_signature_len(&self) -> usize {
                P::SIGNATURE_LEN
            }

            fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
                &mut self,
                message: &[u8],
                context: Context<'_>,
                rng: &mut R,
                out: &'o mut [u8],
            ) -> Result<&'o [u8], SignError> {
                wiping!(P::SIGN_STACK, {
                    let $key = &*self;
                    let key = $expanded;
                    let mu = key.key_hash().mu(message, context);
                    key.sign_mu_unwiped(&mu, rng, out)
                })
            }
        }

        impl<P: ParameterSet> StatelessSigner for $type {}

        impl<P: ParameterSet> StreamingSigner for $type {
            type Signing<'a>
                = Signing<'a, P>
            where
                Self: 'a;

            #[inline(always)]
            fn begin_with_context<R: TryCryptoRng + ?Sized>(
                &mut self,
                context: Context<'_>,
                rng: &mut R,
            ) -> Result<Signing<'_, P>, SignError> {
                let $key = &*self;
                Signing::new($expanded, context, rng)
            }
        }
    };
}

signer!(ExpandedKey<'_, P>, |key| key);
signer!(SeedKey<P>, |key| &key.expanded_key());
