//! Where an envelope, or the bytes to be signed, may be written.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Envelope;
use super::cose;
use crate::input::Kind;
use crate::storage::{Access, Pending, open_regular, resolve};

#[derive(Clone, Copy)]
pub enum Content {
    Envelope,
    ToBeSigned,
}

/// A path that can be written without harming anything.
pub struct Output {
    name: PathBuf,
    /// Through any symbolic links.
    destination: PathBuf,
}

impl Output {
    /// It replaces only an empty file, or one of its own content or extension.
    pub fn plan(name: &Path, content: Content, inputs: &[&Path]) -> Result<Self> {
        let output = Self { name: name.into(), destination: resolve(name)? };
        output.spare(inputs.iter().filter_map(|input| fs::canonicalize(input).ok()), "an input")?;
        let mut head = Vec::new();
        if output.destination.exists() {
            open_regular(name)?.take(16).read_to_end(&mut head)?;
        }
        let (is_ours, extension, noun) = match content {
            Content::Envelope => (Envelope::is_tagged(&head), "suit", "no envelope"),
            Content::ToBeSigned => (cose::is_to_be_signed(&head), "tbs", "something else"),
        };
        let has_extension = output.destination.extension().is_some_and(|own| own == extension);
        match Kind::of_file(&output.destination) {
            _ if is_ours || head.is_empty() => {}
            Some(kind) => bail!("{} would replace {kind}", name.display()),
            None if has_extension => {}
            None => bail!("{} would replace a file that is {noun}", name.display()),
        }
        Pending::probe(&output.destination).map(|()| output)
    }

    /// Fails if it is one of `files`, which have no symbolic links.
    pub fn spare(&self, files: impl IntoIterator<Item = PathBuf>, what: &str) -> Result<()> {
        match files.into_iter().any(|file| file == self.destination) {
            true => bail!("{} would replace {what}", self.name.display()),
            false => Ok(()),
        }
    }

    pub fn reserve(&self, len: usize) -> Result<Pending> {
        // An envelope can hold the firmware, so one that was private stays so.
        let access = if self.is_private() { Access::Owner } else { Access::Anyone };
        Pending::reserve(&self.destination, len, access)
    }

    #[cfg(unix)]
    fn is_private(&self) -> bool {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(&self.destination).is_ok_and(|file| file.mode() & 0o077 == 0)
    }

    #[cfg(not(unix))]
    fn is_private(&self) -> bool {
        false
    }
}
