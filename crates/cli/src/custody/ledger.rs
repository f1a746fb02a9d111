//! The file in which this machine follows a key's use. It is kept apart from the key, so that it
//! outlives a restore of the key, and it notices when it is restored itself.

use std::env;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use sha2::{Digest, Sha256};

use super::advice;
use super::history::{History, Standing};
use crate::scheme::lms::{PublicKey, Share};
use crate::storage::record::{Format, RecordError};
use crate::storage::{LockedFile, cannot, create_folder, is_taken, open_regular, os, sweep};

const FORMAT: Format = Format { magic: b"pqmote-ledger\0", version: 2 };

/// Room for eight million parts that are all in use on this machine.
const MAX_LEN: u64 = 256 << 20;

const MOVE_IT: &str = "the ledger is out of reach (PQMOTE_STATE_DIR says where it is kept)";

/// The file that a record was written into: its number, and its birth.
type Identity = (u64, u128);

#[derive(Default)]
struct Record {
    history: History,
    /// Where the last split or export wrote, until that folder has been swept.
    unswept: Option<PathBuf>,
}

impl Record {
    fn encode(&self, key: &[u8; 32], (number, birth): Identity) -> Vec<u8> {
        let folder = self.unswept.as_deref().unwrap_or(Path::new("")).as_os_str();
        let (folder, entries) = (folder.as_encoded_bytes(), self.history.encode());
        let folder_len = (folder.len() as u32).to_be_bytes();
        let (number, birth) = (number.to_be_bytes(), birth.to_be_bytes());
        FORMAT.seal(&[key, &number, &birth, &folder_len, folder, &entries]).to_vec()
    }

    fn decode(bytes: &[u8], key: &[u8; 32], found_in: Identity) -> Result<Self, RecordError> {
        let (version, mut fields) = FORMAT.open(bytes)?;
        if fields.array()? != *key {
            return Err(RecordError::Damaged);
        }
        if version == 1 {
            return Ok(Self { history: History::decode_version_1(&mut fields)?, unswept: None });
        }
        let written_into = (fields.u64()?, u128::from_be_bytes(fields.array()?));
        let folder_len = u32::from_be_bytes(fields.array()?);
        let folder = fields.take(folder_len as usize)?;
        let mut history = History::decode(&mut fields)?;
        if written_into != found_in {
            history.distrust();
        }
        Ok(Self { history, unswept: (!folder.is_empty()).then(|| os::path_from_bytes(folder)) })
    }

    fn read(file: &File, key: &[u8; 32], path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let identity =
            file.take(MAX_LEN).read_to_end(&mut bytes).and_then(|_| os::identity(file, path));
        let identity = identity.with_context(|| cannot("read", path))?;
        Self::decode(&bytes, key, identity).map_err(|error| match error {
            RecordError::Newer => anyhow!("the ledger {} needs a newer pqmote", path.display()),
            RecordError::Damaged => anyhow!(advice::damaged_ledger(path)),
        })
    }
}

/// One public key's ledger, locked. Every copy of the key on this machine waits for the same lock.
pub struct Ledger {
    name: PathBuf,
    file: LockedFile,
    fingerprint: [u8; 32],
    record: Record,
}

impl Ledger {
    /// Also removes what a killed split or export left.
    pub fn open(key: &PublicKey) -> Result<Self> {
        let fingerprint = fingerprint(key);
        let path = Self::create_folder()?.join(hex::encode(fingerprint));
        // With no entry it vouches for nothing, so it need not name its file.
        let empty = Record::default().encode(&fingerprint, (0, 0));
        let file =
            LockedFile::create_if_missing(&path, &empty).and_then(|()| LockedFile::hold(&path));
        let file = file.context(MOVE_IT)?;
        let mut record = Record::read(&file.file()?, &fingerprint, &path)?;
        record.unswept.take_if(|folder| sweep(folder));
        Ok(Self { name: path, file, fingerprint, record })
    }

    /// Reads the ledger without locking or creating it.
    pub fn peek(key: &PublicKey) -> Result<History> {
        let fingerprint = fingerprint(key);
        let path = folder()?.join(hex::encode(fingerprint));
        match is_taken(&path) {
            true => Ok(Record::read(&open_regular(&path)?, &fingerprint, &path)?.history),
            false => Ok(History::default()),
        }
    }

    /// Whose ledger `path` is, if its `start` is that of one.
    pub fn fingerprint_in(start: &[u8], path: &Path) -> Result<Option<[u8; 32]>> {
        let Some(rest) = start.strip_prefix(FORMAT.magic) else { return Ok(None) };
        let fingerprint = rest.get(2..34).unwrap_or_default().try_into().unwrap_or_default();
        Record::read(&open_regular(path)?, &fingerprint, path).map(|_| Some(fingerprint))
    }

    pub fn create_folder() -> Result<PathBuf> {
        let folder = folder()?;
        create_folder(&folder).with_context(|| cannot("create", &folder)).context(MOVE_IT)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn history(&self) -> &History {
        &self.record.history
    }

    /// Vouches for `share` from now on, durably.
    pub fn adopt(&mut self, share: Share) -> Result<()> {
        self.record.history.adopt(share);
        self.save()
    }

    /// Enters a key that has just been made or imported. That says nothing new about one which the
    /// ledger has stopped vouching for.
    pub fn register(&mut self, share: Share) -> Result<()> {
        match self.history().standing(share) {
            Standing::Unknown | Standing::Adopted => self.adopt(share),
            Standing::InCopiedLedger | Standing::GivenAway => Ok(()),
        }
    }

    /// Goes back to `earlier`, for a change that had no effect outside this process.
    pub fn undo(&mut self, earlier: History) -> Result<()> {
        let stored = Record::read(&self.file.file()?, &self.fingerprint, &self.name)?.history;
        self.record.history = earlier;
        if stored == self.record.history { Ok(()) } else { self.save() }
    }

    /// Has the next use of the key sweep `folder`, which has no symbolic links.
    pub fn sweep_later(&mut self, folder: PathBuf) -> Result<()> {
        self.record.unswept = Some(folder);
        self.save()
    }

    /// The record names the new file before that gets the ledger's name, so no kill parts the two.
    fn save(&mut self) -> Result<()> {
        let path = &self.name;
        let (old, mut identity) = (os::identity(&self.file.file()?, path)?, (0, 0));
        self.file.replace_with(|file| -> io::Result<()> {
            identity = os::identity(file, path)?;
            file.write_all(&self.record.encode(&self.fingerprint, identity))
        })?;
        os::forget_identity(old, path);
        ensure!(
            os::identity(&self.file.file()?, path)? == identity,
            "the ledger could not tell itself from a copy, since its file system gives a renamed \
             file another number. Set PQMOTE_STATE_DIR to a folder on a local disk"
        );
        Ok(())
    }
}

fn fingerprint(key: &PublicKey) -> [u8; 32] {
    Sha256::digest(key.tree_key()).into()
}

fn folder() -> Result<PathBuf> {
    let chosen = env::var_os("PQMOTE_STATE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    ensure!(
        chosen.as_deref().is_none_or(Path::is_absolute),
        "PQMOTE_STATE_DIR is a relative path, so each working folder would have a ledger of its \
         own, and none would see what the others signed. Give an absolute path"
    );
    let state =
        chosen.or_else(|| Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("pqmote")));
    Ok(state.context("this user has no state directory: set PQMOTE_STATE_DIR")?.join("ledger"))
}
