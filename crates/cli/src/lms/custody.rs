//! Sole use of a key: its file and its ledger, both locked, and changed in a safe order.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use pqmote::lms::{IndexStore, SignError};

use super::{Cache, Key, Ledger, Share, names};
use crate::input::private_key;
use crate::report;
use crate::storage::{KeyName, LockedFile};

pub struct Custody {
    /// The key's path as the user gave it.
    name: PathBuf,
    file: LockedFile,
    key: Key,
    ledger: Ledger,
}

impl Custody {
    /// Always locks the key before the ledger, so two commands cannot deadlock.
    pub fn take(name: &Path) -> Result<Self> {
        let (file, record) = LockedFile::open(name)?;
        let key = private_key::decode(&record, name)?.into_lms(name)?;
        names::warn_if_non_standard(key.secret.hash);
        Ledger::warn_if_relative();
        Ok(Self { name: name.into(), ledger: Ledger::open(&key.public)?, file, key })
    }

    pub fn key(&self) -> &Key {
        &self.key
    }

    /// The files that go with the key, which no output may replace.
    pub fn own_files(&self) -> [PathBuf; 3] {
        [self.file.path().into(), self.ledger.path().into(), self.cache_path()]
    }

    fn cache_path(&self) -> PathBuf {
        KeyName::of(self.file.path()).cache()
    }

    pub fn load_cache(&self) -> Result<Cache> {
        Cache::load(self.cache_path(), &self.key.secret)
    }

    /// Spares another share of the key from building the top tree again, if that is at hand.
    pub fn copy_cache_to(&self, path: &Path) {
        Cache::copy(&self.cache_path(), path);
    }

    pub fn is_in_ledger(&self) -> bool {
        self.ledger.history().knows(self.key.share)
    }

    /// The key's share, less what the ledger knows to be used or given away.
    pub fn corrected_share(&self) -> Share {
        self.ledger.history().correct(self.key.share)
    }

    /// Fails if the key is used up, or its file is an old copy.
    pub fn check_usable(&self) -> Result<()> {
        ensure!(
            self.key.share.remaining() > 0,
            "{} is used up: it has no one-time keys left. {}",
            self.name.display(),
            self.advice()
        );
        self.check_current()
    }

    pub fn warn_if_low(&self) {
        if self.key.share.is_low() {
            let left = report::signatures(self.key.share.remaining());
            report::warn(format!("{} has {left} left. {}", self.name.display(), self.advice()));
        }
    }

    fn advice(&self) -> &'static str {
        match self.key.is_split() {
            true => "Go on with another part of the key, or with a new key",
            false => "Move to a new key",
        }
    }

    /// Fails if the file is an old copy of the key.
    pub fn check_current(&self) -> Result<()> {
        if let Some(problem) = outdated(&self.name, self.key.share, self.corrected_share()) {
            bail!("{problem}");
        }
        if !self.is_in_ledger() {
            report::warn(format!(
                "this machine's ledger has no record of {}, so it cannot tell whether the file is \
                 the latest copy. It starts one now, at index {}",
                self.name.display(),
                self.key.share.next
            ));
            self.ledger.warn_if_beside(self.file.path());
        } else if self.ledger.history().gave_away(self.key.share) {
            report::warn(format!(
                "{} was split off on this machine. If it was also copied to another, that copy \
                 must never sign",
                self.name.display()
            ));
        }
        Ok(())
    }

    /// Stores the key's new share, and tells the ledger of it and of any that it `gave_away`.
    ///
    /// The key goes first. A kill in between leaves it ahead of the ledger, which is harmless:
    /// nothing that the ledger missed has left this process.
    pub fn update(&mut self, share: Share, gave_away: Option<Share>) -> Result<()> {
        self.key.share = share;
        self.file.replace(&self.key.encode())?;
        self.ledger.record(&[&[share], gave_away.as_slice()].concat())
    }
}

/// What is wrong with a key file that holds `share`, where the ledger allows only `corrected`.
pub fn outdated(name: &Path, share: Share, corrected: Share) -> Option<String> {
    let evidence = if share.remaining() == 0 || share == corrected {
        return None;
    } else if share.next < corrected.next {
        format!("it is at index {}, but this machine's ledger is at {}", share.next, corrected.next)
    } else {
        format!("it still holds the indices from {} on, which were split off", corrected.end)
    };
    Some(format!(
        "{name} is an old copy of its key, perhaps from a backup: {evidence}. Signing with it \
         would use a one-time key twice. Use the current file if there is one. If not, run \
         `pqmote key advance --key {name}`, and add `--by N` if up to N more signatures may have \
         been made on another machine",
        name = name.display()
    ))
}

/// Why a key in custody did not sign.
pub fn explain(error: SignError<anyhow::Error>) -> anyhow::Error {
    match error {
        SignError::Store(cause) => cause.context("nothing was signed"),
        other => anyhow!("{other}"),
    }
}

impl IndexStore for Custody {
    type Error = anyhow::Error;

    fn next_index(&mut self) -> Result<u64> {
        Ok(self.key.share.next)
    }

    fn commit(&mut self, next: u64) -> Result<()> {
        let allowed = self.corrected_share();
        if !(allowed.next < next && next <= allowed.end) {
            bail!("index {} is not this key file's to use", next - 1);
        }
        self.update(Share { next, ..self.key.share }, None)
    }
}
