//! Signing with the best of many randomisers.

use pqmote_core::hash::{HashFunction, Sha256};
use pqmote_lms::{Candidate, SigningKey, VerifyingKey};
use pqmote_sig::{Signing, Verifier};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{MockUnit, RamStore, with_hash};

use crate::support::{ACCEPTED, ALL_HASHES, MESSAGE, Sample, private_key};

#[test]
fn the_signature_is_standard_and_only_its_bottom_level_changes() {
    for hash in ALL_HASHES {
        let sample = Sample::new(hash, params(&[(5, 2), (5, 2)]), 70);
        let fast = with_hash!(hash, |hash| {
            TestKey::new(hash, sample.params, 0).sign_fast_verify_at(70, MESSAGE, 200)
        });
        assert_eq!(sample.judge(&fast), ACCEPTED, "{hash:?}");
        assert!(fast != sample.signature, "{hash:?}");
        assert!(sample.upper_levels(&fast) == sample.upper_levels(&sample.signature), "{hash:?}");
        if hash == HashFunction::Sha256 {
            assert!(hbs_lms::verify::<hbs_lms::Sha256_256>(MESSAGE, &fast, &sample.key).is_ok());
        }
    }
}

#[test]
fn more_tries_never_cost_the_verifier_more_and_save_a_sixth_on_average() {
    let mut key = TestKey::new(Sha256, params(&[(5, 4)]), 0);
    let (public, mut plain, mut fast) = (key.public_key(), 0, 0);
    for index in 0..32 {
        assert!(key.sign_fast_verify_at(index, MESSAGE, 1) == key.sign_at(index, MESSAGE));
        let costs = [1, 2, 16, 1024].map(|tries| {
            let (unit, signature) =
                (MockUnit::with_contexts(2), key.sign_fast_verify_at(index, MESSAGE, tries));
            VerifyingKey::hss(&unit, &public).unwrap().verify(MESSAGE, &signature).unwrap();
            unit.compressions.get()
        });
        assert!(costs.is_sorted_by(|a, b| a >= b), "{costs:?}");
        (plain, fast) = (plain + costs[0], fast + costs[3]);
    }
    assert!(6 * fast <= 5 * plain, "{fast} against {plain}");
}

#[test]
fn candidates_can_be_used_again_and_each_signature_spends_one_leaf() {
    let params = params(&[(5, 2)]);
    let mut signer = SigningKey::new(private_key(Sha256, params), RamStore::at(0));
    let mut candidates: [Candidate<Sha256>; 31] = Default::default();
    let mut out = vec![0; params.signature_len::<Sha256>()];
    for index in 0..3 {
        signer.begin_fast_verify(&mut candidates).unwrap().update(b"abandoned");
        let mut signing = signer.begin_fast_verify(&mut candidates).unwrap();
        MESSAGE.chunks(7).for_each(|chunk| signing.update(chunk));
        let expected = TestKey::new(Sha256, params, 0).sign_fast_verify_at(index, MESSAGE, 32);
        assert!(signing.finish(&mut out) == Ok(&expected));
        assert_eq!(signer.remaining(), Ok(31 - index));
    }
}
