//! NewHope-CPA-KEM.

use pqmote_core::{Secret, bytes};
use pqmote_kex::{Error, KeyExchange, SharedSecret, TryCryptoRng, scheme};

use super::{SEED_LEN, Seeds, domain, pke, shake256};
use crate::ring::packing::{check_reduced, split_packed};
use crate::ring::{Output, Poly};

/// NewHope-CPA-KEM with `N` = 512 or 1024. Crafted replies would reveal a secret that is used
/// again, so [`finish`](KeyExchange::finish) consumes it, and nothing copies or stores it:
///
/// ```compile_fail,E0382
/// # use pqmote_kex::KeyExchange;
/// # use pqmote_rlwe::{CpaSecret, NewHope512Cpa};
/// fn twice(secret: CpaSecret<512>, reply: &[u8]) {
///     let _ = NewHope512Cpa::finish(secret, reply);
///     let _ = NewHope512Cpa::finish(secret, reply);
/// }
/// ```
///
/// ```compile_fail,E0277
/// fn reuse<K: pqmote_kex::Reusable>() {}
/// reuse::<pqmote_rlwe::NewHope512Cpa>();
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cpa<const N: usize>;

/// The initiator's single-use secret: the 32-byte seed of its noise.
#[derive(Debug)]
pub struct CpaSecret<const N: usize>(pub(crate) Secret<SEED_LEN>);

impl<const N: usize> KeyExchange for Cpa<N> {
    const OFFER_LEN: usize = pke::public_key_len(N);
    const REPLY_LEN: usize = pke::ciphertext_len(N);
    const SHARED_LEN: usize = SEED_LEN;

    type Secret = CpaSecret<N>;

    #[inline(never)]
    fn offer<'o, R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(CpaSecret<N>, &'o [u8]), Error> {
        let out = scheme::reserve(out, Self::OFFER_LEN)?;
        let (mut secret, mut seeds) = (CpaSecret(Secret::zeroed()), Seeds::ZERO);
        scheme::draw(rng, secret.0.expose_mut())?;
        let seeds = seeds.derive(&[domain::KEY_SEED, secret.0.expose()]);
        pke::generate::<N>(&mut [Poly::ZERO; 2], seeds, out);
        bytes::copy(secret.0.expose_mut(), &seeds[1]);
        Ok((secret, out))
    }

    #[inline(never)]
    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        pke::check_public_key::<N>(offer)?;
        let out = scheme::reserve(out, Self::REPLY_LEN)?;
        let (mut random, mut seeds) = (Secret::<SEED_LEN>::zeroed(), Seeds::ZERO);
        scheme::draw(rng, random.expose_mut())?;
        let [message, coins] = seeds.derive(&[domain::CPA_COINS, random.expose()]);
        pke::encrypt::<N>(&mut [Poly::ZERO; 2], offer, message, coins, &mut Output::Write(out));
        Ok((SharedSecret::from_fn::<SEED_LEN>(|shared| shake256(&[message], shared)), out))
    }

    #[inline(never)]
    fn finish(secret: CpaSecret<N>, reply: &[u8]) -> Result<SharedSecret, Error> {
        scheme::check_len(reply, Self::REPLY_LEN)?;
        check_reduced(split_packed::<N>(reply).0)?;
        let (mut room, mut message) = (Poly::<N>::ZERO, Secret::zeroed());
        pke::decrypt(pke::secret(&mut room, secret.0.expose()), reply, message.expose_mut());
        Ok(SharedSecret::from_fn::<SEED_LEN>(|shared| shake256(&[message.expose()], shared)))
    }
}
