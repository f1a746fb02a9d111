//! Signing on a hash unit that fails once, or that once gives a wrong digest and reports success.
//!
//! A parent leaf signs again with every signature. If a fault changed what it signs, its one-time
//! key would have signed twice, even though both signatures might verify.

use std::convert::Infallible;
use std::sync::LazyLock;

use pqmote_core::hash::{Digest, Hash, HashError, HashFunction, Offload, Sha256};
use pqmote_lms::{SignError, SigningKey};
use pqmote_sig::{NoRng, Signer, Signing, StreamingSigner};
use pqmote_testkit::lms::{params, sign_at};
use pqmote_testkit::{MockUnit, RamStore};

use crate::support::{ACCEPTED, MESSAGE, Sample, private_key};

const INDEX: u64 = 11 * 32 + 22;

static SAMPLE: LazyLock<Sample> =
    LazyLock::new(|| Sample::new(HashFunction::Sha256, params(&[(5, 2), (5, 2)]), INDEX));

type Outcome = Result<Vec<u8>, SignError<Infallible>>;

/// Walks the Winternitz chains in software, which leaves few enough hashes to disturb each one.
pub struct OutsideChains<'a>(pub &'a MockUnit);

impl<'a> Hash for OutsideChains<'a> {
    const FUNCTION: HashFunction = HashFunction::Sha256;

    type Hasher = <&'a MockUnit as Hash>::Hasher;

    fn hasher(&self) -> Self::Hasher {
        Hash::hasher(&self.0)
    }

    fn chain<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        value: &mut Digest,
    ) -> Result<(), HashError> {
        // A child tree's seed and identifier look like chains with the highest numbers.
        if prefix[20] == 0xFF {
            return Hash::chain::<N>(&self.0, prefix, first, last, value);
        }
        Sha256.chain::<N>(prefix, first, last, value)
    }

    fn chains<const N: usize>(
        &self,
        prefix: &[u8; 22],
        first: u8,
        last: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError> {
        Sha256.chains::<N>(prefix, first, last, values)
    }
}

fn blank_cache(cut: u32) -> Vec<u8> {
    vec![0; SAMPLE.params.cache_len::<Sha256>(cut)]
}

fn full_cache(cut: u32) -> Vec<u8> {
    let mut cache = blank_cache(cut);
    sign(Sha256, &mut cache).unwrap();
    cache
}

/// Loads the key and signs. A refusal must leave no part of a signature.
fn sign<H: Hash>(hash: H, cache: &mut [u8]) -> Outcome {
    let (mut key, mut out) = (private_key(hash, SAMPLE.params), vec![0; SAMPLE.signature.len()]);
    key.attach_cache(cache)?;
    let mut signer = SigningKey::new(key, RamStore::at(INDEX));
    let outcome = signer.sign(MESSAGE, &mut NoRng, &mut out).map(<[u8]>::to_vec);
    assert!(outcome.is_ok() || out.iter().all(|&byte| byte == 0));
    outcome
}

fn sign_streaming<H: Hash>(hash: H, cache: &mut [u8]) -> Outcome {
    let mut key = private_key(hash, SAMPLE.params);
    key.attach_cache(cache)?;
    let mut signer = SigningKey::new(key, RamStore::at(INDEX));
    let mut signing = signer.begin(&mut NoRng)?;
    MESSAGE.chunks(30).for_each(|chunk| signing.update(chunk));
    signing.finish(&mut vec![0; SAMPLE.signature.len()]).map(<[u8]>::to_vec)
}

/// Whatever a disturbed run left in the cache, a healthy one then makes the usual signature.
#[track_caller]
fn assert_harmless(before: &[u8], mut after: Vec<u8>, fault: u64) {
    if after != before {
        assert!(sign(Sha256, &mut after).as_ref() == Ok(&SAMPLE.signature), "fault {fault}");
    }
}

/// Runs `operation` from `cache` with every `stride`th call failing in turn.
fn fail_calls(cache: &[u8], stride: usize, operation: impl Fn(&MockUnit, &mut [u8]) -> Outcome) {
    let healthy = MockUnit::with_contexts(2);
    operation(&healthy, &mut cache.to_vec()).unwrap();
    for call in (0..healthy.calls.get()).step_by(stride) {
        let (unit, mut after) = (MockUnit::with_contexts(2), cache.to_vec());
        unit.fail_at_call.set(Some(call));
        assert_eq!(operation(&unit, &mut after).err(), Some(SignError::HashFailed), "call {call}");
        assert_harmless(cache, after, call);
    }
}

