//! Sole use of a key: its file and its ledger, both locked, and changed in a safe order.

pub mod advice;
mod cache;
pub mod history;
mod ledger;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pqmote::lms::IndexStore;

pub use self::cache::Cache;
pub use self::ledger::Ledger;
use crate::format::encrypted::Protection;
use crate::format::private_key::encode_lms;
use crate::scheme::lms::{Key, Share, names};
use crate::storage::{KeyName, LockedFile, Pending, cannot, folder_of, read_limited, sweep};
use crate::{input, report};

const NOTHING_MOVED: &str = "nothing was exported or split off";

pub struct Custody {
    /// The key's path as the user gave it.
    name: PathBuf,
    file: LockedFile,
    key: Key,
    protection: Protection,
    ledger: Ledger,
}

impl Custody {
    /// Asks for any passphrase before it takes a lock, so that no signer waits for a person.
    pub fn take(name: &Path) -> Result<Self> {
        Self::take_knowing(name, &input::read_private_key(name)?.1)
    }

    /// Always locks the key before the ledger, so two commands cannot deadlock.
    pub fn take_knowing(name: &Path, known: &Protection) -> Result<Self> {
        let (file, record) = LockedFile::open(name)?;
        let (key, protection) = input::open_private_key(&record, name, known)?;
        let key = key.into_lms(name)?;
        names::warn_if_non_standard(key.secret.hash);
        sweep(folder_of(file.path()));
        Ok(Self { name: name.into(), ledger: Ledger::open(&key.public)?, file, key, protection })
    }

    pub fn key(&self) -> &Key {
        &self.key
    }

    pub fn protection(&self) -> &Protection {
        &self.protection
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

    /// The key's share, less what the ledger knows to be used or given away.
    pub fn corrected_share(&self) -> Share {
        self.ledger.history().correct(self.key.share)
    }

    /// Fails if the key is used up, its file is an old copy, or the ledger does not vouch for it.
    pub fn check_usable(&self) -> Result<()> {
        ensure!(
            self.key.share.remaining() > 0,
            "{} is used up: it has no one-time keys left. {}",
            self.name.display(),
            self.next_key()
        );
        refuse(advice::objection(&self.name, self.key.share, self.ledger.history()))
    }

    /// Fails if the ledger does not vouch for the key.
    pub fn check_adopted(&self) -> Result<()> {
        refuse(advice::not_adopted(&self.name, self.key.share, self.ledger.history()))
    }

    pub fn warn_if_low(&self) {
        if self.key.share.is_low() {
            let left = report::signatures(self.key.share.remaining());
            report::warn(format!("{} has {left} left. {}", self.name.display(), self.next_key()));
        }
    }

    fn next_key(&self) -> &'static str {
        match self.key.is_split() {
            true => "Go on with another part of the key, or with a new key",
            false => "Move to a new key",
        }
    }

    /// Makes `next` the key's next index on the user's word, which also adopts the key.
    pub fn advance_to(&mut self, next: u64) -> Result<()> {
        let allowed = self.corrected_share();
        ensure!(
            next >= allowed.next,
            "an index never goes back: every one below {} is used, or may be",
            allowed.next
        );
        ensure!(
            next <= allowed.end.max(allowed.next),
            "index {next} is out of reach: {} ends at {}{}",
            self.name.display(),
            allowed.end,
            if allowed.end < self.key.secret.params.capacity() {
                ", and the indices from there on were split off"
            } else {
                ""
            }
        );
        self.update(Share { next, ..allowed })
    }

    /// Comes before a split or an export writes into `folder`. It fails on a full disk while the
    /// key still has its indices.
    pub fn prepare_handover(&mut self, folder: &Path) -> Result<()> {
        let folder = fs::canonicalize(folder).with_context(|| cannot("write in", folder))?;
        self.ledger.sweep_later(folder).context(NOTHING_MOVED)
    }

    /// Shrinks the key to `kept`, and only then writes `part`, which has the `range` that it gave up.
    pub fn hand_over(
        &mut self,
        kept: Share,
        range: &str,
        mut file: Pending,
        part: &[u8],
    ) -> Result<()> {
        let (share, history) = (self.key.share, self.ledger.history().clone());
        let stored = read_limited(&self.file.file()?, &self.name)?;
        let lost = format!("{} may have lost {range}", self.name.display());
        if let Err(error) = self.update(kept).and_then(|()| file.complete(part)) {
            // Once the unnamed file is gone, the range is nowhere else.
            let undone = file
                .discard()
                .and_then(|()| self.ledger.undo(history))
                .and_then(|()| self.restore(share, &stored));
            return Err(error.context(undone.map_or(lost, |()| NOTHING_MOVED.into())));
        }
        file.publish_new().context(lost)
    }

    fn restore(&mut self, share: Share, wanted: &[u8]) -> Result<()> {
        self.key.share = share;
        let is_stored = *read_limited(&self.file.file()?, &self.name)? == wanted;
        if is_stored { Ok(()) } else { self.file.replace(wanted) }
    }

    /// Stores the key's new share, and has the ledger vouch for it.
    ///
    /// The key goes first. A kill in between leaves it ahead of the ledger, which is harmless:
    /// nothing that the ledger missed has left this process.
    fn update(&mut self, share: Share) -> Result<()> {
        self.key.share = share;
        self.file.replace(&self.protection.apply(encode_lms(&self.key))?)?;
        self.ledger.adopt(share)
    }
}

fn refuse(objection: Option<String>) -> Result<()> {
    objection.map_or(Ok(()), |objection| Err(anyhow!(objection)))
}

impl IndexStore for Custody {
    type Error = anyhow::Error;

    fn next_index(&mut self) -> Result<u64> {
        Ok(self.key.share.next)
    }

    fn commit(&mut self, next: u64) -> Result<()> {
        self.check_adopted()?;
        let allowed = self.corrected_share();
        if !(allowed.next < next && next <= allowed.end) {
            bail!("index {} is not this key file's to use", next - 1);
        }
        self.update(Share { next, ..self.key.share })
    }
}
