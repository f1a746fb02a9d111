//! Windows, where a lock on a file bars every other reader, and an open file cannot be replaced.

use std::fs::{self, File, Metadata, OpenOptions};
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result};

use crate::storage::{Access, with_suffix};

const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;

const PAUSE: Duration = Duration::from_millis(20);
const MAX_TRIES: u32 = 250;

/// Sole use of a second file beside the locked one. It goes when it is closed, also by a kill.
pub struct Lock {
    _beside: File,
}

impl Lock {
    /// Never `None`, since the lock stays where it is when the file is replaced.
    pub fn take(path: &Path, on_wait: &mut dyn FnMut()) -> Result<Option<Self>> {
        let (mut options, name) = (OpenOptions::new(), with_suffix(path, ".pqmote-lock"));
        options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        loop {
            // Access is denied while the last holder's file is being deleted.
            match retry_on(&[ERROR_ACCESS_DENIED], || options.open(&name)) {
                Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                    on_wait();
                    thread::sleep(PAUSE);
                }
                opened => {
                    return Ok(Some(Self { _beside: opened.context("it cannot be locked")? }));
                }
            }
        }
    }

    /// The locked file, for reading and writing.
    pub fn open(&self, path: &Path) -> io::Result<File> {
        patiently(|| OpenOptions::new().read(true).write(true).open(path))
    }

    /// Gives `new`, which is called `temporary`, the locked file's name.
    pub fn replace(&mut self, new: File, temporary: &Path, path: &Path) -> io::Result<()> {
        drop(new);
        rename(temporary, path)
    }
}

fn retry_on<T>(codes: &[i32], mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 1..MAX_TRIES {
        match attempt() {
            Err(error) if error.raw_os_error().is_some_and(|code| codes.contains(&code)) => {
                thread::sleep(PAUSE);
            }
            outcome => return outcome,
        }
    }
    attempt()
}

/// Outlasts a reader, such as `pqmote info` or a virus scanner.
fn patiently<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry_on(&[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION], attempt)
}

/// The file gets its folder's permissions.
pub fn create_new(path: &Path, _: Access) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).open(path)
}

/// Being open is enough to keep [`remove_if_abandoned`] from a file.
pub fn claim(_: &File, _: &Path) -> bool {
    true
}

pub fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    match options.write(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(()),
        opened => opened.map(drop),
    }
}

/// Renames with `MOVEFILE_WRITE_THROUGH`, over any file that has the name.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| atomicwrites::replace_atomic(from, to))
}

/// Renames with `MOVEFILE_WRITE_THROUGH`, unless the name is taken.
pub fn rename_to_new(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| atomicwrites::move_atomic(from, to))
}

/// NTFS logs a new folder ahead of the first rename in it, which is written through.
pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn keep_owner(_: &File, _: &Metadata) {}

pub fn keep_access(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Fails for a file that another program keeps to itself.
pub fn check_may_replace(_: &File, _: &Metadata, path: &Path) -> Result<()> {
    Ok(patiently(|| fs::OpenOptions::new().write(true).open(path)).map(drop)?)
}

pub fn name_count(file: &File) -> io::Result<u64> {
    Ok(winapi_util::file::information(file)?.number_of_links())
}

/// A file's id, which on NTFS counts how often its slot was used. The creation time is of no use:
/// a file that is renamed over another takes that one's.
pub fn identity(file: &File, _: &Path) -> io::Result<(u64, u128)> {
    Ok((winapi_util::file::information(file)?.file_index(), 0))
}

pub fn forget_identity(_: (u64, u128), _: &Path) {}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
