//! `pqmote key passphrase`. The file is replaced atomically, under the lock that signing takes.

use std::env;

use anyhow::{Result, ensure};

use crate::args::Passphrase;
use crate::format::encrypted::Protection;
use crate::format::private_key::{self, PrivateKey};
use crate::storage::{LockedFile, open_regular, read_limited};
use crate::{input, passphrase, report};

pub fn run(args: &Passphrase) -> Result<()> {
    // All is asked before the lock is taken, so that no signer waits for a person.
    let (path, name) = (&args.key, args.key.display());
    let before = read_limited(&open_regular(path)?, path)?;
    let (key, known) = input::open_private_key(&before, path, &Protection::NONE)?;
    let was_encrypted = private_key::is_encrypted(&before);
    ensure!(was_encrypted || !args.remove, "{name} has no passphrase");
    ensure!(
        !private_key::holds_more(&before),
        "{name} holds more than the key, which would be lost: move that to another file"
    );
    let has_own_variable = was_encrypted || env::var_os(passphrase::NEW_VARIABLE).is_some();
    let variable = if has_own_variable { passphrase::NEW_VARIABLE } else { passphrase::VARIABLE };
    let new = (!args.remove).then(|| passphrase::new(variable)).transpose()?;

    let (mut file, now) = LockedFile::open(path)?;
    // An LMS key may have signed meanwhile.
    let key: PrivateKey =
        if now == before { key } else { input::open_private_key(&now, path, &known)?.0 };
    file.replace(&private_key::encode(&key, new.as_deref().map(Vec::as_slice))?)?;
    report::done(match (was_encrypted, args.remove) {
        (_, true) => format!("{name} is no longer encrypted."),
        (true, _) => {
            format!("{name} has its new passphrase. Older copies still open with the old one.")
        }
        (false, _) => format!(
            "{name} is encrypted. Older copies, and the disk's free space, may still hold it in the clear."
        ),
    });
    Ok(())
}
