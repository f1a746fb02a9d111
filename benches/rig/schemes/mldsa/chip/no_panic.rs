//! The verifiers, alone and in a hybrid.

use pqmote::hash::Sha256;
use pqmote::lms;
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreparedKey, SmallKey, VerifyingKey};
use pqmote::sig::hybrid::Hybrid;
use pqmote_runtime::unknown::{Calls, any, keep, whole_and_in_pieces};

pub const CALLS: &[Calls] = &[verify::<MlDsa44>, verify::<MlDsa65>, verify::<MlDsa87>, hybrid];

fn verify<P: ParameterSet>() -> Option<()> {
    let key = VerifyingKey::<P>::new(any()).ok()?;
    whole_and_in_pieces(&key)?;
    keep(key.verify_mu(&key.key_hash().pre_hashed(any(), any(), any()).ok()?, any()));
    keep(PreparedKey::prepare(key, any()));

    whole_and_in_pieces(&SmallKey::<P>::new(any()).ok()?)?;

    let key = PreparedKey::<P>::new(any()).ok()?;
    keep(key.check_integrity());
    keep(key.verify_mu(any(), any()));
    whole_and_in_pieces(&key)
}

fn hybrid() -> Option<()> {
    let first = lms::VerifyingKey::hss(Sha256, any()).ok()?;
    whole_and_in_pieces(&Hybrid::new(first, VerifyingKey::<MlDsa44>::new(any()).ok()?))
}
