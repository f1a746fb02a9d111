//! Encryption written plainly, which can also make the ciphertexts that no honest sender would.

use sha2::{Digest, Sha256};

pub struct Model {
    pub n: usize,
    pub d: usize,
    pub dg: usize,
    pub salt_len: usize,
}

pub const EES1087EP1: Model = Model { n: 1087, d: 63, dg: 362, salt_len: 24 };
pub const EES1499EP1: Model = Model { n: 1499, d: 79, dg: 499, salt_len: 32 };

/// Fields of `width` bits, most significant first, and then zeros for ever.
pub fn unpack(bytes: &[u8], width: usize) -> impl Iterator<Item = i32> {
    let bit = |at: usize| i32::from(bytes.get(at / 8).map_or(0, |byte| byte >> (7 - at % 8) & 1));
    (0..).step_by(width).map(move |at| (at..at + width).fold(0, |sum, at| sum << 1 | bit(at)))
}

pub fn pack(values: &[i32], width: usize) -> Vec<u8> {
    let bits = values.iter().flat_map(|value| (0..width).rev().map(move |at| value >> at & 1));
    let byte = |bits: &[i32]| (0..).zip(bits).map(|(at, &bit)| (bit as u8) << (7 - at)).sum();
    bits.collect::<Vec<_>>().chunks(8).map(byte).collect()
}

fn stream(seed: &[u8]) -> Vec<u8> {
    let block =
        |counter: u32| Sha256::digest([&Sha256::digest(seed)[..], &counter.to_be_bytes()].concat());
    (0..32).flat_map(block).collect()
}

impl Model {
    pub fn h(&self, key: &[u8]) -> Vec<i32> {
        unpack(&key[5..], 11).take(self.n).collect()
    }

    /// `dense` times the polynomial that is 1 at the first D indices and -1 at the others.
    pub fn multiply(&self, indices: &[i32], dense: &[i32]) -> Vec<i32> {
        let mut product = vec![0; self.n];
        for (number, &index) in indices.iter().enumerate() {
            for (at, value) in dense.iter().enumerate() {
                product[(at + index as usize) % self.n] +=
                    if number < self.d { *value } else { -value };
            }
        }
        product
    }

    /// Encrypts, after `change` has had the trits of M.
    pub fn encrypt(
        &self,
        key: &[u8],
        message: &[u8],
        salt: &[u8],
        change: impl Fn(&mut [i32]),
    ) -> Vec<u8> {
        let n = self.n as i32;
        let draws = stream(&[&key[2..5], message, salt, &key[5..][..self.salt_len]].concat());
        let mut r = Vec::new();
        for draw in unpack(&draws, 13).take(600) {
            if draw < 8192 / n * n && !r.contains(&(draw % n)) && r.len() < 2 * self.d {
                r.push(draw % n);
            }
        }
        let blinded = self.multiply(&r, &self.h(key));

        let padded = [salt, &[message.len() as u8], message].concat();
        let mut trits: Vec<_> =
            unpack(&padded, 3).flat_map(|v| [v / 3, v % 3]).take(self.n).collect();
        change(&mut trits);
        let bytes =
            stream(&pack(&blinded, 2)).into_iter().map(i32::from).filter(|&byte| byte < 243);
        let mask = bytes.flat_map(|byte| [1, 3, 9, 27, 81].map(|unit| byte / unit % 3));
        let masked = trits.iter().zip(mask).map(|(trit, mask)| (trit + mask + 1) % 3 - 1);
        pack(&blinded.iter().zip(masked).map(|(a, b)| a + b).collect::<Vec<_>>(), 11)
    }
}
