//! A file that one process holds at a time, and replaces atomically.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use same_file::Handle;
use tempfile::TempPath;
use zeroize::Zeroizing;

use super::{
    Access, Pending, cannot, check_replaceable, folder_of, is_taken, sync_folder, with_suffix,
};
use crate::{input, report};

/// The lock is on the file itself, so it holds through any path to it, and ends with the process.
pub struct LockedFile {
    /// Without symbolic links, so that a replacement changes the file and not a link to it.
    path: PathBuf,
    file: File,
}

impl LockedFile {
    /// Waits for its turn, and returns the file with its content.
    pub fn open(name: &Path) -> Result<(Self, Zeroizing<Vec<u8>>)> {
        let locked = Self::hold(name)?;
        let content = input::read_limited(&locked.file, name)?;
        Ok((locked, content))
    }

    /// Waits for its turn, and reads nothing.
    pub fn hold(name: &Path) -> Result<Self> {
        Self::lock(name).with_context(|| cannot("use", name))
    }

    /// [`open`](Self::open), after creating the file with `initial` if there is none.
    pub fn open_or_create(name: &Path, initial: &[u8]) -> Result<(Self, Zeroizing<Vec<u8>>)> {
        if !is_taken(name)
            && let Err(error) = Pending::reserve(name, 0, Access::Owner)?.create(initial)
        {
            let kind = error.downcast_ref().map(io::Error::kind);
            // Another process may have been quicker.
            if kind != Some(io::ErrorKind::AlreadyExists) {
                return Err(error);
            }
        }
        Self::open(name)
    }

    fn lock(name: &Path) -> Result<Self> {
        let mut has_waited = false;
        loop {
            let path = fs::canonicalize(name)?;
            check_replaceable(&path)?;
            // NFS grants an exclusive lock only on a file that is open for writing.
            let file = OpenOptions::new().read(true).write(true).open(&path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => {
                    return Err(error).context("it cannot be locked");
                }
                Err(TryLockError::WouldBlock) => {
                    if !std::mem::replace(&mut has_waited, true) {
                        report::note(format!("waiting for another user of {}", name.display()));
                    }
                    file.lock()?;
                }
            }
            // The holder before us may have put another file under this name.
            if Handle::from_file(file.try_clone()?)? == Handle::from_path(&path)? {
                #[cfg(unix)]
                anyhow::ensure!(
                    std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 1,
                    "it has a second name (a hard link), which an update would leave behind as an \
                     old copy. Remove the other name, or use a symbolic link"
                );
                return Ok(Self { path, file });
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts `bytes` in the file's place, durably, and keeps the lock.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<()> {
        self.try_replace(bytes).with_context(|| cannot("update", &self.path))
    }

    fn try_replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        // One fixed name, so that kills do not pile up copies of a secret. The lock covers it.
        let name = with_suffix(&self.path, ".pqmote-tmp");
        if is_taken(&name) {
            fs::remove_file(&name)?;
        }
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, Access::Owner as u32);
        let mut file = options.read(true).write(true).create_new(true).open(&name)?;
        let temporary = TempPath::try_from_path(name)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // So that one run under sudo does not take the key from its owner. Others may not.
            let old = self.file.metadata()?;
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        // Locked before it has the name, so that nobody gets in between.
        file.lock()?;
        temporary.persist(&self.path)?;
        self.file = file;
        sync_folder(folder_of(&self.path))
    }

    /// Overwrites the content where it lies, durably.
    pub fn overwrite(&mut self, bytes: &[u8]) -> Result<()> {
        let mut overwrite = || {
            io::Seek::rewind(&mut self.file)?;
            self.file.write_all(bytes)?;
            self.file.sync_all()
        };
        overwrite().with_context(|| cannot("overwrite", &self.path))
    }

    /// Gives the file a name in the same folder that nothing has yet.
    pub fn rename_to_new(self, destination: &Path) -> Result<()> {
        let rename = || {
            let mut source = TempPath::try_from_path(&self.path)?;
            source.disable_cleanup(true);
            source.persist_noclobber(destination)?;
            sync_folder(folder_of(destination))
        };
        rename().with_context(|| cannot("write", destination))
    }

    pub fn remove(self) -> Result<()> {
        fs::remove_file(&self.path).with_context(|| cannot("remove", &self.path))
    }
}
