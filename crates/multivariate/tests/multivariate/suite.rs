//! Every set against the rules that every signature scheme follows.

use std::cell::OnceCell;
use std::marker::PhantomData;

use pqmote_multivariate::{ParameterSet, Rainbow2, SigningKey, SigningSet, Tts2, VerifyingKey};
use pqmote_sig::FormatError;
use pqmote_testkit::multivariate::TriangularKey;
use pqmote_testkit::sig::{Habits, Scheme, check, check_streaming};

use crate::{for_each_signing_set, private_key, public_key};

for_each_signing_set!(passes_the_suite);

/// A coefficient of the key has no effect on a signature in which one of its variables is zero.
/// That every bit of a signature counts has a test of its own.
const HABITS: Habits = Habits { is_malleable: true, ..Habits::DETERMINISTIC };

/// The suite's two key pairs, each derived once.
struct Signing<P>([OnceCell<[&'static [u8]; 2]>; 2], PhantomData<P>);

impl<P: SigningSet> Scheme for Signing<P> {
    type Signer = SigningKey<'static, P>;
    type Verifier<'k> = VerifyingKey<'k, P>;

    fn habits(&self) -> Habits {
        HABITS
    }

    fn key_pair(&self, number: u64) -> (Self::Signer, Vec<u8>) {
        let [private, public] = *self.0[number as usize].get_or_init(|| {
            let private = private_key::<P>(number).leak();
            [private, public_key::<P>(private).leak()]
        });
        (SigningKey::new(private).unwrap(), public.into())
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        VerifyingKey::new(key)
    }
}

fn passes_the_suite<P: SigningSet>() {
    check_streaming(&Signing::<P>(Default::default(), PhantomData));
}

struct Verifying<P>(PhantomData<P>);

impl<P: ParameterSet> Scheme for Verifying<P> {
    type Signer = TriangularKey;
    type Verifier<'k> = VerifyingKey<'k, P>;

    fn habits(&self) -> Habits {
        HABITS
    }

    fn key_pair(&self, number: u64) -> (TriangularKey, Vec<u8>) {
        let key = TriangularKey::new(number);
        let public = key.public_key();
        (key, public)
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        VerifyingKey::new(key)
    }
}

#[test]
fn the_sets_that_only_verify_pass_with_a_stand_in_signer() {
    check(&Verifying::<Tts2>(PhantomData));
    check(&Verifying::<Rainbow2>(PhantomData));
}
