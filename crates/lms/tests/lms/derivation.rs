//! The values that RFC 8554 leaves to the signer are those of cisco/hash-sigs. If one changed, a
//! parent leaf of an existing key would sign a second digest.

use pqmote_core::hash::Sha256;
use pqmote_testkit::lms::params;

use crate::rfc;
use crate::support::{ALL_HASHES, MESSAGE, Sample, private_key};

#[test]
fn every_secret_is_the_hash_of_identifier_leaf_number_and_seed() {
    let params = params(&[(5, 2), (5, 1), (5, 2)]);
    let (leaves, index) = ([3, 30, 17], 3 << 10 | 30 << 5 | 17);
    for hash in ALL_HASHES {
        let sample = Sample::new(hash, params, index);
        let (n, signature, top) =
            (hash.output_len(), &sample.signature, private_key(Sha256, params));
        let (mut id, mut seed) = (top.identifier().to_vec(), top.expose_seed()[..n].to_vec());
        let mut key = &sample.key[4..];

        for (part, q) in sample.layout().into_iter().zip(leaves) {
            let p = |j: u16| {
                rfc::hash(hash, &[&id, &u32::to_be_bytes(q), &j.to_be_bytes(), &[0xFF], &seed])
            };
            let signed = signature.get(part.end..part.end + part.set.key_len()).unwrap_or(MESSAGE);
            assert_eq!(rfc::word(signature, part.leaf), q);
            assert_eq!(key[8..24], id, "{hash:?}: I");

            let (randomiser, values) = signature[part.randomiser..part.tree_code].split_at(n);
            assert_eq!(randomiser, p(0xFFFD), "{hash:?}: C");
            let digits = part.set.digits(&id, q, randomiser, signed);
            for (i, value) in values.chunks(n).enumerate() {
                let expected = part.set.chain(&id, q, i, 0..digits[i], &p(i as u16));
                assert_eq!(value, expected, "{hash:?}: chain {i}");
            }
            assert_eq!(part.set.key_for(&id, &signature[part.leaf..part.end], signed), key);

            (id, seed, key) = (p(0xFFFF)[..16].to_vec(), p(0xFFFE), signed);
        }
    }
}

#[test]
#[cfg(feature = "hazmat")]
fn signing_at_a_chosen_leaf_gives_the_start_of_the_real_signature() {
    use pqmote_lms::hazmat::{Leaf, sign_once};

    let sample = Sample::new(pqmote_core::hash::HashFunction::Sha256, params(&[(5, 4)]), 9);
    let (key, width) = (private_key(Sha256, sample.params), sample.params.levels()[0].width);
    let leaf = Leaf { identifier: key.identifier(), seed: key.expose_seed(), width, q: 9 };
    let (mut out, expected) = ([0; 3000], &sample.signature[4..sample.layout()[0].tree_code]);
    assert_eq!(sign_once(&Sha256, &leaf, None, MESSAGE, &mut out), Ok(expected));
}
