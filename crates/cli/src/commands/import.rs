//! `pqmote key import`. The key waits in `NAME.key.import` until the old file is retired, so a
//! kill neither loses it nor leaves a `NAME.key` beside a `.prv` that can sign.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::args::Import;
use crate::custody::{Cache, Ledger, advice};
use crate::format::private_key::encode_lms;
use crate::format::{Kind, cisco};
use crate::scheme::lms::{self, Key, PublicKey};
use crate::storage::{KeyName, LockedFile, is_taken, read_small, sweep};
use crate::{input, output, report, scheme};

pub fn run(args: &Import) -> Result<()> {
    let name = args.out.clone().unwrap_or_else(|| KeyName::of(&args.prv.with_extension("")));
    let staged_path = name.with(".key.import");
    let wanted = input::protection_for(&staged_path, args.encrypt)?;
    let (mut prv, old) = LockedFile::open(&args.prv)?;
    let public_path = args.public_key.clone().unwrap_or_else(|| args.prv.with_extension("pub"));
    let public = input::read_public_key(&public_path).and_then(|key| match key {
        scheme::PublicKey::Lms(key) => Ok(key),
        _ => Err(anyhow!("{} is no LMS key", public_path.display())),
    });
    let was_stopped = is_taken(&staged_path)
        && public.as_ref().is_ok_and(|key| *old == cisco::half_retired(&key.info.identifier));
    let decoded = if was_stopped { None } else { Some(decode(&old, &args.prv)?) };
    let public =
        public.context("a .prv file has no checksum, so an import needs its public key (--pub)")?;
    name.check_free()?;
    let any_public = scheme::PublicKey::Lms(public.clone());
    output::check_free_for(Some(&any_public), &name.public_key())?;
    Cache::check_free(&name.cache())?;
    Ledger::create_folder()?;
    sweep(name.folder());
    let mismatch =
        || format!("{} is not the private key of {}", args.prv.display(), public_path.display());

    let fresh =
        decoded.map(|parts| rebuild(parts, &public, &name).with_context(mismatch)).transpose()?;
    let initial =
        fresh.as_ref().map(|key| wanted.apply(encode_lms(key))).transpose()?.unwrap_or_default();
    let (mut staged, record) = LockedFile::open_or_create(&staged_path, &initial)?;
    let (key, found) = input::open_private_key(&record, &staged_path, &wanted)?;
    let (mut key, mut is_stale) =
        (key.into_lms(&staged_path)?, wanted.is_encrypted() && !found.is_encrypted());
    ensure!(key.public == public, "{} is a stopped import of another key", staged_path.display());
    // The old file may have signed since a stopped import.
    if let Some(fresh) = fresh
        && fresh.share.next > key.share.next
    {
        (key, is_stale) = (fresh, true);
    }
    if is_stale {
        staged.replace(&found.or(wanted).apply(encode_lms(&key))?)?;
    }

    let mut ledger = Ledger::open(&public)?;
    ledger.register(key.share)?;
    output::save_public_key(&any_public, &name.public_key())?;
    if !was_stopped {
        // cisco/hash-sigs takes no lock, and building the trees can take long.
        ensure!(
            read_small(&args.prv)? == old,
            "{} changed meanwhile: stop whatever signs with it, and import it again",
            args.prv.display()
        );
        prv.overwrite(&cisco::half_retired(&public.info.identifier))?;
    }
    staged.rename_to_new(&name.key())?;
    prv.overwrite(&cisco::RETIRED)?;

    report::done(format!(
        "Wrote {}, at index {} with {} left.\n{} can no longer sign. Destroy every copy of it.",
        name.key().display(),
        key.share.next,
        report::signatures(key.share.remaining()),
        args.prv.display()
    ));
    advice::objection(&name.key(), key.share, ledger.history()).into_iter().for_each(report::warn);
    Ok(())
}

fn decode(file: &[u8], path: &Path) -> Result<(lms::Secret, lms::Share)> {
    cisco::decode(file).map_err(|error| match Kind::of(file) {
        // Any 64 bytes pass for a P-256 signature.
        Some(kind) if kind != Kind::CiscoPrivateKey && file.len() != cisco::RETIRED.len() => {
            anyhow!("{} is {kind}, and no .prv file of cisco/hash-sigs", path.display())
        }
        _ => error.context(format!("cannot import {}", path.display())),
    })
}

/// Computes the public key from the seed, which is the only check that a `.prv` file allows.
fn rebuild(
    (secret, share): (lms::Secret, lms::Share),
    public: &PublicKey,
    name: &KeyName,
) -> Result<Key> {
    let (info, levels) = (public.info, secret.params.levels());
    ensure!(info.identifier == secret.identifier, "their identifiers differ");
    ensure!(
        (info.hash, info.top, info.level_count) == (secret.hash, levels[0], levels.len()),
        "their parameters differ"
    );
    let open = if is_taken(&name.cache()) { Cache::load } else { Cache::blank };
    let computed = open(name.cache(), &secret)?.public_key(&secret, share.next)?;
    ensure!(computed == *public, "its seed gives another key");
    Ok(Key { secret, share, public: computed })
}
