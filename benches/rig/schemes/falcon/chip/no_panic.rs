//! The verifier.

use pqmote::falcon::{Falcon512, Falcon1024, ParameterSet, VerifyingKey};
use pqmote_runtime::unknown::{Calls, any, whole_and_in_pieces};

pub const CALLS: &[Calls] = &[verify::<Falcon512>, verify::<Falcon1024>];

fn verify<P: ParameterSet>() -> Option<()> {
    whole_and_in_pieces(&VerifyingKey::<P>::new(any(), any()).ok()?)
}
