//! Decapsulations under different private keys that have one public matrix, so that a trace of them
//! needs to leave nothing out.

use anyhow::{Result, ensure};
use pqmote_kex::{KeyExchange, SharedSecret};
use pqmote_runtime::inputs::Decapsulation;
use pqmote_testkit::SeededRng;

use pqmote_runner::Sample;

/// An encoded private key, as ML-KEM and NewHope-CCA both lay it out: `s`, then `A s + e`, then 32
/// bytes each for the seed of `A`, the hash of the public key and the secret for rejections.
pub struct Family {
    pub key: Vec<u8>,
    pub modulus: i32,
    pub hash: fn(&[u8]) -> [u8; 32],
    pub decapsulate: fn(key: &[u8], ciphertext: &[u8]) -> Result<SharedSecret>,
}

type Change = fn(&mut [u8]);

impl Family {
    /// A key, a ciphertext and its secret: two valid ones, one with a wrong last bit under a key
    /// of zeros, and one that is wrong all over.
    pub fn decapsulations<K: KeyExchange>(
        &self,
        input: fn(Decapsulation<'_>) -> Sample,
    ) -> Result<Vec<Sample>> {
        let cases: [(i32, Option<Change>); 4] = [
            (1, None),
            (2, None),
            (0, Some(|bytes| bytes[bytes.len() - 1] ^= 1)),
            (-1, Some(|bytes| bytes.fill(0xFF))),
        ];
        let sample = |(seed, (factor, change)): (u64, (i32, Option<Change>))| {
            let mut rng = SeededRng::new(seed);
            let key = self.multiple(factor, &rng.bytes(32));
            let offer = &key[key.len() - 64 - K::OFFER_LEN..][..K::OFFER_LEN];
            let mut ciphertext = vec![0; K::REPLY_LEN];
            let (sent, _) = K::reply(offer, &mut rng, &mut ciphertext)?;
            change.inspect(|change| change(&mut ciphertext));
            let shared = (self.decapsulate)(&key, &ciphertext)?;
            ensure!((shared == sent) == change.is_none(), "sample {seed} is not what it should be");
            Ok(input(Decapsulation { key: &key, ciphertext: &ciphertext, shared: shared.expose() }))
        };
        (0..).zip(cases).map(sample).collect()
    }

    /// The key with `s` and `e` times `factor`, which is a key too while they stay small.
    fn multiple(&self, factor: i32, rejection: &[u8]) -> Vec<u8> {
        let (vectors, rest) = self.key.split_at(self.key.len() - 96);
        let bits = self.modulus.ilog2() as usize + 1;
        let mut key = vec![0; vectors.len()];
        for first in (0..8 * vectors.len()).step_by(bits) {
            let places = || (first..first + bits).map(|at| (at / 8, at % 8)).enumerate();
            let read = |(i, (byte, bit)): (usize, (usize, usize))| {
                i32::from(vectors[byte] >> bit & 1) << i
            };
            let value = (places().map(read).sum::<i32>() * factor).rem_euclid(self.modulus);
            places().for_each(|(i, (byte, bit))| key[byte] |= ((value >> i & 1) as u8) << bit);
        }
        key.extend(&rest[..32]);
        key.extend((self.hash)(&key[vectors.len() / 2..]));
        key.extend(rejection);
        key
    }
}
