//! The Ding-style exchange of PQ-PolarSSL's `LATTICEE` suites, with an encoding of our own.
//!
//! ```text
//! offer = seed of a | x = a r_A + 2 f_A | p_A = a s_A + 2 e_A        c = sample(hash of the offer)
//! reply = y = a r_B + 2 f_B | p_B = a s_B + 2 e_B | w = Cha(k_B)     d = sample(hash up to w)
//! k_A = (s_A c + r_A)(p_B d + y) + 2 g_A       k_B = (s_B d + r_B)(p_A c + x) + 2 g_B
//! ```

mod algebra;
mod encoding;
mod expand;
mod field;
mod gaussian;
mod ntt;
mod params;
#[cfg(feature = "hazmat")]
pub(crate) mod replay;
mod wide;

use pqmote_core::{Secret, bytes};
use pqmote_kex::{Error, KeyExchange, SharedSecret, TryCryptoRng, scheme};

use self::algebra::{Side, Small};
use self::expand::{Purpose, Seed};
use self::params::{Params, SEED_LEN};

/// `param1`: n = 1024 and a 40-bit modulus. Its authors claimed 80 bits of security.
pub type DingParam1 = Ding<1024>;
/// `param3`: n = 2048 and a 62-bit modulus. Its authors claimed 128 bits of security.
pub type DingParam3 = Ding<2048>;

/// The exchange of Zhang, Zhang, Ding, Snook and Dagdelen with fresh keys on both sides, so that it
/// authenticates nobody. `N` is 1024 or 2048, and each step takes a little over 16 `N` bytes of
/// stack.
///
/// The sampler, the hashes and the encoding are pqmote's own, so it talks to no other library.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ding<const N: usize>;

/// The initiator's single-use secret: the seed of its noise, and the hash of its offer.
pub struct DingSecret<const N: usize> {
    noise: Secret<SEED_LEN>,
    offer_hash: Seed,
}

pqmote_core::opaque_debug!([const N: usize] DingSecret<N>);

impl<const N: usize> Ding<N> {
    const PARAMS: &'static Params = Params::of::<N>();
    /// The two polynomials that each side sends.
    const PUBLISHED_LEN: usize = 2 * Self::PARAMS.poly_len();
}

impl<const N: usize> KeyExchange for Ding<N> {
    const OFFER_LEN: usize = SEED_LEN + Self::PUBLISHED_LEN;
    const REPLY_LEN: usize = Self::PUBLISHED_LEN + Self::PARAMS.bits_len();
    const SHARED_LEN: usize = SEED_LEN;

    type Secret = DingSecret<N>;

    #[inline(never)]
    fn offer<'o, R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(DingSecret<N>, &'o [u8]), Error> {
        let (params, out) = (Self::PARAMS, scheme::reserve(out, Self::OFFER_LEN)?);
        let mut secret = DingSecret { noise: Secret::zeroed(), offer_hash: [0; SEED_LEN] };
        scheme::draw(rng, secret.noise.expose_mut())?;
        let (noise, seed) =
            (secret.noise.expose(), hash(params, Purpose::PublicSeed, secret.noise.expose(), &[]));

        let (front, published) = out.split_at_mut(SEED_LEN);
        bytes::copy(front, &seed);
        publish(params, &mut Side::new(&mut [[0; N]; 2]), &seed, noise, published);
        secret.offer_hash = hash(params, Purpose::Offer, out, &[]);
        Ok((secret, out))
    }

    #[inline(never)]
    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        scheme::check_len(offer, Self::OFFER_LEN)?;
        let (params, (seed, theirs)) = (Self::PARAMS, offer.split_at(SEED_LEN));
        encoding::check_reduced(params, theirs)?;
        let (out, mut noise) = (scheme::reserve(out, Self::REPLY_LEN)?, Secret::zeroed());
        scheme::draw(rng, noise.expose_mut())?;

        let (ours, hints) = out.split_at_mut(Self::PUBLISHED_LEN);
        let mut room = [[0; N]; 2];
        let mut side = Side::new(&mut room);
        publish(params, &mut side, seed, noise.expose(), ours);
        let offer_hash = hash(params, Purpose::Offer, offer, &[]);
        let transcript = hash(params, Purpose::Reply, &offer_hash, ours);
        approximate(params, &mut side, noise.expose(), [&transcript, &offer_hash], theirs);
        side.write_hints(hints);
        Ok((shared_secret(params, &side, &transcript, hints), out))
    }

    #[inline(never)]
    fn finish(secret: DingSecret<N>, reply: &[u8]) -> Result<SharedSecret, Error> {
        scheme::check_len(reply, Self::REPLY_LEN)?;
        let (params, (theirs, hints)) = (Self::PARAMS, reply.split_at(Self::PUBLISHED_LEN));
        encoding::check_reduced(params, theirs)?;

        let transcript = hash(params, Purpose::Reply, &secret.offer_hash, theirs);
        let mut room = [[0; N]; 2];
        let mut side = Side::new(&mut room);
        let challenges = [&secret.offer_hash, &transcript];
        approximate(params, &mut side, secret.noise.expose(), challenges, theirs);
        Ok(shared_secret(params, &side, &transcript, hints))
    }
}

/// A hash whose result is public.
fn hash(params: &Params, purpose: Purpose, first: &[u8], second: &[u8]) -> Seed {
    let mut digest = [0; SEED_LEN];
    expand::hash(params, purpose, [first, second, &[]], &mut digest);
    digest
}

fn publish(params: &Params, side: &mut Side<'_>, seed: &[u8], noise: &Seed, out: &mut [u8]) {
    let uniform = |values: &mut [u64]| expand::uniform(params, seed, values);
    side.publish(uniform, |name, poly| expand::small(params, noise, name, poly), out);
}

fn approximate(
    params: &Params,
    side: &mut Side<'_>,
    noise: &Seed,
    [own_challenge, peer_challenge]: [&Seed; 2],
    theirs: &[u8],
) {
    let seed = |name| match name {
        Small::OwnChallenge => own_challenge,
        Small::PeerChallenge => peer_challenge,
        _ => noise,
    };
    side.approximate(|name, poly| expand::small(params, seed(name), name, poly), theirs);
}

/// The key bits are slightly biased, so they are hashed, and with them both messages.
#[inline(never)]
fn shared_secret(
    params: &Params,
    side: &Side<'_>,
    transcript: &Seed,
    hints: &[u8],
) -> SharedSecret {
    let mut bits = Secret::<{ Params::of::<2048>().bits_len() }>::zeroed();
    let bits = &mut bits.expose_mut()[..hints.len()];
    side.write_key_bits(hints, bits);
    SharedSecret::from_fn(|shared| {
        expand::hash(params, Purpose::SharedSecret, [transcript, hints, bits], shared);
    })
}
