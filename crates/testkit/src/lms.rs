//! Seeded LMS keys that sign at any index.

use std::convert::Infallible;

use pqmote_core::hash::Hash;
use pqmote_lms::{Candidate, Height, IndexStore, Level, Params, PrivateKey, SigningKey, Width};
use pqmote_sig::{NoRng, Signer, Signing};

use crate::SeededRng;

/// An index that lives in RAM only.
#[derive(Debug)]
pub struct RamStore(u64);

impl RamStore {
    /// A store whose next index is `index`.
    pub fn at(index: u64) -> Self {
        Self(index)
    }
}

impl IndexStore for RamStore {
    type Error = Infallible;

    fn next_index(&mut self) -> Result<u64, Infallible> {
        Ok(self.0)
    }

    fn commit(&mut self, next: u64) -> Result<(), Infallible> {
        self.0 = next;
        Ok(())
    }
}

/// HSS parameters from `(h, w)` pairs, top first.
pub fn params(levels: &[(u32, u32)]) -> Params {
    let level = |&(h, w)| Level::new(Height::new(h).unwrap(), Width::new(w).unwrap());
    Params::hss(&levels.iter().map(level).collect::<Vec<_>>()).unwrap()
}

/// A key with its cache.
pub struct TestKey<H> {
    hash: H,
    params: Params,
    identifier: [u8; 16],
    seed: Vec<u8>,
    cache: Vec<u8>,
}

impl<H: Hash> TestKey<H> {
    /// The key with these secrets.
    pub fn from_seed(hash: H, params: Params, identifier: [u8; 16], seed: Vec<u8>) -> Self {
        let tallest = params.levels().iter().map(|level| level.height.get()).max().unwrap();
        let cache = vec![0; params.cache_len::<H>(tallest.saturating_sub(10))];
        Self { hash, params, identifier, seed, cache }
    }

    /// The key number `number`.
    pub fn new(hash: H, params: Params, number: u64) -> Self {
        let mut rng = SeededRng::new(number);
        let identifier = rng.bytes(16).try_into().unwrap();
        Self::from_seed(hash, params, identifier, rng.bytes(H::FUNCTION.output_len()))
    }

    /// The private key on another implementation of the hash, with no cache.
    pub fn private_with<'c, O: Hash>(&self, hash: O) -> PrivateKey<'c, O> {
        PrivateKey::from_seed(hash, self.params, &self.identifier, &self.seed).unwrap()
    }

    fn cached(&mut self) -> PrivateKey<'_, &H> {
        let mut key =
            PrivateKey::from_seed(&self.hash, self.params, &self.identifier, &self.seed).unwrap();
        key.attach_cache(&mut self.cache).unwrap();
        key
    }

    /// The encoded public key.
    pub fn public_key(&mut self) -> Vec<u8> {
        self.cached().public_key().unwrap().as_bytes().to_vec()
    }

    /// Signature number `index`, of `message`.
    pub fn sign_at(&mut self, index: u64, message: &[u8]) -> Vec<u8> {
        sign_at(self.cached(), index, message)
    }

    /// [`sign_at`](Self::sign_at), with the best of `tries` randomisers.
    pub fn sign_fast_verify_at(&mut self, index: u64, message: &[u8], tries: usize) -> Vec<u8> {
        let mut candidates: Vec<_> = (1..tries).map(|_| Candidate::default()).collect();
        let mut signer = SigningKey::new(self.cached(), RamStore::at(index));
        let mut out = vec![0; signer.max_signature_len()];
        let mut signing = signer.begin_fast_verify(&mut candidates).unwrap();
        signing.update(message);
        signing.finish(&mut out).unwrap().to_vec()
    }
}

/// Signature number `index` by `key`, of `message`.
pub fn sign_at<H: Hash>(key: PrivateKey<'_, H>, index: u64, message: &[u8]) -> Vec<u8> {
    let mut signer = SigningKey::new(key, RamStore::at(index));
    let mut out = vec![0; signer.max_signature_len()];
    signer.sign(message, &mut NoRng, &mut out).unwrap().to_vec()
}
