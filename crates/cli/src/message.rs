//! The signed file, taken byte for byte and in constant memory.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pqmote::sig::{self, StreamingVerifier, Verification, VerifyError};

use crate::report;
use crate::storage::{cannot, open_regular};

const CHUNK_LEN: usize = 64 * 1024;

pub type Verdict = Result<(), VerifyError>;

pub struct Message {
    file: Box<dyn Source>,
    path: PathBuf,
}

trait Source: Read + Seek {
    fn len(&self) -> io::Result<u64>;
}

impl Source for File {
    fn len(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }
}

impl Source for Cursor<Vec<u8>> {
    fn len(&self) -> io::Result<u64> {
        Ok(self.get_ref().len() as u64)
    }
}

impl Message {
    /// Opens a message that is read once, and so may be a pipe.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            ensure!(!path.is_dir(), "it is a folder");
            Ok(Self { file: Box::new(File::open(path)?), path: path.into() })
        };
        open().with_context(|| cannot("read", path))
    }

    /// Opens a message that can be [rewound](Self::rewind).
    pub fn open_regular(path: &Path) -> Result<Self> {
        Ok(Self { file: Box::new(open_regular(path)?), path: path.into() })
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self { file: Box::new(Cursor::new(bytes)), path: "the message".into() }
    }

    pub fn rewind(&mut self) -> Result<()> {
        self.file.rewind().with_context(|| cannot("read", &self.path))
    }

    /// Fails if the file is too long for a signer that takes at most `limit` bytes.
    pub fn check_len(&self, limit: usize) -> Result<()> {
        ensure!(
            self.file.len()? <= limit as u64,
            "{} is over {} MiB, which is all that this scheme signs: its signer cannot stream",
            self.path.display(),
            limit >> 20
        );
        Ok(())
    }

    pub fn read_all(&mut self, limit: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = (&mut self.file).take(limit as u64).read_to_end(&mut bytes);
        read.with_context(|| cannot("read", &self.path))?;
        self.check_len(limit).map(|()| bytes)
    }

    /// The verdict, unless the file cannot be read.
    pub fn verify(
        &mut self,
        key: &impl StreamingVerifier,
        signature: &[u8],
        context: sig::Context<'_>,
    ) -> Result<Verdict> {
        match key.begin_with_context(signature, context) {
            Ok(mut verification) => {
                self.stream(|chunk| verification.update(chunk))?;
                Ok(verification.finish())
            }
            Err(malformed) => Ok(Err(malformed)),
        }
    }

    pub fn stream(&mut self, mut consume: impl FnMut(&[u8])) -> Result<()> {
        self.try_stream(|chunk| {
            consume(chunk);
            Ok(())
        })
    }

    pub fn try_stream(&mut self, mut consume: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let len = self.file.len().unwrap_or(0);
        let bar = (len > CHUNK_LEN as u64).then(|| report::progress_bar("Hashing", 0, len));
        let mut chunk = vec![0; CHUNK_LEN];
        loop {
            match self.file.read(&mut chunk) {
                Ok(0) => return Ok(()),
                Ok(len) => {
                    consume(&chunk[..len])?;
                    bar.iter().for_each(|bar| bar.inc(len as u64));
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error).with_context(|| cannot("read", &self.path)),
            }
        }
    }
}
