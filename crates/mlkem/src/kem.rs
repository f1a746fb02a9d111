//! The Fujisaki-Okamoto transform around K-PKE (section 6).

use pqmote_core::ct::Mask;
use pqmote_core::keccak::{self, Sha3_256, Shake256};
use pqmote_kex::SharedSecret;

use crate::params::ParameterSet;
use crate::pke::{self, Ciphertext, Seeds};

/// The stack of hashing or checking a key.
pub(crate) const HASH_STACK: usize = 512 + keccak::STACK_LEN;

/// H (equation 4.4).
#[inline(never)]
pub(crate) fn hash_key(public_key: &[u8]) -> [u8; 32] {
    let mut hash = [0; 32];
    Sha3_256::new().absorb(public_key).finish(&mut hash);
    hash
}

/// Algorithm 17.
#[inline(always)]
pub(crate) fn encapsulate<P: ParameterSet>(
    public_key: &P::KeyBytes,
    message: &[u8; 32],
    ciphertext: &mut P::CiphertextBytes,
) -> SharedSecret {
    let mut seeds = Seeds::zeroed();
    derive_for(public_key.as_ref(), message, &mut seeds);
    let (key, randomness) = seeds.halves();
    pke::encrypt::<P>(public_key, message, randomness, Ciphertext::Write(ciphertext));
    SharedSecret::from_fn(|shared| *shared = *key)
}

/// Out of line, so that the key's hash is off the stack before the polynomials come.
#[inline(never)]
fn derive_for(public_key: &[u8], message: &[u8; 32], seeds: &mut Seeds) {
    seeds.derive(message, &hash_key(public_key));
}

/// What decapsulation needs of a private key, in either form, once it has decrypted.
pub(crate) struct Reencryption<'a, P: ParameterSet> {
    pub public_key: &'a P::KeyBytes,
    pub key_hash: &'a [u8; 32],
    pub z: &'a [u8; 32],
}

impl<P: ParameterSet> Reencryption<'_, P> {
    /// Algorithm 18, from line 6.
    #[inline(always)]
    pub fn shared_secret(
        &self,
        message: &[u8; 32],
        ciphertext: &P::CiphertextBytes,
    ) -> SharedSecret {
        let (mut seeds, mut difference) = (Seeds::zeroed(), 0);
        seeds.derive(message, self.key_hash);
        let (key, randomness) = seeds.halves();
        let comparison = Ciphertext::Compare(ciphertext, &mut difference);
        pke::encrypt::<P>(self.public_key, message, randomness, comparison);
        SharedSecret::from_fn(|shared| {
            choose_key(key, difference, self.z, ciphertext.as_ref(), shared)
        })
    }
}

/// `key` if there is no `difference`, and otherwise J (equation 4.4).
#[inline(never)]
fn choose_key(
    key: &[u8; 32],
    difference: u32,
    z: &[u8; 32],
    ciphertext: &[u8],
    out: &mut [u8; 32],
) {
    Shake256::new().absorb(z).absorb(ciphertext).finish(out);
    Mask::is_zero(difference).assign(out, key);
}
