//! From a private key to signatures, for every command that signs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use pqmote::hash::Hash;
use pqmote::lms::{Candidate, SignError, SigningKey};
use pqmote::prelude::*;
use pqmote::sig::Context;

use crate::custody::{Cache, Custody};
use crate::format::private_key::PrivateKey;
use crate::message::Message;
use crate::scheme::lms::{self, with_hash};
use crate::scheme::{PublicKey, StatelessKey};
use crate::{input, report};

/// A private key that has been read. Nothing is locked yet.
pub struct Key<'a> {
    pub path: &'a Path,
    pub public: PublicKey,
    /// The most bytes in a signature.
    pub signature_len: usize,
    /// `None` for LMS, which signs only in [`Custody`].
    stateless: Option<StatelessKey>,
}

impl<'a> Key<'a> {
    pub fn read(path: &'a Path) -> Result<Self> {
        let (public, signature_len, stateless) = match input::read_private_key(path)? {
            PrivateKey::Stateless(key) => {
                let public = PublicKey::Stateless(key.scheme, key.public.clone());
                (public, key.scheme.signature_len(), Some(key))
            }
            other => {
                let lms::Key { secret, public, .. } = other.into_lms(path)?;
                (PublicKey::Lms(public), lms::signature_len(secret.hash, &secret.params)?, None)
            }
        };
        Ok(Self { path, public, signature_len, stateless })
    }

    /// Waits for sole use of an LMS key. Fails unless the key can make `count` signatures.
    pub fn open(&self, count: usize) -> Result<Signer<'_>> {
        if let Some(key) = &self.stateless {
            key.scheme.warn_if_broken();
            return Ok(Signer::Stateless(key, fs::canonicalize(self.path)?));
        }
        let (custody, name) = (Custody::take(self.path)?, self.path.display());
        let is_same = PublicKey::Lms(custody.key().public.clone()) == self.public;
        ensure!(is_same, "{name} was replaced by another key meanwhile");
        custody.check_usable()?;
        let remaining = custody.key().share.remaining();
        ensure!(
            remaining >= count as u64,
            "{name} has {} left, too few for {count} files. Nothing was signed",
            report::signatures(remaining)
        );
        Ok(Signer::Lms { cache: custody.load_cache()?, custody: custody.into() })
    }
}

pub enum Signer<'k> {
    /// With its file's path.
    Stateless(&'k StatelessKey, PathBuf),
    Lms {
        custody: Box<Custody>,
        cache: Cache,
    },
}

impl Signer<'_> {
    /// The files that go with the key, which no output may replace.
    pub fn own_files(&self) -> Vec<PathBuf> {
        match self {
            Self::Stateless(_, path) => vec![path.clone()],
            Self::Lms { custody, .. } => custody.own_files().into(),
        }
    }

    /// The index of an LMS key's next signature.
    pub fn index(&self) -> Option<u64> {
        let Self::Lms { custody, .. } = self else { return None };
        Some(custody.key().share.next)
    }

    pub fn warn_if_low(&self) {
        if let Self::Lms { custody, .. } = self {
            custody.warn_if_low();
        }
    }

    /// LMS tries `tries` randomisers. `last_check` runs after the slow work, and if it fails no
    /// one-time key is spent. Its result comes back with the signature.
    pub fn sign<T>(
        &mut self,
        message: &mut Message,
        context: Context<'_>,
        tries: u32,
        last_check: impl FnOnce() -> Result<T>,
    ) -> Result<(Vec<u8>, T)> {
        match self {
            Self::Stateless(key, _) => {
                Ok((key.scheme.sign(&key.secret, message, context)?, last_check()?))
            }
            Self::Lms { custody, cache } => {
                ensure!(context == Context::EMPTY, "lms takes no context string");
                with_hash!(custody.key().secret.hash, |hash| {
                    sign_lms(hash, custody, cache, message, tries, last_check)
                })
            }
        }
    }
}

fn sign_lms<H: Hash + Send + Sync, T>(
    hash: H,
    custody: &mut Custody,
    cache: &mut Cache,
    message: &mut Message,
    tries: u32,
    last_check: impl FnOnce() -> Result<T>,
) -> Result<(Vec<u8>, T)> {
    let key = custody.key();
    let private = cache.prepare(hash, &key.secret, key.share.next)?;
    let mut signer = SigningKey::new(private, custody);
    let mut buffer = vec![0; signer.max_signature_len()];
    let mut candidates: Vec<_> = (1..tries).map(|_| Candidate::default()).collect();

    let mut signing = signer.begin_fast_verify(&mut candidates).map_err(explain)?;
    message.stream(|chunk| signing.update(chunk))?;
    let checked = last_check()?;
    Ok((signing.finish(&mut buffer).map_err(explain)?.into(), checked))
}

/// Why a key in custody did not sign.
fn explain(error: SignError<anyhow::Error>) -> anyhow::Error {
    match error {
        SignError::Store(cause) => cause.context("nothing was signed"),
        other => anyhow!("{other}"),
    }
}
