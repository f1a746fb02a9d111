//! Reading a file that must be no longer than a key or a signature.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::{error, fmt};

use anyhow::{Context, Result};
use zeroize::Zeroizing;

use super::cannot;

/// The longest key or signature.
pub const MAX_SMALL_LEN: u64 = 1 << 20;

/// A file is too large to be a key or a signature.
#[derive(Debug)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it is over 1 MiB, too large for a key or a signature")
    }
}

impl error::Error for TooLarge {}

/// Reads a key or a signature, also from a pipe. Any of them may turn out to be a secret.
pub fn read_small(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    read_limited(&File::open(path).with_context(|| cannot("read", path))?, path)
}

pub fn read_limited(file: &File, path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    let read = || read_stream(file, file.metadata()?.len());
    read().with_context(|| cannot("read", path))
}

/// `len` is what is known of its length beforehand.
pub fn read_stream(stream: impl Read, len: u64) -> Result<Zeroizing<Vec<u8>>> {
    anyhow::ensure!(len <= MAX_SMALL_LEN, TooLarge);
    let mut bytes = Zeroizing::new(Vec::with_capacity(len as usize + 1));
    anyhow::ensure!(
        stream.take(MAX_SMALL_LEN + 1).read_to_end(&mut bytes)? as u64 <= MAX_SMALL_LEN,
        TooLarge
    );
    Ok(bytes)
}
