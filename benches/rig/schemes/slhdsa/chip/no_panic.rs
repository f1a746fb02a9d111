//! The verifier, for a set of each family.

use pqmote::hash::Sha256Small;
use pqmote::sig::{Context, Sequential};
use pqmote::slhdsa::{ParameterSet, PreHashed, Sha2_128s, Sha2_256f, Shake192s, VerifyingKey};
use pqmote_runtime::unknown::{Calls, Driver, any, in_pieces, keep, whole_and_in_pieces};

pub const CALLS: &[Calls] =
    &[verify::<Sha2_128s>, verify::<Sha2_256f>, verify::<Shake192s>, on_a_unit];

fn verify<P: ParameterSet>() -> Option<()> {
    let key = VerifyingKey::<P>::new(any()).ok()?;
    keep(key.verify_pre_hashed(PreHashed::new(any(), any()).ok()?, any(), any()));
    in_pieces(key.begin_from_reader(Sequential::new(Driver), any(), Context::EMPTY).ok()?);
    whole_and_in_pieces(&key)
}

fn on_a_unit() -> Option<()> {
    whole_and_in_pieces(&VerifyingKey::<Sha2_128s>::new(any()).ok()?.with_hash(Sha256Small))
}
