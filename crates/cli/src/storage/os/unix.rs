//! Linux, macOS and the BSDs.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, OpenOptions, TryLockError};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use crate::storage::{Access, folder_of, with_suffix};

/// The lock is on the file itself, so it holds through any path to it, and ends with the process.
pub struct Lock(File);

impl Lock {
    /// `None` if the holder before us put another file under this name.
    pub fn take(path: &Path, on_wait: &mut dyn FnMut()) -> Result<Option<Self>> {
        let file = open_lockable(path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(error).context("it cannot be locked"),
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock()?;
            }
        }
        Ok(is_named(&file, path)?.then_some(Self(file)))
    }

    /// The locked file, for reading and writing.
    pub fn open(&self, _: &Path) -> io::Result<File> {
        self.0.try_clone()
    }

    /// Gives `new`, which is called `temporary`, the locked file's name and its lock.
    pub fn replace(&mut self, new: File, temporary: &Path, path: &Path) -> io::Result<()> {
        // Locked before it has the name, so that nobody gets in between.
        new.lock()?;
        fs::rename(temporary, path)?;
        self.0 = new;
        sync_folder(folder_of(path))
    }
}

/// NFS grants an exclusive lock only on a file that is open for writing.
fn open_lockable(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).open(path)
}

fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    let (open, named) = (file.metadata()?, fs::metadata(path)?);
    Ok((open.dev(), open.ino()) == (named.dev(), named.ino()))
}

pub fn create_new(path: &Path, access: Access) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).mode(access as u32).open(path)
}

/// Keeps [`remove_if_abandoned`] from a new file for as long as it is open. False if that came first.
pub fn claim(file: &File, path: &Path) -> bool {
    // A file system without locks can still take an output.
    file.lock().is_err() || is_named(file, path).unwrap_or(false)
}

pub fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    let file = open_lockable(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(()),
        _ => fs::remove_file(path),
    }
}

/// Renames durably, over any file that has the name.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    sync_folder(folder_of(to))
}

/// Renames durably, unless the name is taken.
pub fn rename_to_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = TempPath::try_from_path(from)?;
    source.disable_cleanup(true);
    source.persist_noclobber(to)?;
    sync_folder(folder_of(to))
}

/// Makes a new or replaced name in `folder` survive a power cut.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// So that one run under sudo does not take a file from its owner. Other users may keep the group.
pub fn keep_owner(new: &File, old: &Metadata) {
    let _ = fchown(new, None, Some(old.gid()));
    let _ = fchown(new, Some(old.uid()), None);
}

/// Opens `new` to those who could use `old`, and to nobody else.
pub fn keep_access(new: &File, old: &Metadata) -> io::Result<()> {
    keep_owner(new, old);
    let (made, mut mode) = (new.metadata()?, old.mode() & 0o777);
    if made.gid() != old.gid() {
        // The new group's members were among the others.
        mode = mode & 0o707 | (mode & 0o007) << 3;
    }
    // A file system without modes shows one for all files, and refuses to change it.
    if made.mode() & 0o777 == mode {
        return Ok(());
    }
    new.set_permissions(PermissionsExt::from_mode(mode))
}

/// In a folder such as `/tmp`, anyone may create a file, but only its owner may replace it.
pub fn check_may_replace(ours: &File, old: &Metadata, path: &Path) -> Result<()> {
    let (user, folder) = (ours.metadata()?.uid(), folder_of(path).metadata()?);
    let may_replace = folder.mode() & 0o1000 == 0 || [0, folder.uid(), old.uid()].contains(&user);
    ensure!(may_replace, "it belongs to another user");
    Ok(())
}

pub fn name_count(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.nlink())
}

/// A file's number and its birth in nanoseconds. Renaming it to `path` keeps both, and a copy has
/// another birth even where it gets the same number.
pub fn identity(file: &File, path: &Path) -> io::Result<(u64, u128)> {
    let metadata = file.metadata()?;
    let birth = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let birth = match birth.filter(|birth| !birth.is_zero()) {
        Some(birth) => birth.as_nanos(),
        // NFS and musl give none. The change time of a file that is made with this one does as
        // well, since a restore cannot set it.
        None => {
            let witness = witness(metadata.ino(), path);
            let witness = OpenOptions::new().append(true).create(true).open(witness)?;
            witness.sync_all()?;
            let witness = witness.metadata()?;
            (witness.ctime() as u128).wrapping_mul(1_000_000_000) + witness.ctime_nsec() as u128
        }
    };
    Ok((metadata.ino(), birth))
}

/// Cleans up after [`identity`], once that file has been replaced.
pub fn forget_identity((number, _): (u64, u128), path: &Path) {
    let _ = fs::remove_file(witness(number, path));
}

fn witness(number: u64, path: &Path) -> PathBuf {
    with_suffix(path, &format!(".{number}.witness"))
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
