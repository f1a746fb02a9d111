//! A file that appears whole or not at all.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::{cannot, check_replaceable, folder_of, os};

const PREFIX: &str = ".pqmote-";
const RANDOM_LEN: usize = 6;
const SUFFIX: &str = ".tmp";

/// Who may read a new file, from the moment that it exists. A replacement keeps the old file's mode.
#[derive(Clone, Copy)]
pub enum Access {
    Owner = 0o600,
    /// As the umask allows.
    Anyone = 0o666,
}

/// A temporary file beside its destination. Dropping it removes it, and after a kill [`sweep`] does.
pub struct Pending {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl Pending {
    /// Takes `len` bytes of the disk, so that a full one shows before anything is spent.
    pub fn reserve(destination: &Path, len: u64, access: Access) -> Result<Self> {
        let reserve = || -> Result<_> {
            check_replaceable(destination)?;
            let old = fs::metadata(destination).ok().filter(|_| matches!(access, Access::Anyone));
            let mut temporary =
                create_beside(destination, old.as_ref().map_or(access, |_| Access::Owner))?;
            if let Some(old) = old {
                os::check_may_replace(temporary.as_file(), &old, destination)?;
                os::keep_access(temporary.as_file(), &old)?;
            }
            let mut zeros = BufReader::with_capacity(1 << 16, io::repeat(0).take(len));
            io::copy(&mut zeros, temporary.as_file_mut())?;
            temporary.rewind()?;
            Ok(Self { temporary, destination: destination.into() })
        };
        reserve().with_context(|| cannot("write", destination))
    }

    /// Fails if a file could not be written at `destination`.
    pub fn probe(destination: &Path) -> Result<()> {
        match destination.symlink_metadata() {
            // Such as a name that is too long, which the temporary file's would not show.
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(error).with_context(|| cannot("write", destination))
            }
            _ => Self::reserve(destination, 0, Access::Anyone).map(drop),
        }
    }

    /// Adds to the content.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.temporary.as_file_mut().write_all(bytes);
        written.with_context(|| cannot("write", &self.destination))
    }

    /// Ends the content with `bytes`, durably. The file has no name yet.
    pub fn complete(&mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        let mut file: &File = self.temporary.as_file();
        let synced =
            file.stream_position().and_then(|len| file.set_len(len)).and_then(|()| file.sync_all());
        synced.with_context(|| cannot("write", &self.destination))
    }

    /// Puts the [complete](Self::complete) file over any that has its name.
    pub fn publish(self) -> Result<()> {
        self.rename(os::rename)
    }

    /// Gives the [complete](Self::complete) file its name, unless that is taken.
    pub fn publish_new(self) -> Result<()> {
        self.rename(os::rename_to_new)
    }

    fn rename(mut self, rename: fn(&Path, &Path) -> io::Result<()>) -> Result<()> {
        rename(self.temporary.path(), &self.destination)
            .with_context(|| cannot("write", &self.destination))?;
        self.temporary.disable_cleanup(true);
        Ok(())
    }

    /// As dropping it, but fails if the file stays.
    pub fn discard(self) -> Result<()> {
        Ok(self.temporary.close()?)
    }

    pub fn replace(mut self, bytes: &[u8]) -> Result<()> {
        self.complete(bytes).and_then(|()| self.publish())
    }

    pub fn create(mut self, bytes: &[u8]) -> Result<()> {
        self.complete(bytes).and_then(|()| self.publish_new())
    }
}

fn create_beside(destination: &Path, access: Access) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LEN).suffix(SUFFIX);
    builder.make_in(folder_of(destination), |path| {
        let file = os::create_new(path, access)?;
        // This error has the builder try another name.
        os::claim(&file, path).then_some(file).ok_or(io::ErrorKind::AlreadyExists.into())
    })
}

/// Whether a file of this name is still being written, or was left by a kill.
pub fn is_temporary(name: &OsStr) -> bool {
    let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
    random.is_some_and(|random| random.len() == RANDOM_LEN)
}

/// Removes the temporary files in `folder` whose command was killed, since one may hold a key.
/// Returns whether none is left.
pub fn sweep(folder: &Path) -> bool {
    let is_ours = |entry: &fs::DirEntry| {
        is_temporary(&entry.file_name()) && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    let Ok(entries) = fs::read_dir(folder) else { return false };
    let temporaries = entries.flatten().filter(is_ours);
    temporaries.filter(|entry| os::remove_if_abandoned(&entry.path()).is_err()).count() == 0
}
