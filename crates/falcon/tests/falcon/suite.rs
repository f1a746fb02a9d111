//! Falcon against the rules that every signature scheme follows.

use std::marker::PhantomData;

use pqmote_falcon::{Falcon512, Falcon1024, Form, ParameterSet, SigningKey, VerifyingKey};
use pqmote_sig::FormatError;
use pqmote_testkit::sig::{Scheme, check};

struct Falcon<P>(Form, PhantomData<P>);

impl<P: ParameterSet> Scheme for Falcon<P> {
    type Signer = SigningKey<P>;
    type Verifier<'k> = VerifyingKey<'k, P>;

    fn key_pair(&self, number: u64) -> (Self::Signer, Vec<u8>) {
        let key = crate::support::key(number, self.0);
        let public = key.public_key().into();
        (key, public)
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        VerifyingKey::new(key, self.0)
    }
}

#[test]
fn falcon_512_passes_the_suite_in_both_forms() {
    check(&Falcon::<Falcon512>(Form::Padded, PhantomData));
    check(&Falcon::<Falcon512>(Form::Compressed, PhantomData));
}

#[test]
fn falcon_1024_passes_the_suite_in_both_forms() {
    check(&Falcon::<Falcon1024>(Form::Padded, PhantomData));
    check(&Falcon::<Falcon1024>(Form::Compressed, PhantomData));
}
