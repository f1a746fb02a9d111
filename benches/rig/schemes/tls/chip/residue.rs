//! A whole session. The expected result is the SHA-256 of all that was sent.

use pqmote::tls::suite::Suites;
use pqmote_runtime::residue::{Secrets, Watch, require};
use sha2::{Digest, Sha256};

pub fn session<W: Watch, C: Suites>(secrets: &Secrets<'_>) -> Option<()> {
    let mut hash = Sha256::new();
    super::session::run::<W, C>(secrets.random, secrets.seed, &mut |_, bytes| hash.update(bytes))?;
    require(hash.finalize()[..] == *secrets.expected)
}
