//! Falcon against the rules that every signature scheme follows.

use std::marker::PhantomData;

use pqmote_falcon::{Falcon512, Falcon1024, Form, ParameterSet, SigningKey, VerifyingKey};
use pqmote_sig::FormatError;
use pqmote_testkit::sig::{Habits, Keys, Scheme, check};

/// The form that `KeyPair` does not give.
struct Compressed<P>(PhantomData<P>);

impl<P: ParameterSet> Scheme for Compressed<P> {
    type Signer = SigningKey<P>;
    type Verifier<'k> = VerifyingKey<'k, P>;

    fn habits(&self) -> Habits {
        Habits::RANDOMISED
    }

    fn key_pair(&self, number: u64) -> (Self::Signer, Vec<u8>) {
        let key = crate::support::key(number, Form::Compressed);
        let public = key.public_key().into();
        (key, public)
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        VerifyingKey::new(key, Form::Compressed)
    }
}

#[test]
fn falcon_512_passes_the_suite_in_both_forms() {
    check(&Keys::<SigningKey<Falcon512>>::new(Habits::RANDOMISED));
    check(&Compressed::<Falcon512>(PhantomData));
}

#[test]
fn falcon_1024_passes_the_suite_in_both_forms() {
    check(&Keys::<SigningKey<Falcon1024>>::new(Habits::RANDOMISED));
    check(&Compressed::<Falcon1024>(PhantomData));
}
