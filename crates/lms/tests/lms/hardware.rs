//! LMS on a hash unit that holds few contexts, and that can report failure.

use pqmote_core::hash::{Bits192, Hash, HashError, HashFunction, Offload, Sha256};
use pqmote_lms::{SignError, SigningKey, VerifyingKey};
use pqmote_sig::{NoRng, Signer, VerifyError};
use pqmote_testkit::lms::{params, sign_at};
use pqmote_testkit::{MockUnit, RamStore};

use crate::support::{MESSAGE, Sample, private_key, verdict};

const INDEX: u64 = 300;

fn sample(hash: HashFunction) -> Sample {
    Sample::new(hash, params(&[(5, 2), (5, 4)]), INDEX)
}

/// Generates the sample's key, signs with no cache, a new one and a saved one, and verifies.
fn do_everything<H: Hash + Copy>(hash: H) {
    let sample = sample(H::FUNCTION);
    let mut cache = vec![0; sample.params.cache_len::<H>(2)];
    for len in [0, cache.len(), cache.len()] {
        let mut key = private_key(hash, sample.params);
        key.attach_cache(&mut cache[..len]).unwrap();
        assert_eq!(key.public_key().unwrap().as_bytes(), sample.key);
        assert!(sign_at(key, INDEX, MESSAGE) == sample.signature);
    }
    let key = VerifyingKey::hss(hash, &sample.key).unwrap();
    for entry in 0..3 {
        assert_eq!(verdict(entry, &key, &[MESSAGE], &sample.signature), Ok(()));
        assert_eq!(verdict(entry, &key, &[], &sample.signature), Err(VerifyError::Mismatch));
    }
}

#[test]
fn two_contexts_are_enough() {
    do_everything(&MockUnit::with_contexts(2));
}

#[test]
fn one_context_alone_fails_cleanly() {
    let (sample, unit) = (sample(HashFunction::Sha256), MockUnit::with_contexts(1));
    let key = VerifyingKey::hss(&unit, &sample.key).unwrap();
    for entry in 0..3 {
        let verdict = verdict(entry, &key, &[MESSAGE], &sample.signature);
        assert_eq!(verdict, Err(VerifyError::HashFailed));
    }
    let mut key = private_key(&unit, sample.params);
    assert_eq!(key.public_key(), Err(HashError));
    let mut out = vec![0; sample.signature.len()];
    let result = SigningKey::new(key, RamStore::at(0)).sign(MESSAGE, &mut NoRng, &mut out);
    assert_eq!(result, Err(SignError::HashFailed));
    assert!(out.iter().all(|&byte| byte == 0));

    // The failures left the context free.
    do_everything(Offload { short: &unit, long: Sha256 });
}

#[test]
fn with_offload_one_context_does_nearly_all_the_work_on_short_inputs() {
    let (short, long) = (MockUnit::with_contexts(1), MockUnit::with_contexts(1));
    let hash = Offload { short: &short, long: &long };
    do_everything(hash);
    do_everything(Bits192(hash));
    assert!(short.longest.get() <= 119, "{:?}", short.longest);
    assert!(short.compressions.get() > 9 * long.compressions.get());
}

#[test]
fn a_failure_at_any_call_fails_the_verification() {
    let sample = Sample::new(HashFunction::Sha256, params(&[(5, 2), (5, 1)]), INDEX);
    let verify = |entry, fail_at_call| {
        let unit = MockUnit::with_contexts(2);
        unit.fail_at_call.set(fail_at_call);
        let key = VerifyingKey::hss(&unit, &sample.key).unwrap();
        (verdict(entry, &key, &[&MESSAGE[..9], &MESSAGE[9..]], &sample.signature), unit.calls.get())
    };
    for entry in 0..3 {
        let (verdict, calls) = verify(entry, None);
        assert_eq!(verdict, Ok(()));
        for call in 0..calls {
            // The failed call is the last.
            assert_eq!(verify(entry, Some(call)), (Err(VerifyError::HashFailed), call + 1));
        }
    }
}
