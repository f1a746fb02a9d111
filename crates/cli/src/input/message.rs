//! The signed file, taken byte for byte and in constant memory.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::report;
use crate::storage::{cannot, open_regular};

const CHUNK_LEN: usize = 64 * 1024;

pub struct Message {
    file: File,
    path: PathBuf,
}

impl Message {
    /// Opens a message that is read once, and so may be a pipe.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let file = File::open(path)?;
            ensure!(!file.metadata()?.is_dir(), "it is a folder");
            Ok(Self { file, path: path.into() })
        };
        open().with_context(|| cannot("read", path))
    }

    /// Opens a message that can be [rewound](Self::rewind).
    pub fn open_regular(path: &Path) -> Result<Self> {
        Ok(Self { file: open_regular(path)?, path: path.into() })
    }

    pub fn rewind(&mut self) -> Result<()> {
        self.file.rewind().with_context(|| cannot("read", &self.path))
    }

    pub fn stream(&mut self, mut consume: impl FnMut(&[u8])) -> Result<()> {
        let len = self.file.metadata().map_or(0, |metadata| metadata.len());
        let bar = (len > CHUNK_LEN as u64).then(|| report::progress_bar("Hashing", 0, len));
        let mut chunk = vec![0; CHUNK_LEN];
        loop {
            match self.file.read(&mut chunk) {
                Ok(0) => return Ok(()),
                Ok(len) => {
                    consume(&chunk[..len]);
                    bar.iter().for_each(|bar| bar.inc(len as u64));
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error).with_context(|| cannot("read", &self.path)),
            }
        }
    }
}
