//! What this machine knows of a key's use, kept apart from the key so that it outlives a restore.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use sha2::{Digest, Sha256};

use super::{PublicKey, Share};
use crate::storage::record::{Format, RecordError};
use crate::storage::{LockedFile, cannot, create_folder, is_taken};
use crate::{input, report};

const FORMAT: Format = Format { magic: b"pqmote-ledger\0", version: 1 };

/// Every share of one key that this machine has seen, each at its most advanced.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct History(Vec<Share>);

impl History {
    pub fn knows(&self, share: Share) -> bool {
        self.0.iter().any(|known| known.first == share.first)
    }

    /// Whether `share` was split off on this machine, and has not been used here.
    pub fn gave_away(&self, share: Share) -> bool {
        let is_unused = |known: &Share| (known.first, known.next) == (share.first, share.first);
        self.0.iter().skip(1).any(is_unused)
    }

    /// `share` without what is known to be used, or to belong to another share.
    pub fn correct(&self, mut share: Share) -> Share {
        for known in &self.0 {
            if known.first <= share.first {
                share.next = share.next.max(known.next);
            }
            if known.first == share.first {
                share.end = share.end.min(known.end);
            } else if known.first > share.first {
                share.end = share.end.min(known.first);
            }
        }
        share
    }

    fn learn(&mut self, share: Share) {
        let share = self.correct(share);
        self.0.retain(|known| known.first != share.first);
        self.0.push(share);
        self.0.sort_by_key(|known| known.first);
    }

    fn encode(&self, key: &[u8; 32]) -> Vec<u8> {
        let shares: Vec<u8> = self.0.iter().flat_map(|share| share.encode()).collect();
        FORMAT.seal(&[key, &shares]).to_vec()
    }

    fn decode(record: &[u8], key: &[u8; 32]) -> Result<Self, RecordError> {
        let (mut fields, mut history) = (FORMAT.open(record)?, Self::default());
        if fields.array()? != *key {
            return Err(RecordError::Damaged);
        }
        while !fields.rest().is_empty() {
            history.0.push(Share::decode(&mut fields)?);
        }
        Ok(history)
    }
}

/// One public key's ledger, locked. Every copy of the key on this machine waits for the same lock.
pub struct Ledger {
    file: LockedFile,
    fingerprint: [u8; 32],
    history: History,
}

impl Ledger {
    pub fn open(key: &PublicKey) -> Result<Self> {
        let fingerprint = fingerprint(key);
        let path = Self::create_folder()?.join(hex::encode(fingerprint));
        let empty = History::default().encode(&fingerprint);
        let (file, record) = LockedFile::open_or_create(&path, &empty).context(MOVE_IT)?;
        Ok(Self { history: decode(&record, &fingerprint, &path)?, file, fingerprint })
    }

    /// Reads the ledger without locking or creating it.
    pub fn peek(key: &PublicKey) -> Result<History> {
        let fingerprint = fingerprint(key);
        let path = folder()?.join(hex::encode(fingerprint));
        match is_taken(&path) {
            true => decode(&input::read_small(&path)?, &fingerprint, &path),
            false => Ok(History::default()),
        }
    }

    pub fn create_folder() -> Result<PathBuf> {
        let folder = folder()?;
        create_folder(&folder).with_context(|| cannot("create", &folder)).context(MOVE_IT)?;
        Ok(folder)
    }

    pub fn warn_if_relative() {
        if folder().is_ok_and(|folder| folder.is_relative()) {
            report::warn(
                "PQMOTE_STATE_DIR is a relative path, so each working folder has a ledger of its \
                 own, and none sees what the others signed",
            );
        }
    }

    /// For when a key first meets its ledger. `key` has no symbolic links.
    pub fn warn_if_beside(&self, key: &Path) {
        if let Some(folder) = key.parent().filter(|folder| self.path().starts_with(folder)) {
            report::warn(format!(
                "the ledger is inside the key's folder, {}, so it would not notice if that folder \
                 were restored. Move the key, or set PQMOTE_STATE_DIR",
                folder.display()
            ));
        }
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Adds `shares` to what is known, durably.
    pub fn record(&mut self, shares: &[Share]) -> Result<()> {
        shares.iter().for_each(|&share| self.history.learn(share));
        self.file.replace(&self.history.encode(&self.fingerprint))
    }
}

/// What to do for a key that no ledger vouches for.
pub const RECOVERY: &str = "if the key file may be an old copy, first repeat each `key split` \
    or `key export` that it predates, and delete the new files. Then use `pqmote key advance --to` to pass the \
    highest index below its `end_index` (`pqmote info`) that `pqmote key audit` finds";

const MOVE_IT: &str = "the ledger is out of reach (PQMOTE_STATE_DIR says where it is kept)";

fn fingerprint(key: &PublicKey) -> [u8; 32] {
    Sha256::digest(key.tree_key()).into()
}

fn folder() -> Result<PathBuf> {
    let chosen = env::var_os("PQMOTE_STATE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    let state =
        chosen.or_else(|| Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("pqmote")));
    Ok(state.context("this user has no state directory: set PQMOTE_STATE_DIR")?.join("ledger"))
}

fn decode(record: &[u8], fingerprint: &[u8; 32], path: &Path) -> Result<History> {
    History::decode(record, fingerprint).map_err(|error| match error {
        RecordError::Newer => anyhow!("the ledger {} needs a newer pqmote", path.display()),
        RecordError::Damaged => anyhow!(
            "the ledger {} is damaged, so it cannot show that the key is current. Delete it, and \
             {RECOVERY}",
            path.display()
        ),
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    #[derive(Debug, Clone)]
    enum Step {
        Copy,
        Sign,
        Advance,
        Split(u64),
    }

    fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
        let step = prop_oneof![
            Just(Step::Copy),
            Just(Step::Sign),
            Just(Step::Advance),
            (1..12u64).prop_map(Step::Split)
        ];
        prop::collection::vec((0..64usize, step), 0..120)
    }

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(512))]

        /// Files are copied and restored at will. A share that is split off also signs all of
        /// its leaves on another machine, out of this ledger's sight.
        #[test]
        fn no_copy_gets_a_leaf_that_is_used_or_given_away(steps in steps()) {
            let (mut history, mut files) = (History::default(), vec![Share::unused(0, 32)]);
            let mut spent = HashSet::new();
            for (which, step) in steps {
                let which = which % files.len();
                let (mut share, is_current) = (files[which], history.correct(files[which]) == files[which]);
                match step {
                    Step::Copy => files.push(share),
                    Step::Advance => share = history.correct(share),
                    Step::Sign if is_current && share.remaining() > 0 => {
                        prop_assert!(spent.insert(share.next));
                        share.next += 1;
                    }
                    Step::Split(count) if is_current && count < share.remaining() => {
                        history.learn(Share::unused(share.end - count, share.end));
                        prop_assert!((share.end - count..share.end).all(|leaf| spent.insert(leaf)));
                        share.end -= count;
                    }
                    _ => continue,
                }
                files[which] = share;
                history.learn(share);
                prop_assert_eq!(&History::decode(&history.encode(&[7; 32]), &[7; 32]).unwrap(), &history);
            }
        }
    }
}
