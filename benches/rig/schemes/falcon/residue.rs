//! The signer's operations on secrets. Only the host's program has this module.

use pqmote::falcon::{Form, ParameterSet, SigningKey};
use pqmote_runtime::residue::{Secrets, Watch, replay, require, sign};

pub fn signer<W: Watch, P: ParameterSet>(
    &Secrets { seed, random, expected }: &Secrets<'_>,
) -> Option<()> {
    let generate = || SigningKey::<P>::generate(&mut replay(seed), Form::Padded);
    // Both stay in place: moved here, a key would leave bytes in registers that the next call saves.
    let made = W::wiped("generate", generate);
    let made = made.as_ref().ok()?;
    let mut key =
        W::wiped("from_bytes", || SigningKey::<P>::from_bytes(made.expose(), Form::Padded));
    require(sign::<W>(key.as_mut().ok()?, random, &mut [0; 1280])? == expected)
}
