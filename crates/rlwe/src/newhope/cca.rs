//! NewHope-CCA-KEM: the Fujisaki-Okamoto transform, with a confirmation hash and implicit rejection.

use pqmote_core::ct::Mask;
use pqmote_core::{Secret, bytes};
use pqmote_kex::{Error, KeyExchange, Reusable, SharedSecret, TryCryptoRng, scheme};

use super::{SEED_LEN, Seed, Seeds, domain, pke, shake256};
use crate::ring::packing::{check_reduced, packed_len, split_packed};
use crate::ring::{Output, Poly, Values};

/// NewHope-CCA-KEM with `N` = 512 or 1024. Its secret may take any number of replies.
///
/// An altered reply of the right length is never an error, even with a coefficient that is not below
/// q: it gives a secret that nobody else knows, in the same time as a genuine one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cca<const N: usize>;

/// The initiator's secret: two 32-byte seeds, from which each use derives the key pair again.
///
/// To store it, or to take many replies faster, [`expand`](Self::expand) it.
#[derive(Debug)]
pub struct CcaSecret<const N: usize> {
    key_seed: Secret<SEED_LEN>,
    rejection: Secret<SEED_LEN>,
}

impl<const N: usize> CcaSecret<N> {
    /// Writes the secret key to the start of `out`, in the specification's encoding.
    ///
    /// If `LEN` is below [`ExpandedKey::LEN`], the program does not build.
    #[inline(never)]
    pub fn expand<'o, const LEN: usize>(&self, out: &'o mut Secret<LEN>) -> ExpandedKey<'o, N> {
        const { assert!(LEN >= ExpandedKey::<N>::LEN, "the storage is too small for the key") };
        let out = &mut out.expose_mut()[..ExpandedKey::<N>::LEN];
        let (secret, rest) = out.split_at_mut(packed_len(N));
        let (public, rest) = rest.split_at_mut(Cca::<N>::OFFER_LEN);
        let (public_hash, rejection) = rest.split_at_mut(SEED_LEN);
        self.generate(&mut [Poly::ZERO; 2], public).pack(secret);
        shake256(&[public], public_hash);
        bytes::copy(rejection, self.rejection.expose());
        ExpandedKey { bytes: out }
    }

    fn generate<'a>(&self, room: &'a mut [Poly<N>; 2], public_key: &mut [u8]) -> Values<'a, N> {
        let mut seeds = Seeds::ZERO;
        pke::generate(room, seeds.derive(&[domain::KEY_SEED, self.key_seed.expose()]), public_key)
    }
}

/// An encoded NewHope-CCA secret key, read where it lies: `s`, the public key, its hash and the
/// secret for rejections.
///
/// ```
/// use pqmote_core::Secret;
/// use pqmote_kex::KeyExchange;
/// use pqmote_rlwe::{ExpandedKey, NewHope512Cca as Scheme};
/// # let mut rng = pqmote_testkit::SeededRng::new(1);
///
/// let mut storage = Secret::<{ ExpandedKey::<512>::LEN }>::zeroed();
/// let stored = ExpandedKey::<512>::generate(&mut rng, &mut storage)?.expose();
///
/// let key = ExpandedKey::<512>::new(stored)?;
/// let mut buffer = [0; Scheme::REPLY_LEN];
/// let (shared, reply) = Scheme::reply(key.public_key(), &mut rng, &mut buffer)?;
/// assert_eq!(key.decapsulate(reply)?, shared);
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
pub struct ExpandedKey<'a, const N: usize> {
    /// It has [`Self::LEN`] bytes.
    bytes: &'a [u8],
}

impl<'a, const N: usize> ExpandedKey<'a, N> {
    /// The bytes in an encoded key: 1,888 or 3,680.
    pub const LEN: usize = packed_len(N) + Cca::<N>::OFFER_LEN + 2 * SEED_LEN;

    /// Checks the length, and that every coefficient is below q. A key whose parts do not belong
    /// together rejects every reply.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        scheme::check_len(bytes, Self::LEN)?;
        let key = Self { bytes };
        check_reduced(split_packed::<N>(bytes).0)?;
        pke::check_public_key::<N>(key.public_key())?;
        Ok(key)
    }

    /// A new key at the start of `out`. It draws what [`offer`](KeyExchange::offer) draws.
    ///
    /// If `LEN` is below [`Self::LEN`], the program does not build.
    pub fn generate<R: TryCryptoRng + ?Sized, const LEN: usize>(
        rng: &mut R,
        out: &'a mut Secret<LEN>,
    ) -> Result<Self, R::Error> {
        let mut secret = CcaSecret { key_seed: Secret::zeroed(), rejection: Secret::zeroed() };
        rng.try_fill_bytes(secret.key_seed.expose_mut())?;
        rng.try_fill_bytes(secret.rejection.expose_mut())?;
        Ok(secret.expand(out))
    }

    /// The encoded key, for storing.
    pub fn expose(&self) -> &'a [u8] {
        self.bytes
    }

    /// The public key, which is what [`reply`](KeyExchange::reply) takes.
    pub fn public_key(&self) -> &'a [u8] {
        self.bytes.get(packed_len(N)..packed_len(N) + Cca::<N>::OFFER_LEN).unwrap_or_default()
    }

    /// As [`finish_reusing`](Reusable::finish_reusing), without deriving the key pair.
    #[inline(never)]
    pub fn decapsulate(&self, reply: &[u8]) -> Result<SharedSecret, Error> {
        scheme::check_len(reply, Cca::<N>::REPLY_LEN)?;
        scheme::check_len(self.bytes, Self::LEN)?;
        let (secret, rest) = split_packed::<N>(self.bytes);
        let (public_key, rest) = rest.split_at(Cca::<N>::OFFER_LEN);
        let (public_hash, rejection) = rest.split_at(SEED_LEN);
        let checker = Checker { public_key, public_hash, rejection: scheme::as_array(rejection)? };
        let (mut room, mut message) = ([Poly::<N>::ZERO; 2], Secret::zeroed());
        pke::decrypt(room[0].unpack(secret), reply, message.expose_mut());
        Ok(checker.shared_secret(&mut room, message.expose(), reply))
    }
}

