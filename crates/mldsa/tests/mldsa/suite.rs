//! Each form of key against the rules that every signature scheme follows.

use pqmote_mldsa::{
    ExpandedKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreparedKey, SeedKey, SmallKey,
};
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

struct WorkspaceAndSmall;

impl Scheme for WorkspaceAndSmall {
    type Signer = ExpandedKey<'static, MlDsa65>;
    type Verifier<'k> = SmallKey<'k, MlDsa65>;

    fn habits(&self) -> Habits {
        HEDGED
    }

    fn key_pair(&self, number: u64) -> (Self::Signer, Vec<u8>) {
        let (key, workspace) = (Box::leak(Box::new(key(number))), vec![0; MlDsa65::WORKSPACE_LEN]);
        let signer = key.expanded_key().with_workspace(workspace.leak()).unwrap();
        (signer, key.public_key().as_bytes().into())
    }

    fn verifier<'k>(&self, key: &'k [u8]) -> Result<Self::Verifier<'k>, FormatError> {
        SmallKey::new(key)
    }
}

#[test]
fn a_workspace_and_small_keys_pass_the_suite() {
    check_streaming(&WorkspaceAndSmall);
}

#[test]
fn a_short_workspace_is_refused() {
    let (key, mut workspace) = (key::<MlDsa44>(0), [0; MlDsa44::WORKSPACE_LEN - 1]);
    let refusal = key.expanded_key().with_workspace(&mut workspace).unwrap_err();
    assert_eq!(refusal, pqmote_mldsa::KeyError::BufferTooSmall { needed: 12_288 });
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
