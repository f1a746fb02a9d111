//! Encrypting, decrypting, and both sides of the exchange.

use pqmote::kex::Reusable;
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1, ParameterSet, PrivateKey, PublicKey};
use pqmote_runtime::unknown::{Calls, Driver, any, keep, reusable};

pub const CALLS: &[Calls] = &[set::<Ees1087Ep1>, set::<Ees1499Ep1>];

fn set<P: ParameterSet + Reusable>() -> Option<()> {
    keep(PublicKey::<P>::new(any()).ok()?.encrypt(any(), &mut Driver, any()));
    keep(PrivateKey::<P>::new(any()).ok()?.decrypt(any(), any()));
    reusable::<P>()
}
