//! Agreement with the `hbs-lms` crate.
//!
//! It gives every hash SHA-256's type codes. So with another hash, each level is handed over as an
//! LMS signature of its own, with those codes changed that no hash covers.

use hbs_lms::{HashChain, HssParameter, Seed};
use pqmote_core::hash::HashFunction;
use pqmote_lms::{Form, Level, Params};
use pqmote_sig::VerifyError;
use pqmote_testkit::SeededRng;
use pqmote_testkit::lms::params;

use crate::rfc::{self, Set, with_word};
use crate::support::{ACCEPTED, MESSAGE, Sample, refused, verdicts};

/// The peer's own key, and its signature number `index`.
fn signed_by_peer<P: HashChain>(hash: HashFunction, params: Params, index: u64) -> Sample {
    let parameter = |&level| {
        let set = Set::new(HashFunction::Sha256, level);
        HssParameter::<P>::new(set.ots_code.into(), set.tree_code.into())
    };
    let parameters: Vec<_> = params.levels().iter().map(parameter).collect();
    let seed: [u8; 32] = SeededRng::new(index).bytes(32).try_into().unwrap();
    let (private, public) = hbs_lms::keygen(&parameters, &Seed::from(seed), None).unwrap();
    let private = [&index.to_be_bytes(), &private.as_slice()[8..]].concat();
    let signature = hbs_lms::sign::<P>(MESSAGE, &private, &mut |_| Ok(()), None).unwrap();
    Sample { hash, params, key: public.as_slice().to_vec(), signature: signature.as_ref().to_vec() }
}

/// Each level's message, key and signature, as HSS of one level with the type codes of `codes`.
fn split_levels(sample: &Sample, codes: HashFunction) -> Vec<[Vec<u8>; 3]> {
    let mut key = &sample.key[4..];
    let split = |(part, &level): (rfc::Part, &Level)| {
        let set = Set::new(codes, level);
        let own_key = with_word(&with_word(key, 0, set.tree_code), 4, set.ots_code);
        let signature = with_word(&sample.signature, part.ots_code, set.ots_code);
        let signature = with_word(&signature, part.tree_code, set.tree_code);
        key = sample.signature.get(part.end..part.end + part.set.key_len()).unwrap_or(MESSAGE);
        let signature = [&[0; 4], &signature[part.leaf..part.end]].concat();
        [key.to_vec(), [&[0, 0, 0, 1], &own_key[..]].concat(), signature]
    };
    sample.layout().into_iter().zip(sample.params.levels()).map(split).collect()
}

#[test]
fn sha256_signatures_pass_both_ways_unchanged() {
    let cases: [(&[_], _); 7] = [
        (&[(5, 1)], 0),
        (&[(5, 2)], 31),
        (&[(5, 4)], 10),
        (&[(5, 8)], 21),
        (&[(10, 2)], 1000),
        (&[(5, 4), (5, 1)], 32),
        (&[(5, 2), (5, 4), (5, 2)], 0x5A5A),
    ];
    for (levels, index) in cases {
        let (hash, params) = (HashFunction::Sha256, params(levels));
        let Sample { key, signature, .. } = Sample::new(hash, params, index);
        let peer = |message| hbs_lms::verify::<hbs_lms::Sha256_256>(message, &signature, &key);
        assert!(peer(MESSAGE).is_ok() && peer(b"other").is_err(), "{levels:?}");

        let theirs = signed_by_peer::<hbs_lms::Sha256_256>(hash, params, index);
        assert_eq!(theirs.judge(&theirs.signature), ACCEPTED, "{levels:?}");
        let other = verdicts(hash, Form::Hss, &theirs.key, &[b"other"], &theirs.signature);
        assert_eq!(other, refused(VerifyError::Mismatch), "{levels:?}");
    }
}

fn passes_level_by_level<P: HashChain>(hash: HashFunction, levels: &[(u32, u32)]) {
    let ours = Sample::new(hash, params(levels), 555);
    for [message, key, signature] in split_levels(&ours, HashFunction::Sha256) {
        assert!(hbs_lms::verify::<P>(&message, &signature, &key).is_ok());
        assert!(hbs_lms::verify::<P>(b"other", &signature, &key).is_err());
    }
    let theirs = signed_by_peer::<P>(hash, params(levels), 555);
    for [message, key, signature] in split_levels(&theirs, hash) {
        assert_eq!(verdicts(hash, Form::Hss, &key, &[&message], &signature), ACCEPTED);
    }
}

#[test]
fn sha256_192_passes_both_ways() {
    // Not W1: there the peer shifts the checksum by 7 bits, and RFC 9858 by 8.
    let levels = [(5, 2), (5, 4), (5, 8)];
    passes_level_by_level::<hbs_lms::Sha256_192>(HashFunction::Sha256_192, &levels);
}

#[test]
fn shake256_passes_both_ways() {
    passes_level_by_level::<hbs_lms::Shake256_256>(HashFunction::Shake256, &[(5, 1), (5, 4)]);
}

#[test]
fn shake256_192_passes_both_ways() {
    passes_level_by_level::<hbs_lms::Shake256_192>(HashFunction::Shake256_192, &[(5, 4), (5, 2)]);
}
