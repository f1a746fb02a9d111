//! Each software hash against the crate that it must equal.

use pqmote_core::hash::{Bits192, Digest, Hash, Hasher, Offload, Sha256, Sha256Small, Shake256};
use pqmote_testkit::{SeededRng, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use sha2::Digest as _;
use shake::digest::{ExtendableOutput, Update};

pub type Reference = fn(&[u8]) -> Digest;

pub fn sha256(input: &[u8]) -> Digest {
    sha2::Sha256::digest(input).into()
}

pub fn shake256(input: &[u8]) -> Digest {
    let mut digest = Digest::default();
    shake::Shake256::default().chain(input).finalize_xof_into(&mut digest);
    digest
}

fn digest(hasher: &mut impl Hasher, chunks: &[Vec<u8>]) -> Digest {
    let mut digest = [0xA5; 32];
    chunks.iter().for_each(|chunk| hasher.update(chunk).unwrap());
    hasher.finish(&mut digest).unwrap();
    digest
}

/// One hasher takes all of `inputs`, since `finish` must leave it empty.
fn check<H: Hash>(hash: H, reference: Reference, inputs: &[Vec<Vec<u8>>]) {
    let mut hasher = hash.hasher();
    for chunks in inputs {
        let input = chunks.concat();
        let (expected, case) = (reference(&input), (std::any::type_name::<H>(), input.len()));
        assert_eq!(digest(&mut hasher, chunks), expected, "{case:?}");
        if input.len() <= 119 {
            assert_eq!(digest(&mut hash.short_hasher(&mut hasher), chunks), expected, "{case:?}");
        }
    }
}

fn check_every_hash(inputs: &[Vec<Vec<u8>>]) {
    check(Sha256, sha256, inputs);
    check(Sha256Small, sha256, inputs);
    check(Bits192(Sha256), sha256, inputs);
    check(Offload { short: Sha256Small, long: &Sha256 }, sha256, inputs);
    check(Shake256, shake256, inputs);
    check(Bits192(Shake256), shake256, inputs);
    #[cfg(feature = "sha3")]
    check(pqmote_core::hash::Sha3_256, |input| sha3::Sha3_256::digest(input).into(), inputs);
    #[cfg(feature = "ascon")]
    check(
        pqmote_core::hash::AsconHash256,
        |input| ascon_hash::AsconHash256::digest(input).into(),
        inputs,
    );
}

#[test]
fn every_length_up_to_two_blocks_cut_at_every_place() {
    let bytes = SeededRng::new(1).bytes(140);
    for len in 0..=bytes.len() {
        let split = |at| vec![bytes[..at].to_vec(), bytes[at..len].to_vec()];
        check_every_hash(&(0..=len).map(split).collect::<Vec<_>>());
    }
}

#[test]
fn no_update_at_all_and_a_long_input() {
    check_every_hash(&[vec![], vec![SeededRng::new(1).bytes(70_001); 3], vec![]]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_chunking(inputs in vec(vec(vec(any::<u8>(), 0..300), 0..6), 1..3)) {
        check_every_hash(&inputs);
    }
}
