//! Malformed keys and signatures: every entry refuses them, and names the cause.

use std::sync::LazyLock;

use pqmote_core::hash::HashFunction;
use pqmote_lms::{Form, KeyInfo, SignatureInfo};
use pqmote_sig::FormatError::{self, *};
use pqmote_sig::VerifyError::{Malformed, Mismatch};
use pqmote_testkit::STANDARD_HASHES;
use pqmote_testkit::lms::params;

use crate::rfc::{Set, with_word, word};
use crate::support::{MESSAGE, Sample, bare, refused, verdicts};

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let single = STANDARD_HASHES.map(|hash| Sample::new(hash, params(&[(5, 4)]), 6));
    let others = [
        Sample::new(HashFunction::Sha256, bare(5, 8), 6),
        Sample::new(HashFunction::Sha256, params(&[(5, 4), (10, 4), (5, 2)]), 99_999),
        Sample::new(HashFunction::Shake256_192, params(&[(5, 2), (5, 4)]), 77),
    ];
    single.into_iter().chain(others).collect()
});

/// Next to the registered codes, and equal to one of them in the low byte.
const UNKNOWN_TREE_CODES: [u32; 6] = [0, 4, 0x19, 0x105, 0x8000_0005, u32::MAX];
const UNKNOWN_OTS_CODES: [u32; 5] = [0, 0x11, 0x103, 0x8000_0003, u32::MAX];

fn described(sample: &Sample, signature: &[u8]) -> Result<(), FormatError> {
    SignatureInfo::parse(signature, sample.params.form()).map(drop)
}

#[track_caller]
fn assert_signature_error(sample: &Sample, signature: &[u8], cause: FormatError) {
    let case = (sample.hash, sample.params.levels(), signature.len());
    assert_eq!(sample.judge(signature), refused(cause), "{case:?}");
    assert_eq!(described(sample, signature), Err(cause), "{case:?}");
}

#[track_caller]
fn assert_key_error(sample: &Sample, key: &[u8], cause: FormatError) {
    let form = sample.params.form();
    let verdicts = verdicts(sample.hash, form, key, &[MESSAGE], &sample.signature);
    assert_eq!(verdicts, refused(cause), "{key:02x?}");
    assert_eq!(KeyInfo::parse(key, form), Err(cause), "{key:02x?}");
}

/// Where the key's LMS type code lies. The LM-OTS code follows it.
fn key_codes(sample: &Sample) -> usize {
    if sample.params.form() == Form::Hss { 4 } else { 0 }
}

/// The same level as at `depth`, with each other standard hash.
fn other_hashes(sample: &Sample, depth: usize) -> impl Iterator<Item = Set> {
    let others = STANDARD_HASHES.into_iter().filter(|&hash| hash != sample.hash);
    others.map(move |hash| Set::new(hash, sample.params.levels()[depth]))
}

/// The codes of each other height, and of each other width, than at `depth`.
fn other_codes(sample: &Sample, depth: usize) -> (Vec<u32>, Vec<u32>) {
    let own = Set::new(sample.hash, sample.params.levels()[depth]);
    let first = Set::new(sample.hash, params(&[(5, 1)]).levels()[0]);
    let trees = (first.tree_code..).take(5).filter(|&code| code != own.tree_code);
    let widths = (first.ots_code..).take(4).filter(|&code| code != own.ots_code);
    (trees.collect(), widths.collect())
}

#[test]
fn key_cut_at_every_length() {
    for sample in &*SAMPLES {
        (0..sample.key.len())
            .for_each(|len| assert_key_error(sample, &sample.key[..len], Truncated));
    }
}

#[test]
fn signature_cut_at_every_length() {
    for sample in &*SAMPLES {
        for len in 0..sample.signature.len() {
            assert_signature_error(sample, &sample.signature[..len], Truncated);
        }
    }
}

#[test]
fn trailing_bytes() {
    for sample in &*SAMPLES {
        for extra in [1, 4, 8, 24, 32, 256, 65_536] {
            let extend = |bytes: &[u8]| [bytes, &vec![0; extra]].concat();
            assert_key_error(sample, &extend(&sample.key), TrailingBytes);
            assert_signature_error(sample, &extend(&sample.signature), TrailingBytes);
        }
    }
}

#[test]
fn unknown_type_codes_anywhere() {
    for sample in &*SAMPLES {
        let layout = sample.layout();
        let child_keys = layout.iter().rev().skip(1).map(|part| [part.end, part.end + 4]);
        let places = layout.iter().map(|part| [part.tree_code, part.ots_code]).chain(child_keys);
        let places: Vec<_> = places.collect();

        for (which, codes) in [&UNKNOWN_TREE_CODES[..], &UNKNOWN_OTS_CODES].iter().enumerate() {
            for &code in *codes {
                let key = with_word(&sample.key, key_codes(sample) + 4 * which, code);
                assert_key_error(sample, &key, UnknownType);
                for place in &places {
                    let signature = with_word(&sample.signature, place[which], code);
                    assert_signature_error(sample, &signature, UnknownType);
                }
            }
        }
    }
}

#[test]
fn a_key_with_one_code_of_another_hash() {
    for sample in &*SAMPLES {
        let (at, layout) = (key_codes(sample), sample.layout());
        for other in other_hashes(sample, 0) {
            assert_key_error(sample, &with_word(&sample.key, at, other.tree_code), OtherHash);
            assert_key_error(sample, &with_word(&sample.key, at + 4, other.ots_code), OtherHash);
        }
        for (depth, parent) in (1..layout.len()).zip(&layout) {
            for other in other_hashes(sample, depth) {
                for (at, code) in [(parent.end, other.tree_code), (parent.end + 4, other.ots_code)]
                {
                    let signature = with_word(&sample.signature, at, code);
                    assert_signature_error(sample, &signature, OtherHash);
                }
            }
        }
    }
}

