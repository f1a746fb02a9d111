//! `pqmote keygen`. The seed waits in `NAME.key.partial` while the trees grow in `NAME.cache`, so
//! that a stopped run resumes and `NAME.key` is never half made.

use anyhow::{Result, bail, ensure};
use pqmote::lms::Params;

use crate::args::{Algorithm, Keygen};
use crate::input::private_key::{self, PrivateKey};
use crate::input::public_key;
use crate::lms::{Cache, Key, Ledger, Secret, Share, names};
use crate::report;
use crate::storage::{LockedFile, is_taken};

pub fn run(args: &Keygen) -> Result<()> {
    let Algorithm::Lms = args.alg;
    let params = match (args.bare, args.levels.levels()) {
        (false, _) => args.levels,
        (true, &[level]) => Params::bare(level),
        (true, _) => bail!("--bare is plain LMS, which has one level"),
    };
    names::warn_if_non_standard(args.hash);
    let (name, partial_path) = (&args.out, args.out.with(".key.partial"));
    name.check_free()?;
    if !is_taken(&partial_path) {
        public_key::check_free_for(None, &name.public_key())?;
    }
    Ledger::warn_if_misplaced();
    Ledger::create_folder()?;

    let fresh = Secret::generate(args.hash, params)?.encode_unfinished();
    let opened = LockedFile::open_or_create(&partial_path, &fresh);
    // Another run may have finished this key while we waited.
    if let Err(taken) = name.check_free() {
        if let Ok((partial, record)) = opened
            && record == fresh
        {
            partial.remove()?;
        }
        return Err(taken);
    }
    let (mut partial, record) = opened?;

    let (secret, share) = match private_key::decode(&record, &partial_path)? {
        PrivateKey::UnfinishedLms(secret) => (secret, Share::unused(0, params.capacity())),
        PrivateKey::Lms(key) => (key.secret, key.share),
    };
    ensure!(
        (secret.hash, secret.params) == (args.hash, params),
        "{} is a stopped run with other options. Resume it with `{}`, or delete that file",
        partial_path.display(),
        names::options(secret.hash, &secret.params)
    );
    let mut cache = if record == fresh {
        Cache::blank(name.cache(), &secret)?
    } else {
        report::note(format!("resuming the stopped run in {}", partial_path.display()));
        Cache::load(name.cache(), &secret)?
    };
    let key = Key { public: cache.public_key(&secret, 0)?, secret, share };

    partial.replace(&key.encode())?;
    public_key::save(&key.public, &name.public_key())?;
    Ledger::open(&key.public)?.record(&[share])?;
    partial.rename_to_new(&name.key())?;
    report::done(format!(
        "Wrote {} and {}. The key can make {}.\nIt changes with each one: never sign with a copy \
         or a backup of it.",
        name.key().display(),
        name.public_key().display(),
        report::signatures(share.remaining())
    ));
    Ok(())
}
