//! Where a step finds published vectors. One that misses any is reported as skipped.

use std::cell::RefCell;
use std::env;
use std::path::PathBuf;

thread_local! {
    static MISSED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The folder that `PQMOTE_VECTORS` names.
pub fn folder() -> Option<PathBuf> {
    env::var_os("PQMOTE_VECTORS").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// A file of the vectors, or a folder that is not empty. Call it on the step's own thread.
pub fn find(part: &str) -> Option<PathBuf> {
    let has_content =
        |path: &PathBuf| path.is_file() || path.read_dir().is_ok_and(|mut it| it.next().is_some());
    let found = folder().map(|folder| folder.join(part)).filter(has_content);
    if found.is_none() {
        MISSED.with_borrow_mut(|missed| missed.push(part.into()));
    }
    found
}

/// What this thread has missed since it last asked.
pub fn take_missed() -> Vec<String> {
    MISSED.take()
}
