//! The names of a key's files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::{Pending, file_name, folder_of, is_taken, with_suffix};

/// `NAME`, from which `NAME.key`, `NAME.pub` and `NAME.cache` follow.
#[derive(Clone)]
pub struct KeyName(PathBuf);

impl KeyName {
    /// Takes `NAME` or `NAME.key`.
    pub fn of(path: &Path) -> Self {
        let has_suffix = path.extension().is_some_and(|extension| extension == "key");
        Self(if has_suffix { path.with_extension("") } else { path.into() })
    }

    pub fn parser() -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().try_map(|path| match file_name(&path) {
            None => Err("it needs a file name at its end"),
            Some(_) if path == Path::new("-") => Err("a key is never written to standard output"),
            Some(_) => Ok(Self::of(&path)),
        })
    }

    pub fn with(&self, suffix: &str) -> PathBuf {
        with_suffix(&self.0, suffix)
    }

    pub fn key(&self) -> PathBuf {
        self.with(".key")
    }

    pub fn public_key(&self) -> PathBuf {
        self.with(".pub")
    }

    pub fn cache(&self) -> PathBuf {
        self.with(".cache")
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.0)
    }

    /// Fails unless a new private key can be written under this name.
    pub fn check_free(&self) -> Result<()> {
        let path = self.key();
        ensure!(!is_taken(&path), "{} exists, and a key is never overwritten", path.display());
        Pending::probe(&path)
    }
}
