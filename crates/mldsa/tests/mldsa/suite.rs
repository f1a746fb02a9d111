//! Each form of key against the rules that every signature scheme follows.

use pqmote_mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, PreparedKey, SeedKey};
use pqmote_sig::FormatError;
use pqmote_testkit::sig::{Habits, Keys, Scheme, check_streaming};

use crate::{key, prepared_bytes};

const HEDGED: Habits = Habits { has_context: true, ..Habits::RANDOMISED };

struct DeterministicAndPrepared;

impl Scheme for DeterministicAndPrepared {
    type Signer = ExpandedKey<'static, MlDsa44>;
    type Verifier<'k> = PreparedKey<'k, MlDsa44>;

    fn habits(&self) -> Habits {
        Habits { uses_rng: false, ..HEDGED }
    }

    fn key_pair(&self, number: u64) -> (Self::Signer, Vec<u8>) {
        let key = Box::leak(Box::new(key(number)));
        (key.expanded_key().deterministic(), prepared_bytes(key))
    }

    /// Verifying does not read the checksum, so only the integrity check sees a change to it.
    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        let key = PreparedKey::new(key)?;
        key.check_integrity().map(|()| key).or(Err(FormatError::NotPrepared))
    }
}

#[test]
fn every_set_passes_the_suite() {
    check_streaming(&Keys::<SeedKey<MlDsa44>>::new(HEDGED));
    check_streaming(&Keys::<SeedKey<MlDsa65>>::new(HEDGED));
    check_streaming(&Keys::<SeedKey<MlDsa87>>::new(HEDGED));
}

#[test]
fn deterministic_and_prepared_keys_pass_the_suite() {
    check_streaming(&DeterministicAndPrepared);
}
