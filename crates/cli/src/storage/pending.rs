//! A file that appears whole or not at all.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::{cannot, check_replaceable, folder_of, sync_folder};

/// Who may read a file, from the moment that it exists.
#[derive(Clone, Copy)]
pub enum Access {
    Owner = 0o600,
    /// As the umask allows.
    Anyone = 0o666,
}

/// A temporary file beside its destination. Dropping it removes it.
pub struct Pending {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl Pending {
    /// Takes `len` bytes of the disk, so that a full one shows before anything is spent.
    pub fn reserve(destination: &Path, len: usize, access: Access) -> Result<Self> {
        let reserve = || -> Result<_> {
            check_replaceable(destination)?;
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(access as u32));
            #[cfg(not(unix))]
            let _ = access;
            let mut temporary =
                builder.prefix(".pqmote-").suffix(".tmp").tempfile_in(folder_of(destination))?;
            temporary.as_file_mut().write_all(&vec![0; len])?;
            temporary.rewind()?;
            Ok(Self { temporary, destination: destination.into() })
        };
        reserve().with_context(|| cannot("write", destination))
    }

    /// Fails if a file could not be written at `destination`.
    pub fn probe(destination: &Path) -> Result<()> {
        match destination.symlink_metadata() {
            // Such as a name that is too long, which the temporary file's would not show.
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                Err(error).with_context(|| cannot("write", destination))
            }
            _ => Self::reserve(destination, 0, Access::Owner).map(drop),
        }
    }

    /// Writes the file, over any that has its name.
    pub fn replace(self, bytes: &[u8]) -> Result<()> {
        self.finish(bytes, |temporary, path| temporary.persist(path))
    }

    /// Writes the file, unless its name is taken.
    pub fn create(self, bytes: &[u8]) -> Result<()> {
        self.finish(bytes, |temporary, path| temporary.persist_noclobber(path))
    }

    fn finish(
        self,
        bytes: &[u8],
        rename: impl FnOnce(NamedTempFile, &Path) -> Result<std::fs::File, tempfile::PersistError>,
    ) -> Result<()> {
        let Self { mut temporary, destination } = self;
        let finish = || {
            let file = temporary.as_file_mut();
            file.write_all(bytes)?;
            file.set_len(bytes.len() as u64)?;
            file.sync_all()?;
            rename(temporary, &destination)?;
            sync_folder(folder_of(&destination))
        };
        finish().with_context(|| cannot("write", &destination))
    }
}