#[test]
fn a_signature_with_one_code_of_another_hash() {
    for sample in &*SAMPLES {
        for (depth, part) in sample.layout().iter().enumerate() {
            for other in other_hashes(sample, depth) {
                let tree = with_word(&sample.signature, part.tree_code, other.tree_code);
                assert_eq!(sample.judge(&tree), refused(TypeDiffersFromKey));
                assert_eq!(described(sample, &tree), Err(OtherHash));

                let ots = with_word(&sample.signature, part.ots_code, other.ots_code);
                assert_eq!(sample.judge(&ots), refused(TypeDiffersFromKey));
                // With no key, the top level's code is what names the hash.
                let cause = described(sample, &ots).unwrap_err();
                assert!(depth == 0 || cause == OtherHash, "{cause:?}");
            }
        }
    }
}

#[test]
fn a_signature_with_another_height_or_width_than_its_key() {
    for sample in &*SAMPLES {
        for (depth, part) in sample.layout().iter().enumerate() {
            let (trees, widths) = other_codes(sample, depth);
            let trees = trees.into_iter().map(|code| (part.tree_code, code));
            for (at, code) in trees.chain(widths.into_iter().map(|code| (part.ots_code, code))) {
                let signature = with_word(&sample.signature, at, code);
                assert_eq!(sample.judge(&signature), refused(TypeDiffersFromKey));
                // Only the lower levels have their key in the signature.
                let cause = described(sample, &signature).unwrap_err();
                assert!(depth == 0 || cause == TypeDiffersFromKey, "{cause:?}");
            }
        }
    }
}

#[test]
fn a_child_key_with_another_height_or_width_than_its_signature() {
    for sample in &*SAMPLES {
        let layout = sample.layout();
        for (depth, parent) in (1..layout.len()).zip(&layout) {
            let (trees, widths) = other_codes(sample, depth);
            let trees = trees.into_iter().map(|code| (parent.end, code));
            for (at, code) in trees.chain(widths.into_iter().map(|code| (parent.end + 4, code))) {
                let signature = with_word(&sample.signature, at, code);
                // `begin` checks all of the form first. The others find first that the parent did
                // not sign this key.
                let expected = [Mismatch, Malformed(TypeDiffersFromKey), Mismatch].map(Err);
                assert_eq!(sample.judge(&signature), expected);
                assert_eq!(described(sample, &signature), Err(TypeDiffersFromKey));
            }
        }
    }
}

#[test]
fn a_whole_signature_from_another_parameter_set() {
    let sample = &SAMPLES[0];
    let others =
        [(sample.hash, (10, 4)), (sample.hash, (5, 2)), (HashFunction::Sha256_192, (5, 4))];
    for (hash, level) in others {
        let other = Sample::new(hash, params(&[level]), 0);
        let [one_call, streaming, reader] = sample.judge(&other.signature);
        assert_eq!([one_call, streaming], [Err(Malformed(TypeDiffersFromKey)); 2]);
        // A reader cannot look ahead to the height, so it meets the length first.
        let cause = if level.0 == 10 { TrailingBytes } else { TypeDiffersFromKey };
        assert_eq!(reader, Err(Malformed(cause)));
    }
}

#[test]
fn level_counts() {
    for sample in SAMPLES.iter().filter(|sample| sample.params.form() == Form::Hss) {
        let own = sample.params.levels().len() as u32;
        for count in (0..=9).chain([0x100 + own, u32::MAX]).filter(|&count| count != own) {
            let key = with_word(&sample.key, 0, count);
            let signature = with_word(&sample.signature, 0, count.wrapping_sub(1));
            assert_eq!(sample.judge(&signature), refused(LevelCountDiffersFromKey), "{count}");
            if (1..=8).contains(&count) {
                let verdicts = Sample { key, ..sample.clone() }.judge(&sample.signature);
                assert_eq!(verdicts, refused(LevelCountDiffersFromKey), "{count}");
                let cause = if count < own { TrailingBytes } else { Truncated };
                assert_eq!(described(sample, &signature), Err(cause), "{count}");
            } else {
                assert_key_error(sample, &key, LevelCountOutOfRange);
                assert_eq!(described(sample, &signature), Err(LevelCountOutOfRange), "{count}");
            }
        }
    }
}

#[test]
fn a_parents_signature_of_its_child_key_is_no_signature_of_a_message() {
    let sample = SAMPLES.last().unwrap();
    let top = &sample.layout()[0];
    let child_key = &sample.signature[top.end..][..top.set.key_len()];
    let signature = with_word(&sample.signature[..top.end], 0, 0);
    let verdicts = verdicts(sample.hash, Form::Hss, &sample.key, &[child_key], &signature);
    assert_eq!(verdicts, refused(LevelCountDiffersFromKey));
}

#[test]
fn leaf_index_at_and_past_the_end() {
    for sample in &*SAMPLES {
        for (part, level) in sample.layout().iter().zip(sample.params.levels()) {
            let (leaves, own) = (1 << level.height.get(), word(&sample.signature, part.leaf));
            for leaf in [leaves, leaves + 1, leaves + own, 1 << 31 | own, u32::MAX] {
                let signature = with_word(&sample.signature, part.leaf, leaf);
                assert_signature_error(sample, &signature, LeafOutOfRange);
            }
            let neighbour = with_word(&sample.signature, part.leaf, own ^ 1);
            assert_eq!(sample.judge(&neighbour), refused(Mismatch));
        }
    }
}
