//! The key file: a record whose body starts with one byte that names the scheme.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use zeroize::Zeroizing;

use super::Kind;
use crate::lms;
use crate::storage::record::{Format, RecordError};

const FORMAT: Format = Format { magic: b"pqmote-key\0", version: 1 };

#[derive(Clone, Copy)]
pub enum Scheme {
    UnfinishedLms = 0,
    Lms = 1,
}

pub enum PrivateKey {
    /// What `keygen` keeps while it builds the trees.
    UnfinishedLms(lms::Secret),
    Lms(lms::Key),
}

impl PrivateKey {
    pub fn into_lms(self, path: &Path) -> Result<lms::Key> {
        match self {
            Self::Lms(key) => Ok(key),
            Self::UnfinishedLms(_) => {
                bail!("{} is unfinished: run the same `pqmote keygen` again", path.display())
            }
        }
    }
}

pub fn is_private_key(file: &[u8]) -> bool {
    file.starts_with(FORMAT.magic)
}

pub fn seal(scheme: Scheme, body: &[&[u8]]) -> Zeroizing<Vec<u8>> {
    FORMAT.seal(&[&[&[scheme as u8][..]], body].concat())
}

pub fn decode(file: &[u8], path: &Path) -> Result<PrivateKey> {
    let name = path.display();
    parse(file).map_err(|error| match (error, Kind::PrivateKey.mistaken_for(file, path)) {
        (_, Some(mistake)) => anyhow!(mistake),
        (RecordError::Newer, _) => {
            anyhow!("{name} needs a newer pqmote, or one that was built with other features")
        }
        (RecordError::Damaged, _) if is_private_key(file) => anyhow!(
            "{name} is damaged. If you restore it from a backup, run `pqmote key advance` before \
             it signs"
        ),
        (RecordError::Damaged, _) => anyhow!("{name} is damaged, or is not a pqmote private key"),
    })
}

fn parse(file: &[u8]) -> Result<PrivateKey, RecordError> {
    let mut fields = FORMAT.open(file)?;
    match fields.byte()? {
        scheme if scheme == Scheme::UnfinishedLms as u8 => {
            lms::Secret::decode(&mut fields).map(PrivateKey::UnfinishedLms)
        }
        scheme if scheme == Scheme::Lms as u8 => lms::Key::decode(&mut fields).map(PrivateKey::Lms),
        _ => Err(RecordError::Newer),
    }
}
