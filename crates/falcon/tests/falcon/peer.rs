//! Agreement with the verifier of `fn-dsa`.

use pqmote_falcon::{Falcon512, Falcon1024, Form, ParameterSet};
use pqmote_sig::Context;
use pqmote_testkit::sig::sign;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::{key, peer_accepts, verdict};

/// Each change adds a mask to one byte of the key, the message or the signature.
fn agree<P: ParameterSet>(seed: u64, message: &[u8], changes: &[(usize, Index, u8)]) {
    let mut key = key::<P>(seed % 2, Form::Padded);
    let signature = sign(&mut key, message, Context::EMPTY, seed).unwrap();
    let honest = [key.public_key(), message, &signature].map(Vec::from);
    let accepted = |[key, message, signature]: &[Vec<u8>; 3]| {
        let ours = verdict::<P>(key, Form::Padded, message, signature);
        assert_eq!(ours.is_ok(), peer_accepts(key, message, signature), "we say {ours:?}");
        ours.is_ok()
    };
    assert!(accepted(&honest));
    for (part, at, mask) in changes {
        let mut altered = honest.clone();
        *at.get_mut(&mut altered[*part]) ^= mask;
        assert!(!accepted(&altered));
    }
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(16))]

    #[test]
    fn both_verifiers_give_the_same_verdicts(
        seed: u64,
        message in prop::collection::vec(any::<u8>(), 1..400),
        changes in prop::collection::vec((0..3_usize, any::<Index>(), 1..=255_u8), 12),
    ) {
        agree::<Falcon512>(seed, &message, &changes);
        agree::<Falcon1024>(seed, &message, &changes);
    }
}
