//! Key generation (algorithm 6), in steps that also serve to check a key.

use pqmote_core::Secret;
use pqmote_core::bytes::copy;
use pqmote_core::ct::{Mask, declassify};
use pqmote_core::keccak::Shake256;

use crate::codec::{T0_BITS, T0_MAX, T1_BITS, nth_mut, pack, packed_len, unpack_secret, unpack_t0};
use crate::field::canonical_sum;
use crate::params::ParameterSet;
use crate::poly::Poly;
use crate::rounding::power2round;
use crate::{KeyError, KeyHash, SEED_LEN, sample};

/// The fields of an expanded key (algorithm 24).
pub(crate) struct Fields<B> {
    pub rho: B,
    /// K, which seeds the masks.
    pub signing_seed: B,
    pub key_hash: B,
    /// s1, then s2.
    pub secrets: B,
    pub t0: B,
}

impl<B> Fields<B> {
    /// `split_at` is that of a shared or of a mutable slice.
    #[inline(always)]
    pub fn of<P: ParameterSet>(key: B, split_at: impl Fn(B, usize) -> (B, B)) -> Self {
        let (key, _) = split_at(key, P::EXPANDED_KEY_LEN);
        let (rho, rest) = split_at(key, 32);
        let (signing_seed, rest) = split_at(rest, 32);
        let (key_hash, rest) = split_at(rest, 64);
        let (secrets, t0) = split_at(rest, P::SECRETS_LEN);
        Self { rho, signing_seed, key_hash, secrets, t0 }
    }
}

/// ρ, ρ′ and K.
struct Seeds(Secret<128>);

impl Seeds {
    #[inline(never)]
    fn derive<P: ParameterSet>(&mut self, seed: &[u8; SEED_LEN]) -> [&[u8]; 3] {
        let bytes = self.0.expose_mut();
        Shake256::new().absorb(seed).absorb(&[P::K as u8, P::L as u8]).finish(bytes);
        // ρ is the start of the public key.
        declassify(&bytes[..32]);
        [&bytes[..32], &bytes[32..96], &bytes[96..]]
    }
}

/// Writes the expanded key of `seed` to `key`, and its public key to `public` unless that is empty.
#[inline(always)]
pub(crate) fn generate<P: ParameterSet>(seed: &[u8; SEED_LEN], key: &mut [u8], public: &mut [u8]) {
    let mut key = Fields::of::<P>(key, <[u8]>::split_at_mut);
    write_secrets::<P>(seed, &mut key);
    let hash = derive_public::<P>(key.rho, key.secrets, public, &mut |row, t, _| {
        pack(&t.0, T0_BITS, nth_mut(key.t0, T0_BITS, row), |t| T0_MAX - power2round(t).1);
    });
    key.key_hash.copy_from_slice(&hash.0);
}

#[inline(never)]
fn write_secrets<P: ParameterSet>(seed: &[u8; SEED_LEN], key: &mut Fields<&mut [u8]>) {
    let (mut seeds, mut s) = (Seeds(Secret::zeroed()), Poly::ZERO);
    let [rho, secrets_seed, signing_seed] = seeds.derive::<P>(seed);
    copy(key.rho, rho);
    copy(key.signing_seed, signing_seed);
    for index in 0..P::L + P::K {
        sample::secret::<P>(secrets_seed, index, &mut s);
        pack(&s.0, P::S_BITS, nth_mut(key.secrets, P::S_BITS, index), |s| P::ETA - s);
    }
}

/// Whether ρ, K, s1 and s2 are those of `seed`.
#[inline(never)]
pub(crate) fn secrets_come_from<P: ParameterSet>(
    seed: &[u8; SEED_LEN],
    key: &Fields<&[u8]>,
) -> Mask {
    let (mut seeds, mut sampled, mut stored) = (Seeds(Secret::zeroed()), Poly::ZERO, Poly::ZERO);
    let [rho, secrets_seed, signing_seed] = seeds.derive::<P>(seed);
    let mut same = Mask::equal(rho, key.rho) & Mask::equal(signing_seed, key.signing_seed);
    for index in 0..P::L + P::K {
        sample::secret::<P>(secrets_seed, index, &mut sampled);
        unpack_secret::<P>(key.secrets, index, &mut stored);
        stored.0.iter_mut().zip(&sampled.0).for_each(|(stored, sampled)| *stored -= sampled);
        same = same & !stored.reaches(1);
    }
    same
}

/// Refuses a key whose t0 or `tr` does not follow from the rest. Writes `public` as [`generate`].
#[inline(always)]
pub(crate) fn check_pair<P: ParameterSet>(
    key: &Fields<&[u8]>,
    public: &mut [u8],
) -> Result<(), KeyError> {
    let mut differs = Mask::from_bit(0);
    let hash = derive_public::<P>(key.rho, key.secrets, public, &mut |row, t, stored| {
        unpack_t0(key.t0, row, stored);
        stored.0.iter_mut().zip(&t.0).for_each(|(stored, t)| *stored -= power2round(*t).1);
        differs = differs | stored.reaches(1);
    });
    // Public: both answers are no for every real key.
    if differs.declassify() {
        Err(KeyError::WrongT0)
    } else if (!Mask::equal(&hash.0, key.key_hash)).declassify() {
        Err(KeyError::WrongKeyHash)
    } else {
        Ok(())
    }
}

/// Computes t = A s1 + s2, and shows `visit` each row with its number and a spare polynomial. Writes
/// the public key to `public` unless that is empty, and returns its hash.
#[inline(never)]
fn derive_public<P: ParameterSet>(
    rho: &[u8],
    secrets: &[u8],
    mut public: &mut [u8],
    visit: &mut dyn FnMut(usize, &Poly, &mut Poly),
) -> KeyHash {
    let (mut t, mut scratch) = (P::ZERO_K, Poly::ZERO);
    let matrix = sample::Matrix { rho, stored: &[] };
    sample::multiply_by_matrix::<P>(t.as_mut(), matrix, &mut scratch, |column, s1| {
        unpack_secret::<P>(secrets, column, s1);
    });

    let mut hash = Shake256::new();
    let mut publish = |bytes: &[u8]| {
        hash.absorb(bytes);
        if let Some(place) = public.split_off_mut(..bytes.len()) {
            place.copy_from_slice(bytes);
        }
    };
    publish(rho);
    for (row, t) in t.as_mut().iter_mut().enumerate() {
        unpack_secret::<P>(secrets, P::L + row, &mut scratch);
        t.0.iter_mut().zip(&scratch.0).for_each(|(t, s2)| *t = canonical_sum(*t, *s2));
        visit(row, t, &mut scratch);
        let mut t1 = [0; packed_len(T1_BITS)];
        pack(&t.0, T1_BITS, &mut t1, |t| power2round(t).0);
        publish(&t1);
    }
    let mut key_hash = KeyHash([0; 64]);
    hash.finish(&mut key_hash.0);
    key_hash
}
