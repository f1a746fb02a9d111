//! Files that must survive a kill, a full disk and a second process.

mod locked;
mod name;
pub mod os;
mod pending;
pub mod record;
mod small;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use locked::LockedFile;
pub use name::KeyName;
pub use pending::{Access, Pending, is_temporary, sweep};
pub use small::{MAX_SMALL_LEN, TooLarge, read_limited, read_small, read_stream};

/// `path` with `suffix` added to its last component.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Whether anything has this name, even a link to nothing.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Opens a file that is certain to end, and to read the same twice.
pub fn open_regular(path: &Path) -> Result<File> {
    let open = || {
        // Checked first, because opening a pipe waits for its other end.
        ensure!(fs::metadata(path)?.is_file(), "it is not a regular file");
        Ok(File::open(path)?)
    };
    open().with_context(|| cannot("read", path))
}

/// The start of an error message.
pub fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} {}", path.display())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Creates `folder` and its parents so that they survive a power cut.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_dir() {
        if folder_of(folder) != folder {
            create_folder(folder_of(folder))?;
        }
        fs::create_dir_all(folder)?;
        os::sync_folder(folder_of(folder))?;
    }
    Ok(())
}

/// Honours read-only marks itself: a rename ignores the file's, and root ignores both.
fn check_replaceable(path: &Path) -> Result<()> {
    if let Ok(existing) = fs::metadata(path) {
        ensure!(existing.is_file(), "it is not a regular file");
        ensure!(!existing.permissions().readonly(), "it is read-only");
    }
    let folder = fs::metadata(folder_of(path))?;
    ensure!(!(cfg!(unix) && folder.permissions().readonly()), "its folder is read-only");
    Ok(())
}

/// Where a file written as `path` ends up, whether or not it exists yet.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    let resolve = || -> Result<_> {
        if is_taken(path) {
            // Checked first, because `/dev/stdout` may lead to a pipe, which has no path.
            ensure!(fs::metadata(path)?.is_file(), "it is not a regular file");
            return Ok(fs::canonicalize(path)?);
        }
        Ok(fs::canonicalize(folder_of(path))?.join(file_name(path).context("it names a folder")?))
    };
    resolve().with_context(|| cannot("write", path))
}

/// The last component of `path`, unless that can only be a folder.
fn file_name(path: &Path) -> Option<&std::ffi::OsStr> {
    let whole = path.as_os_str().as_encoded_bytes();
    path.file_name().filter(|name| whole.ends_with(name.as_encoded_bytes()))
}
