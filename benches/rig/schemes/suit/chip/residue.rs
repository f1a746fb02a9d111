//! Decrypting an update.

use pqmote::Secret;
use pqmote::suit::{DecryptionKey, encryption};
use pqmote_runtime::residue::{Secrets, Watch, require};

pub fn decrypt<W: Watch>(&Secrets { seed, random, expected }: &Secrets<'_>) -> Option<()> {
    let (key, mut content) =
        (DecryptionKey::ml_kem_768(seed.first_chunk()?), Secret::<48>::zeroed());
    W::wiped("open", || encryption::open(key, random, content.expose_mut())).ok()?;
    let mut bytes = [0; 80];
    W::wiped("apply", || encryption::apply(content.expose(), 0, &mut bytes));
    require(bytes == expected)
}
