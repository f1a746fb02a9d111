use pqmote_multivariate::{
    ParameterSet, Rainbow1Classic, Rainbow31, Rainbow256, SignError, SigningKey, SigningSet, Tts,
    Tts2, VerifyingKey,
};
use pqmote_sig::{Context, FormatError, Verifier, VerifyError};
use pqmote_testkit::multivariate::TriangularKey;
use pqmote_testkit::{seeded, sig};
use proptest::prelude::*;

use crate::{for_each_signing_set, private_key, public_key};

for_each_signing_set!(any_message_verifies_and_every_bit_of_a_signature_counts);

fn sign<P: SigningSet>(private: &[u8], message: &[u8]) -> Result<Vec<u8>, SignError> {
    sig::sign(&mut SigningKey::<P>::new(private).unwrap(), message, Context::EMPTY, 0)
}

fn every_bit_counts<P: ParameterSet>(public: &[u8], signature: &[u8]) {
    let key = VerifyingKey::<P>::new(public).unwrap();
    assert_eq!(key.verify(b"study", signature), Ok(()));
    for bit in 0..8 * signature.len() {
        let mut altered = signature.to_vec();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert!(key.verify(b"study", &altered).is_err(), "bit {bit}");
    }
}

/// With so many messages, some meet a singular system in each layer but those of GF(256).
fn any_message_verifies_and_every_bit_of_a_signature_counts<P: SigningSet>() {
    let private = private_key::<P>(3);
    let public = public_key::<P>(&private);
    let key = VerifyingKey::<P>::new(&public).unwrap();
    proptest!(seeded(200), |(message: Vec<u8>)| {
        prop_assert_eq!(key.verify(&message, &sign::<P>(&private, &message).unwrap()), Ok(()));
    });
    every_bit_counts::<P>(&public, &sign::<P>(&private, b"study").unwrap());
}

#[test]
fn every_bit_of_a_tts2_signature_counts() {
    let key = TriangularKey::new(0);
    every_bit_counts::<Tts2>(&key.public_key(), &key.signature(b"study"));
}

#[test]
fn thirty_one_is_refused_anywhere_in_a_signature() {
    fn check<P: ParameterSet>() {
        let key = vec![0; P::PUBLIC_KEY_LEN];
        for element in 0..P::SIGNATURE_LEN * 8 / 5 {
            let mut signature = vec![0; P::SIGNATURE_LEN];
            (5 * element..5 * element + 5).for_each(|bit| signature[bit / 8] |= 1 << (bit % 8));
            let verdict = VerifyingKey::<P>::new(&key).unwrap().verify(b"", &signature);
            assert_eq!(verdict, Err(VerifyError::Malformed(FormatError::ValueOutOfRange)));
        }
    }
    check::<Tts>();
    check::<Tts2>();
}

#[test]
fn a_blank_key_gives_up() {
    fn check<P: SigningSet>() {
        assert_eq!(sign::<P>(&vec![0; P::PRIVATE_KEY_LEN], b""), Err(SignError::Unsolvable));
    }
    check::<Rainbow1Classic>();
    check::<Rainbow256>();
    check::<Rainbow31>();
}