/// Runs `operation` from `cache` with every `stride`th digest wrong in turn. Returns how many runs
/// released a signature that is not valid.
fn corrupt_hashes(
    cache: &[u8],
    stride: usize,
    operation: impl Fn(&MockUnit, &mut [u8]) -> Outcome,
) -> usize {
    let (healthy, mut invalid, mut withheld) = (MockUnit::with_contexts(2), 0, 0);
    operation(&healthy, &mut cache.to_vec()).unwrap();
    for number in (0..healthy.hashes.get()).step_by(stride) {
        let (unit, mut after) = (MockUnit::with_contexts(2), cache.to_vec());
        unit.corrupt_hash.set(Some(number));
        match operation(&unit, &mut after) {
            Ok(signature) => {
                let same =
                    SAMPLE.upper_levels(&signature) == SAMPLE.upper_levels(&SAMPLE.signature);
                assert!(same, "hash {number} changed what the parent leaf put out");
                invalid += usize::from(SAMPLE.judge(&signature) != ACCEPTED);
            }
            Err(SignError::Fault | SignError::HashFailed) => withheld += 1,
            Err(other) => panic!("hash {number}: {other}"),
        }
        assert_harmless(cache, after, number);
    }
    assert!(withheld > 0);
    invalid
}

#[test]
fn a_failure_at_any_call_of_a_cached_signature() {
    fail_calls(&full_cache(0), 1, |unit, cache| sign(unit, cache));
    fail_calls(&full_cache(0), 1, |unit, cache| sign_streaming(OutsideChains(unit), cache));
}

#[test]
fn a_failure_while_signing_builds_trees() {
    for cache in [vec![], blank_cache(2)] {
        fail_calls(&cache, 997, |unit, cache| sign(OutsideChains(unit), cache));
    }
}

#[test]
fn a_failure_in_key_generation() {
    fn generate<H: Hash>(hash: H, cache: &mut [u8]) -> Outcome {
        let mut key = private_key(hash, SAMPLE.params);
        key.attach_cache(cache)?;
        Ok(key.public_key()?.as_bytes().to_vec())
    }
    for cache in [vec![], blank_cache(2)] {
        fail_calls(&cache, 1999, |unit, cache| generate(unit, cache));
        fail_calls(&cache, 1, |unit, cache| {
            generate(Offload { short: OutsideChains(unit), long: Sha256 }, cache)
        });
    }
}

#[test]
fn any_wrong_hash_in_a_cached_signature() {
    assert_eq!(corrupt_hashes(&full_cache(0), 1, |unit, cache| sign(unit, cache)), 0);
    let sign = |unit: &MockUnit, cache: &mut [u8]| sign(OutsideChains(unit), cache);
    assert_eq!(corrupt_hashes(&full_cache(2), 1, sign), 0);
}

#[test]
fn any_wrong_node_in_a_signature_with_no_cache() {
    assert_eq!(corrupt_hashes(&[], 1, |unit, cache| sign(OutsideChains(unit), cache)), 0);
}

#[test]
fn any_wrong_node_while_signing_builds_the_cache() {
    let sign = |unit: &MockUnit, cache: &mut [u8]| sign(OutsideChains(unit), cache);
    assert_eq!(corrupt_hashes(&blank_cache(1), 1, sign), 0);
}

#[test]
fn a_wrong_chain_step_while_signing_builds_trees() {
    for cache in [vec![], blank_cache(2)] {
        assert_eq!(corrupt_hashes(&cache, 2999, |unit, cache| sign(unit, cache)), 0);
    }
}

#[test]
fn any_wrong_node_while_a_child_tree_is_prepared_ahead() {
    let mut top_only = blank_cache(0);
    let mut key = private_key(Sha256, SAMPLE.params);
    key.attach_cache(&mut top_only).unwrap();
    key.public_key().unwrap();

    let prepare_then_sign = |unit: &MockUnit, cache: &mut [u8]| {
        let mut key = private_key(OutsideChains(unit), SAMPLE.params);
        key.attach_cache(cache)?;
        key.prepare(INDEX, u32::MAX)?;
        let mut key = private_key(Sha256, SAMPLE.params);
        key.attach_cache(cache)?;
        Ok(sign_at(key, INDEX, MESSAGE))
    };
    assert_eq!(corrupt_hashes(&top_only, 1, prepare_then_sign), 0);
}

#[test]
fn a_streamed_signature_is_spoilt_only_by_the_one_hash_of_its_message() {
    let cache = full_cache(0);
    let alone = |unit: &MockUnit, cache: &mut [u8]| sign_streaming(OutsideChains(unit), cache);
    assert_eq!(corrupt_hashes(&cache, 1, alone), 1);
    let offloaded = |unit: &MockUnit, cache: &mut [u8]| {
        sign_streaming(Offload { short: OutsideChains(unit), long: Sha256 }, cache)
    };
    assert_eq!(corrupt_hashes(&cache, 1, offloaded), 0);
}
