//! A file that one process holds at a time, and replaces atomically.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;
use zeroize::Zeroizing;

use super::{Access, Pending, cannot, check_replaceable, is_taken, os, read_limited, with_suffix};
use crate::report;

pub struct LockedFile {
    /// Without symbolic links, so that a replacement changes the file and not a link to it.
    path: PathBuf,
    lock: os::Lock,
}

impl LockedFile {
    /// Waits for its turn, and returns the file with its content.
    pub fn open(name: &Path) -> Result<(Self, Zeroizing<Vec<u8>>)> {
        let locked = Self::hold(name)?;
        let content = read_limited(&locked.file()?, name)?;
        Ok((locked, content))
    }

    /// Waits for its turn, and reads nothing.
    pub fn hold(name: &Path) -> Result<Self> {
        Self::lock(name).with_context(|| cannot("use", name))
    }

    /// [`open`](Self::open), after creating the file with `initial` if there is none.
    pub fn open_or_create(name: &Path, initial: &[u8]) -> Result<(Self, Zeroizing<Vec<u8>>)> {
        Self::create_if_missing(name, initial).and_then(|()| Self::open(name))
    }

    pub fn create_if_missing(name: &Path, initial: &[u8]) -> Result<()> {
        if !is_taken(name)
            && let Err(error) = Pending::reserve(name, 0, Access::Owner)?.create(initial)
        {
            let kind = error.downcast_ref().map(io::Error::kind);
            // Another process may have been quicker.
            if kind != Some(io::ErrorKind::AlreadyExists) {
                return Err(error);
            }
        }
        Ok(())
    }

    fn lock(name: &Path) -> Result<Self> {
        let mut notice = Some(format!("waiting for another user of {}", name.display()));
        let mut on_wait = || notice.take().into_iter().for_each(report::note);
        let locked = loop {
            let path = fs::canonicalize(name)?;
            check_replaceable(&path)?;
            if let Some(lock) = os::Lock::take(&path, &mut on_wait)? {
                break Self { path, lock };
            }
        };
        ensure!(
            os::name_count(&locked.lock.open(&locked.path)?)? == 1,
            "it has a second name (a hard link), which an update would leave behind as an old \
             copy. Remove the other name, or use a symbolic link"
        );
        // What a killed update left.
        if is_taken(&locked.temporary_path()) {
            fs::remove_file(locked.temporary_path())?;
        }
        Ok(locked)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file, at its start. Close it before a replacement.
    pub fn file(&self) -> Result<File> {
        let open = || -> io::Result<_> {
            let mut file = self.lock.open(&self.path)?;
            file.rewind().map(|()| file)
        };
        open().with_context(|| cannot("use", &self.path))
    }

    /// One fixed name, which the lock covers.
    fn temporary_path(&self) -> PathBuf {
        with_suffix(&self.path, ".pqmote-tmp")
    }

    /// Puts `bytes` in the file's place, durably, and keeps the lock.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<()> {
        self.replace_with(|file| file.write_all(bytes))
    }

    /// The same, for content that depends on the new file.
    pub fn replace_with(&mut self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let name = self.temporary_path();
        let replace = || {
            let mut file = os::create_new(&name, Access::Owner)?;
            // Once the file is renamed, the lock still keeps others from this name.
            let _remove_on_failure = TempPath::try_from_path(&name)?;
            os::keep_owner(&file, &fs::metadata(&self.path)?);
            write(&mut file)?;
            file.sync_all()?;
            self.lock.replace(file, &name, &self.path)
        };
        replace().with_context(|| cannot("update", &self.path))
    }

    /// Overwrites the content where it lies, durably.
    pub fn overwrite(&mut self, bytes: &[u8]) -> Result<()> {
        let mut file = self.file()?;
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        written.with_context(|| cannot("overwrite", &self.path))
    }

    /// Gives the file a name in the same folder that nothing has yet.
    pub fn rename_to_new(self, destination: &Path) -> Result<()> {
        os::rename_to_new(&self.path, destination).with_context(|| cannot("write", destination))
    }

    pub fn remove(self) -> Result<()> {
        fs::remove_file(&self.path).with_context(|| cannot("remove", &self.path))
    }
}
