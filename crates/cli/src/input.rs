//! The files that the user names. An error says what the file is, if it is the wrong one.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use zeroize::Zeroizing;

use crate::format::private_key::{self, PrivateKey};
use crate::format::{Kind, public_key};
use crate::scheme::{PublicKey, lms};
use crate::storage::record::RecordError;
use crate::storage::{MAX_SMALL_LEN, open_regular, read_limited, read_small};

pub fn read_public_key(path: &Path) -> Result<PublicKey> {
    public_key_in(&read_small(path)?, path)
}

/// The key in `file`, which came from `path`.
pub fn public_key_in(file: &[u8], path: &Path) -> Result<PublicKey> {
    let key = public_key::decode(file).map_err(|error| {
        match Kind::PublicKey.mistaken_for(file, path) {
            Some(mistake) => anyhow!(mistake),
            None => error.context(format!("{} is not a public key", path.display())),
        }
    })?;
    key.warn_if_unusual();
    Ok(key)
}

/// Takes no lock. An LMS key is replaced atomically, so this sees it whole, but must not sign.
pub fn read_private_key(path: &Path) -> Result<PrivateKey> {
    private_key_in(&read_limited(&open_regular(path)?, path)?, path)
}

pub fn private_key_in(file: &[u8], path: &Path) -> Result<PrivateKey> {
    let (name, is_ours) = (path.display(), private_key::is_ours(file));
    if !is_ours && private_key::is_standard(file) {
        let key = private_key::decode_standard(file);
        return key
            .map(PrivateKey::Stateless)
            .with_context(|| format!("cannot use the private key {name}"));
    }
    private_key::decode_ours(file).map_err(|error| {
        match (error, Kind::PrivateKey.mistaken_for(file, path)) {
            (RecordError::Newer, _) => {
                anyhow!("{name} needs a newer pqmote, or one that was built with other features")
            }
            (RecordError::Damaged, _) if is_ours => anyhow!(
                "{name} is damaged. If you restore an LMS key from a backup, `pqmote key advance` \
             brings it up to date"
            ),
            (_, Some(mistake)) => anyhow!(mistake),
            _ => anyhow!("{name} is damaged, or is not a private key"),
        }
    })
}

impl PrivateKey {
    pub fn into_lms(self, path: &Path) -> Result<lms::Key> {
        let name = path.display();
        match self {
            Self::Lms(key) => Ok(key),
            Self::UnfinishedLms(_) => {
                bail!("{name} is unfinished: run the same `pqmote keygen` again")
            }
            Self::Stateless(key) => {
                bail!("{name} is a key of {}, which has no index; this needs LMS", key.scheme.name)
            }
        }
    }
}

impl Kind {
    /// Of a file that is too long for a key, the start decides.
    pub fn of_file(path: &Path) -> Option<Self> {
        let mut start = Zeroizing::new(Vec::new());
        open_regular(path).ok()?.take(MAX_SMALL_LEN).read_to_end(&mut start).ok()?;
        Self::of(&start)
    }

    /// Says what the file is, if that is known and not `self`.
    pub fn mistaken_for(self, bytes: &[u8], path: &Path) -> Option<String> {
        let actual = Self::of(bytes).filter(|&actual| actual != self)?;
        let advice = match actual {
            Self::CiscoPrivateKey => ": `pqmote key import` takes it over",
            Self::PrivateKey => ": keep it secret, and verify with its .pub file",
            _ => "",
        };
        Some(format!("{} is {actual}, where {self} is needed{advice}", path.display()))
    }

    /// Adds to `error` that the file `other` is what was wanted, if it is.
    pub fn hint_at_swap(self, error: anyhow::Error, other: &Path) -> anyhow::Error {
        if Self::of_file(other) != Some(self) {
            return error;
        }
        error.context(format!("the arguments look swapped, since {} is {self}", other.display()))
    }
}
