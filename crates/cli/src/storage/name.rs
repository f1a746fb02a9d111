//! The names of a key's files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::{Pending, file_name, is_taken, with_suffix};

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
        PathBufValueParser::new().try_map(|path| {
            file_name(&path).map(|_| Self::of(&path)).ok_or("it needs a file name at its end")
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

    /// Fails unless a new private key can be written under this name.
    pub fn check_free(&self) -> Result<()> {
        let path = self.key();
        ensure!(!is_taken(&path), "{} exists, and a key is never overwritten", path.display());
        Pending::probe(&path)
    }
}
