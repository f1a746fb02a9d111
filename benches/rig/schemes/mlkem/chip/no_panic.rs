//! Both sides, with each form of private key.

use pqmote::kex::Reusable;
use pqmote::mlkem::{ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet, X25519MlKem768};
use pqmote_runtime::unknown::{Calls, any, both_sides, keep, reusable};

pub const CALLS: &[Calls] =
    &[set::<MlKem512>, set::<MlKem768>, set::<MlKem1024>, both_sides::<X25519MlKem768>];

fn set<P: ParameterSet + Reusable>() -> Option<()> {
    keep(ExpandedKey::<P>::new(any()).ok()?.decapsulate(any()));
    reusable::<P>()
}