pqmote_core::opaque_debug!([const N: usize] ExpandedKey<'_, N>);

/// What it takes to check a decrypted message by encrypting it again.
struct Checker<'a> {
    public_key: &'a [u8],
    public_hash: &'a [u8],
    rejection: &'a Seed,
}

impl Checker<'_> {
    fn shared_secret<const N: usize>(
        &self,
        room: &mut [Poly<N>; 2],
        message: &Seed,
        reply: &[u8],
    ) -> SharedSecret {
        let (mut key, mut is_equal) = (Secret::zeroed(), Mask::from_bit(1));
        let mut out = Output::Compare { expected: reply, is_equal: &mut is_equal };
        encrypt(room, self.public_key, self.public_hash, message, &mut out, key.expose_mut());
        (!is_equal).assign(key.expose_mut(), self.rejection);
        bind(key.expose(), reply)
    }
}

/// Writes the only valid ciphertext for `message`, and the key that goes with it.
fn encrypt<const N: usize>(
    room: &mut [Poly<N>; 2],
    public_key: &[u8],
    public_hash: &[u8],
    message: &Seed,
    out: &mut Output<'_>,
    key: &mut Seed,
) {
    let mut seeds = Seeds::ZERO;
    let [derived, coins, confirmation] = seeds.derive(&[domain::CCA_COINS, message, public_hash]);
    pke::encrypt(room, public_key, message, coins, out);
    out.put(confirmation);
    bytes::copy(key, derived);
}

fn bind(key: &Seed, ciphertext: &[u8]) -> SharedSecret {
    let hash = public_hash(ciphertext);
    SharedSecret::from_fn::<SEED_LEN>(|shared| shake256(&[key, &hash], shared))
}

fn public_hash(bytes: &[u8]) -> Seed {
    let mut hash = [0; SEED_LEN];
    shake256(&[bytes], &mut hash);
    hash
}

impl<const N: usize> KeyExchange for Cca<N> {
    const OFFER_LEN: usize = pke::public_key_len(N);
    const REPLY_LEN: usize = pke::ciphertext_len(N) + SEED_LEN;
    const SHARED_LEN: usize = SEED_LEN;

    type Secret = CcaSecret<N>;

    #[inline(never)]
    fn offer<'o, R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(CcaSecret<N>, &'o [u8]), Error> {
        let out = scheme::reserve(out, Self::OFFER_LEN)?;
        let mut secret = CcaSecret { key_seed: Secret::zeroed(), rejection: Secret::zeroed() };
        scheme::draw(rng, secret.key_seed.expose_mut())?;
        scheme::draw(rng, secret.rejection.expose_mut())?;
        secret.generate(&mut [Poly::ZERO; 2], out);
        Ok((secret, out))
    }

    #[inline(never)]
    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        Self::check_offer(offer)?;
        let out = scheme::reserve(out, Self::REPLY_LEN)?;
        let (mut random, mut message) = (Secret::<SEED_LEN>::zeroed(), Seeds::ZERO);
        scheme::draw(rng, random.expose_mut())?;
        let [message] = message.derive(&[domain::CCA_MESSAGE, random.expose()]);
        let (mut room, mut key) = ([Poly::<N>::ZERO; 2], Secret::zeroed());
        let hash = public_hash(offer);
        encrypt(&mut room, offer, &hash, message, &mut Output::Write(out), key.expose_mut());
        Ok((bind(key.expose(), out), out))
    }

    fn finish(secret: CcaSecret<N>, reply: &[u8]) -> Result<SharedSecret, Error> {
        Self::finish_reusing(&secret, reply)
    }
}

impl<const N: usize> Reusable for Cca<N> {
    fn check_offer(offer: &[u8]) -> Result<(), Error> {
        pke::check_public_key::<N>(offer)
    }

    #[inline(never)]
    fn finish_reusing(secret: &CcaSecret<N>, reply: &[u8]) -> Result<SharedSecret, Error> {
        scheme::check_len(reply, Self::REPLY_LEN)?;
        // Stable Rust cannot size an array by `OFFER_LEN`; two bytes a coefficient are a little more.
        let mut buffer = [[0; 2]; N];
        let public_key = scheme::reserve(buffer.as_flattened_mut(), Self::OFFER_LEN)?;
        let (mut room, mut message) = ([Poly::ZERO; 2], Secret::zeroed());
        pke::decrypt(secret.generate(&mut room, public_key), reply, message.expose_mut());
        let (public_hash, rejection) = (&public_hash(public_key), secret.rejection.expose());
        let checker = Checker { public_key, public_hash, rejection };
        Ok(checker.shared_secret(&mut room, message.expose(), reply))
    }
}
