//! The tables and formulas of RFC 8554 and RFC 9858, sharing no code with the library.

use std::ops::Range;

use pqmote_core::hash::HashFunction;
use pqmote_lms::{Form, Level, Params};
use sha2::Digest;
use shake::digest::{ExtendableOutput, Update};

pub fn hash(function: HashFunction, parts: &[&[u8]]) -> Vec<u8> {
    let input = parts.concat();
    let digest: [u8; 32] = match function {
        HashFunction::Sha256 | HashFunction::Sha256_192 => sha2::Sha256::digest(input).into(),
        HashFunction::Sha3_256 => sha3::Sha3_256::digest(input).into(),
        HashFunction::AsconHash256 => ascon_hash::AsconHash256::digest(input).into(),
        _ => {
            let mut digest = [0; 32];
            shake::Shake256::default().chain(input).finalize_xof_into(&mut digest);
            digest
        }
    };
    digest[..function.output_len()].to_vec()
}

/// One parameter set.
#[derive(Debug, Clone, Copy)]
pub struct Set {
    function: HashFunction,
    pub tree_code: u32,
    pub ots_code: u32,
    pub n: usize,
    h: usize,
    w: usize,
    p: usize,
    ls: u32,
    ots_len: usize,
}

impl Set {
    pub fn new(function: HashFunction, level: Level) -> Self {
        let (n, h5_code, w1_code) = match function {
            HashFunction::Sha256 => (32, 0x05, 0x01),
            HashFunction::Sha256_192 => (24, 0x0A, 0x05),
            HashFunction::Shake256 => (32, 0x0F, 0x09),
            HashFunction::Shake256_192 => (24, 0x14, 0x0D),
            // These two are pqmote's own. Keys in the field depend on them.
            HashFunction::Sha3_256 => (32, 0xE051_0005, 0xE051_0001),
            HashFunction::AsconHash256 => (32, 0xE052_0005, 0xE052_0001),
            other => panic!("{other:?} has no type codes"),
        };
        let (h, w) = (level.height.get(), level.width.get());
        let (p, ls, ots_len) = match (n, w) {
            (32, 1) => (265, 7, 8516),
            (32, 2) => (133, 6, 4292),
            (32, 4) => (67, 4, 2180),
            (32, 8) => (34, 0, 1124),
            (24, 1) => (200, 8, 4828),
            (24, 2) => (101, 6, 2452),
            (24, 4) => (51, 4, 1252),
            (24, 8) => (26, 0, 652),
            _ => unreachable!(),
        };
        let (tree_code, ots_code) = (h5_code + h / 5 - 1, w1_code + w.ilog2());
        Self { function, tree_code, ots_code, n, h: h as usize, w: w as usize, p, ls, ots_len }
    }

    pub fn key_len(self) -> usize {
        24 + self.n
    }

    pub fn signature_len(self) -> usize {
        4 + self.ots_len + 4 + self.h * self.n
    }

    /// The digits of `Q || Cksm(Q)` (section 4.4).
    pub fn digits(self, id: &[u8], q: u32, randomiser: &[u8], message: &[u8]) -> Vec<u8> {
        let (w, max) = (self.w, (1u16 << self.w) - 1);
        let coef = |s: &[u8], i: usize| max as u8 & s[i * w / 8] >> (8 - (w * (i % (8 / w)) + w));
        let mut s = hash(self.function, &[id, &q.to_be_bytes(), &[0x81; 2], randomiser, message]);
        let sum: u16 = (0..self.n * 8 / w).map(|i| max - u16::from(coef(&s, i))).sum();
        s.extend((sum << self.ls).to_be_bytes());
        (0..self.p).map(|i| coef(&s, i)).collect()
    }

    /// Takes `value` along chain `i` of leaf `q`.
    pub fn chain(self, id: &[u8], q: u32, i: usize, steps: Range<u8>, value: &[u8]) -> Vec<u8> {
        let (q, i) = (q.to_be_bytes(), (i as u16).to_be_bytes());
        steps.fold(value.to_vec(), |value, j| hash(self.function, &[id, &q, &i, &[j], &value]))
    }

    /// The LMS public key under which `signature` is valid (algorithms 4b and 6a).
    pub fn key_for(self, id: &[u8], signature: &[u8], message: &[u8]) -> Vec<u8> {
        let (n, q) = (self.n, word(signature, 0));
        let (randomiser, values) = signature[8..4 + self.ots_len].split_at(n);
        let (digits, max) = (self.digits(id, q, randomiser, message), u8::MAX >> (8 - self.w));
        let ends: Vec<u8> = (values.chunks(n).enumerate())
            .flat_map(|(i, value)| self.chain(id, q, i, digits[i]..max, value))
            .collect();
        let one_time_key = hash(self.function, &[id, &q.to_be_bytes(), &[0x80; 2], &ends]);

        let mut r = (1u32 << self.h) + q;
        let mut node = hash(self.function, &[id, &r.to_be_bytes(), &[0x82; 2], &one_time_key]);
        for sibling in signature[8 + self.ots_len..].chunks(n) {
            let pair = if r % 2 == 1 { [sibling, &node] } else { [&node, sibling] }.concat();
            r /= 2;
            node = hash(self.function, &[id, &r.to_be_bytes(), &[0x83; 2], &pair]);
        }
        [&self.tree_code.to_be_bytes(), &self.ots_code.to_be_bytes(), id, &node].concat()
    }
}

/// Where one level's fields lie in a signature.
pub struct Part {
    pub set: Set,
    pub leaf: usize,
    pub ots_code: usize,
    pub randomiser: usize,
    pub tree_code: usize,
    /// The end of the LMS signature, where the child key starts if there is one.
    pub end: usize,
}

/// The parts of a signature, top first.
pub fn layout(function: HashFunction, params: Params) -> Vec<Part> {
    let mut next = if params.form() == Form::Hss { 4 } else { 0 };
    let part = |&level| {
        let (set, leaf) = (Set::new(function, level), next);
        let (tree_code, end) = (leaf + 4 + set.ots_len, leaf + set.signature_len());
        next = end + set.key_len();
        Part { set, leaf, ots_code: leaf + 4, randomiser: leaf + 8, tree_code, end }
    };
    params.levels().iter().map(part).collect()
}

pub fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes(*bytes[at..].first_chunk().unwrap())
}

/// A copy of `bytes` with another word at `at`.
pub fn with_word(bytes: &[u8], at: usize, word: u32) -> Vec<u8> {
    [&bytes[..at], &word.to_be_bytes(), &bytes[at + 4..]].concat()
}
