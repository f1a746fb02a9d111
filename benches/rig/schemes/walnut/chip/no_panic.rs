//! The verifier.

use pqmote::braid::walnut::{Nist128, Nist256, ParameterSet, SingleBraid, VerifyingKey};
use pqmote_runtime::unknown::{Calls, any, keep, whole_and_in_pieces};

pub const CALLS: &[Calls] = &[verify::<SingleBraid>, verify::<Nist128>, verify::<Nist256>];

fn verify<V: ParameterSet>() -> Option<()> {
    let key = VerifyingKey::<V>::new(any()).ok()?;
    whole_and_in_pieces(&key)?;
    keep(key.verify_digest(&any(), any()));
    Some(())
}
