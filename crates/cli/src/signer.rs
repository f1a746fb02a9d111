//! From a private key to signatures, for every command that signs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use pqmote::hash::Hash;
use pqmote::lms::{Candidate, Params, SignError, SigningKey};
use pqmote::prelude::*;
use pqmote::sig::Context;

use crate::custody::{Cache, Custody};
use crate::format::encrypted::Protection;
use crate::format::private_key::PrivateKey;
use crate::message::Message;
use crate::report;
use crate::scheme::lms::{self, with_hash};
use crate::scheme::{PublicKey, StatelessKey};
use crate::source::{Content, KeySource};
use crate::token::{TokenKey, TokenSigner};

/// A private key that has been found. Nothing is locked yet.
pub struct Key<'a> {
    source: &'a KeySource,
    pub public: PublicKey,
    /// The bytes in a signature. For HSS in a token, it supposes that all levels are like the top one.
    pub signature_len: usize,
    holder: Holder,
}

enum Holder {
    Stateless(StatelessKey),
    /// It signs only in [`Custody`].
    Lms(Protection),
    Token(Box<TokenKey>),
}

impl<'a> Key<'a> {
    pub fn read(source: &'a KeySource) -> Result<Self> {
        let (public, levels, holder) = match source.read()? {
            Content::Token(key) => (key.public.clone(), None, Holder::Token(key)),
            Content::Bytes(bytes) => match source.open(&bytes)? {
                (PrivateKey::Stateless(key), _) => (
                    PublicKey::Stateless(key.scheme, key.public.clone()),
                    None,
                    Holder::Stateless(key),
                ),
                (other, protection) => {
                    let lms::Key { secret, public, .. } = other.into_lms(source.name())?;
                    (PublicKey::Lms(public), Some(secret.params), Holder::Lms(protection))
                }
            },
        };
        let signature_len = match &public {
            PublicKey::Stateless(scheme, _) => scheme.signature_len(),
            PublicKey::Lms(lms::PublicKey { info, .. }) => {
                let supposed = || Params::hss(&vec![info.top; info.level_count]);
                lms::signature_len(info.hash, &levels.map_or_else(supposed, Ok)?)?
            }
        };
        Ok(Self { source, public, signature_len, holder })
    }

    pub fn name(&self) -> &'a Path {
        self.source.name()
    }

    pub fn is_in_a_token(&self) -> bool {
        matches!(self.holder, Holder::Token(_))
    }

    /// The limit on a message, for a signer that needs it in memory.
    pub fn longest_message(&self) -> Option<usize> {
        match &self.holder {
            Holder::Stateless(key) => key.scheme.longest_message(),
            Holder::Lms(_) => None,
            Holder::Token(key) => key.longest_message(),
        }
    }

    /// Logs in to a token, or waits for sole use of an LMS key. Fails if a key file cannot make `count`
    /// signatures.
    pub fn open(&self, count: usize) -> Result<Signer<'_>> {
        let protection = match &self.holder {
            Holder::Stateless(key) => {
                key.scheme.warn_if_broken();
                let path = self.source.regular_file().and_then(|path| fs::canonicalize(path).ok());
                return Ok(Signer::Stateless(key, path));
            }
            Holder::Token(key) => {
                return key
                    .signer()
                    .map(Signer::Token)
                    .with_context(|| format!("cannot use {}", self.name().display()));
            }
            Holder::Lms(protection) => protection,
        };
        let (custody, name) =
            (Custody::take_knowing(self.name(), protection)?, self.name().display());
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
    /// With its file's path, if it has one.
    Stateless(&'k StatelessKey, Option<PathBuf>),
    Token(TokenSigner<'k>),
    Lms {
        custody: Box<Custody>,
        cache: Cache,
    },
}

impl Signer<'_> {
    /// The files that go with the key, which no output may replace.
    pub fn own_files(&self) -> Vec<PathBuf> {
        match self {
            Self::Stateless(_, path) => Vec::from_iter(path.clone()),
            Self::Token(_) => Vec::new(),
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
            Self::Token(signer) => signer.sign(message, context, last_check),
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
