//! The private keys of the boot loaders, and signatures that fail just one check.

use anyhow::{Context as _, Result, ensure};
use pqmote::hash::Sha256;
use pqmote::mldsa::{ExpandedKey, MlDsa44, SeedKey};
use pqmote::sig::{Context, Verifier};
use pqmote::suit::numbers::cose;
use pqmote_mldsa::self_test::WithoutMargin;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::sig::{seeded_key, sign};
use sha2::Digest;

use super::device::LURE;
use super::inputs::{LMS_KEYS, ML_DSA_KEYS};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Lms,
    MlDsa,
}

impl Kind {
    /// The boot loaders know the first two.
    pub fn key(self, number: u64) -> Result<Key> {
        let (secret, public, (first, second)) = match self {
            Self::Lms => {
                let mut key = TestKey::new(Sha256, params(&[(10, 4)]), number);
                let public = key.public_key();
                (Secret::Lms(key), public, LMS_KEYS)
            }
            Self::MlDsa => {
                let (key, public) = seeded_key::<SeedKey<MlDsa44>>(number);
                (Secret::MlDsa(key.into()), public, ML_DSA_KEYS)
            }
        };
        let known = [first, second].get(number as usize).copied();
        ensure!(known.is_none_or(|it| it == public), "key {number} is {}", hex::encode(&public));
        Ok(Key { secret, public, next_index: 0 })
    }

    /// The checks that [`Key::sign_but_for`] can fail.
    pub fn checks(self) -> [&'static str; 3] {
        match self {
            Self::Lms => ["the checksum", "the tree's type", "the length"],
            Self::MlDsa => ["the size of z", "the hint's padding", "the length"],
        }
    }
}

enum Secret {
    Lms(TestKey<Sha256>),
    MlDsa(Box<SeedKey<MlDsa44>>),
}

pub struct Key {
    secret: Secret,
    pub public: Vec<u8>,
    next_index: u64,
}

/// Where the parts of an HSS signature with one level and w = 4 lie (RFC 8554, sections 4.5 and 5.4).
const LMS_INDEX: usize = 4;
const LMS_RANDOMISER: usize = 12;
const LMS_CHAINS: usize = 44;
const LMS_TREE_TYPE: usize = LMS_CHAINS + 67 * 32;
/// After the challenge and z (FIPS 204, algorithm 26).
const ML_DSA_HINT: usize = 32 + 4 * 576;

impl Key {
    pub fn cose(&self) -> i32 {
        match self.secret {
            Secret::Lms(_) => cose::HSS_LMS,
            Secret::MlDsa(_) => cose::ML_DSA_44,
        }
    }

    pub fn sign(&mut self, message: &[u8]) -> Vec<u8> {
        self.next_index += 1;
        match &mut self.secret {
            Secret::Lms(key) => key.sign_at(self.next_index, message),
            Secret::MlDsa(key) => sign(&mut **key, message, Context::EMPTY, self.next_index)
                .expect("the key is sound"),
        }
    }

    /// A signature that fails check number `check` of [`Kind::checks`], and no other.
    pub fn sign_but_for(&mut self, check: usize, message: &[u8]) -> Result<Vec<u8>> {
        let mut signature = self.sign(message);
        match (&self.secret, check) {
            (Secret::Lms(_), 0) => return Ok(self.with_a_low_checksum(message)),
            (Secret::Lms(_), 1) => signature[LMS_TREE_TYPE + 3] ^= 1,
            (Secret::MlDsa(key), 0) => return with_a_long_z(key, message),
            (Secret::MlDsa(_), 1) => {
                // The last of 80 positions, before the four counts.
                let [.., unused, _, _, _, count] = &mut signature[..] else { unreachable!() };
                ensure!(*count < 80, "this hint has no padding");
                *unused = 1;
            }
            _ => signature.push(0),
        }
        Ok(signature)
    }

    /// A signature in good form, with the [`LURE`] wherever any bytes may stand.
    pub fn lure(&mut self, message: &[u8]) -> Vec<u8> {
        let mut signature = self.sign(message);
        match self.secret {
            Secret::Lms(_) => {
                signature[LMS_RANDOMISER..LMS_TREE_TYPE].fill(LURE);
                signature[LMS_TREE_TYPE + 4..].fill(LURE);
            }
            Secret::MlDsa(_) => signature[..ML_DSA_HINT].fill(LURE),
        }
        signature
    }

    /// The last chain is one step ahead. A forger who has raised a digit of the digest has such a value,
    /// and needs the verifier to miscount the checksum (Wagner et al., ePrint 2023/1572).
    fn with_a_low_checksum(&mut self, message: &[u8]) -> Vec<u8> {
        loop {
            let mut signature = self.sign(message);
            let start = [&self.public[12..28], &signature[LMS_INDEX..][..4]].concat();
            let hash = |rest: &[&[u8]]| sha2::Sha256::digest([&start[..], &rest.concat()].concat());
            let digest = hash(&[&[0x81; 2], &signature[LMS_RANDOMISER..LMS_CHAINS], message]);
            let checksum: u32 =
                digest.iter().map(|byte| u32::from(30 - (byte >> 4) - (byte & 15))).sum();
            if let digit @ ..15 = checksum as u8 & 15 {
                let value = &mut signature[LMS_TREE_TYPE - 32..LMS_TREE_TYPE];
                let ahead = hash(&[&[0, 66, digit], value]);
                value.copy_from_slice(&ahead);
                return signature;
            }
        }
    }
}

fn with_a_long_z(key: &SeedKey<MlDsa44>, message: &[u8]) -> Result<Vec<u8>> {
    let (public, mut careless) =
        (key.public_key(), ExpandedKey::<WithoutMargin>::new(key.expanded_key().expose())?);
    let lenient = pqmote::mldsa::VerifyingKey::<WithoutMargin>::new(public.as_bytes())?;
    let mut signatures =
        (0..1000).filter_map(|seed| sign(&mut careless, message, Context::EMPTY, seed).ok());
    signatures
        .find(|it| lenient.verify(message, it).is_ok() && public.verify(message, it).is_err())
        .context("no signature had a long z")
}
