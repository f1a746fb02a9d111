//! Code that is generic over schemes: both toys, and LMS as the stateful one.

use pqmote_core::hash::{HashError, Sha256};
use pqmote_lms::{SigningKey, VerifyingKey};
use pqmote_sig::{FormatError, Signer, StatelessSigner, Verifier, VerifyError};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{RamStore, SeededRng};

use crate::{salted, with_context};

fn sign(key: &mut impl Signer) -> Vec<u8> {
    let (mut rng, mut out) = (SeededRng::new(1), vec![0; key.max_signature_len()]);
    assert!(key.sign(b"image", &mut rng, &mut out[..32]).is_err());
    key.sign(b"image", &mut rng, &mut out).unwrap().to_vec()
}

fn sign_for_a_stranger(key: &mut impl StatelessSigner) -> Vec<u8> {
    sign(key)
}

#[test]
fn one_trust_store_holds_all_three_shapes() {
    let mut lms = TestKey::new(Sha256, params(&[(5, 2)]), 0);
    let signatures = [
        sign_for_a_stranger(&mut with_context::Key(1)),
        sign_for_a_stranger(&mut salted::Key(1)),
        sign(&mut SigningKey::new(lms.private_with(Sha256), RamStore::at(0))),
    ];
    let lms = lms.public_key();
    let store: [&dyn Verifier; 3] =
        [&with_context::Key(1), &salted::Key(1), &VerifyingKey::hss(Sha256, &lms).unwrap()];
    for (signer, signature) in signatures.iter().enumerate() {
        let accepted = store.map(|key| key.verify(b"image", signature).is_ok());
        assert_eq!(accepted, [0, 1, 2].map(|key| key == signer));
        assert_eq!(store[signer].verify(b"other", signature), Err(VerifyError::Mismatch));
    }
}

#[test]
fn converted_errors_keep_their_cause() {
    let malformed = VerifyError::from(FormatError::LeafOutOfRange);
    assert!(malformed.to_string().ends_with(&FormatError::LeafOutOfRange.to_string()));
    assert_eq!(VerifyError::from(HashError), VerifyError::HashFailed);
}
