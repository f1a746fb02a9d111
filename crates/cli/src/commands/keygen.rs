//! `pqmote keygen`.

use anyhow::{Result, bail, ensure};
use pqmote::hash::HashFunction;
use pqmote::lms::{Height, Level, Params, Width};

use crate::args::Keygen;
use crate::custody::{Cache, Ledger};
use crate::format::private_key::{self, PrivateKey};
use crate::format::{der, public_key};
use crate::scheme::kem::KemKey;
use crate::scheme::lms::{Key, Secret, Share, names};
use crate::scheme::{Algorithm, PublicKey, Purpose, StatelessKey};
use crate::storage::{Access, KeyName, LockedFile, Pending, is_taken, sweep};
use crate::{input, output, passphrase, report};

const DEFAULT_LEVELS: Params = Params::single(Level::new(Height::H15, Width::W4));

pub fn run(args: &Keygen) -> Result<()> {
    sweep(args.out.folder());
    match args.alg {
        Purpose::Signing(Algorithm::Lms) => {}
        Purpose::Signing(Algorithm::Stateless(scheme)) => {
            scheme.warn_if_broken();
            let key = StatelessKey::new(scheme, scheme.generate()?)?;
            let public = public_key::to_file(&PublicKey::Stateless(scheme, key.public.clone()));
            return save(args, &PrivateKey::Stateless(key), &public);
        }
        Purpose::Decrypting(kem) => {
            let key = KemKey::generate(kem)?;
            let public = public_key::to_pem(&der::encode_recipient(&key.public)?)?;
            return save(args, &PrivateKey::Kem(key), &public);
        }
    }
    let levels = args.levels.unwrap_or(DEFAULT_LEVELS);
    let params = match (args.bare, levels.levels()) {
        (false, _) => levels,
        (true, &[level]) => Params::bare(level),
        (true, _) => bail!("--bare is plain LMS, which has one level"),
    };
    lms(args.hash.unwrap_or(HashFunction::Sha256), params, &args.out, args.encrypt)
}

/// Writes a key that has no state.
fn save(args: &Keygen, key: &PrivateKey, public: &[u8]) -> Result<()> {
    let name = &args.out;
    ensure!(
        args.hash.is_none() && args.levels.is_none() && !args.bare,
        "--hash, --levels and --bare are for LMS only"
    );
    name.check_free()?;
    output::check_free_for(None, &name.public_key())?;
    let passphrase = args.encrypt.then(|| passphrase::new(passphrase::VARIABLE)).transpose()?;
    let file = private_key::encode(key, passphrase.as_deref().map(Vec::as_slice))?;
    Pending::reserve(&name.key(), 0, Access::Owner)?.create(&file)?;
    Pending::reserve(&name.public_key(), 0, Access::Anyone)?.create(public)?;
    report::done(format!("Wrote {} and {}.", name.key().display(), name.public_key().display()));
    Ok(())
}

/// The seed waits in `NAME.key.partial` while the trees grow in `NAME.cache`, so that a stopped
/// run resumes and `NAME.key` is never half made.
fn lms(hash: HashFunction, params: Params, name: &KeyName, encrypts: bool) -> Result<()> {
    names::warn_if_non_standard(hash);
    let partial_path = name.with(".key.partial");
    name.check_free()?;
    if !is_taken(&partial_path) {
        output::check_free_for(None, &name.public_key())?;
        Cache::check_free(&name.cache())?;
    }
    Ledger::create_folder()?;

    let wanted = input::protection_for(&partial_path, encrypts)?;
    let fresh = wanted.apply(private_key::encode_unfinished(&Secret::generate(hash, params)?))?;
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

    let (stored, found) = input::open_private_key(&record, &partial_path, &wanted)?;
    if wanted.is_encrypted() && !found.is_encrypted() {
        partial.replace(&wanted.apply(private_key::encode(&stored, None)?)?)?;
        report::warn(
            "the stopped run kept the seed in the clear, so the disk's free space may still hold it",
        );
    }
    let protection = found.or(wanted);
    let (secret, share) = match stored {
        PrivateKey::UnfinishedLms(secret) => (secret, Share::unused(0, params.capacity())),
        finished => finished.into_lms(&partial_path).map(|key| (key.secret, key.share))?,
    };
    ensure!(
        (secret.hash, secret.params) == (hash, params),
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

    partial.replace(&protection.apply(private_key::encode_lms(&key))?)?;
    output::save_public_key(&PublicKey::Lms(key.public.clone()), &name.public_key())?;
    let mut ledger = Ledger::open(&key.public)?;
    ledger.register(share)?;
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
