//! The files that the user names. An error says what the file is, if it is the wrong one.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use zeroize::Zeroizing;

use crate::format::encrypted::{self, Protection, Sealed};
use crate::format::private_key::{self, PrivateKey};
use crate::format::{Kind, foreign, public_key};
use crate::passphrase;
use crate::scheme::kem::Recipient;
use crate::scheme::{Algorithm, PublicKey, lms};
use crate::storage::record::RecordError;
use crate::storage::{MAX_SMALL_LEN, open_regular, read_limited, read_small};

pub fn read_public_key(path: &Path) -> Result<PublicKey> {
    read_public_key_of(None, path)
}

/// `named` is what `--alg` says.
pub fn read_public_key_of(named: Option<Algorithm>, path: &Path) -> Result<PublicKey> {
    let is_uri = path.to_str().is_some_and(|it| it.starts_with("pkcs11:"));
    ensure!(
        !is_uri || path.exists(),
        "a public key must be in a file. `pqmote pubkey` writes that of a token"
    );
    public_key_in(named, &read_small(path)?, path)
}

/// The key in `file`, which came from `path`.
pub fn public_key_in(named: Option<Algorithm>, file: &[u8], path: &Path) -> Result<PublicKey> {
    if let Some(key) = named.and_then(|named| public_key::decode_raw_as(named, file)) {
        return Ok(key);
    }
    let key = public_key::decode(file).map_err(|error| {
        match Kind::PublicKey.mistaken_for(file, path) {
            Some(mistake) => anyhow!(mistake),
            None => error.context(format!("{} is not a public key", path.display())),
        }
    })?;
    key.warn_if_unusual();
    Ok(key)
}

pub fn read_recipient(path: &Path) -> Result<Recipient> {
    public_key::decode_recipient(&read_small(path)?).with_context(|| {
        format!("{} is not a public key of ml-kem-768 or ml-kem-1024", path.display())
    })
}

/// Takes no lock. An LMS key is replaced atomically, so this sees it whole, but must not sign.
pub fn read_private_key(path: &Path) -> Result<(PrivateKey, Protection)> {
    open_private_key(&read_limited(&open_regular(path)?, path)?, path, &Protection::NONE)
}

/// The key in `file`, and what keeps an LMS key as encrypted as it was. No passphrase is asked for if
/// `known` is this file's protection.
pub fn open_private_key(
    file: &[u8],
    path: &Path,
    known: &Protection,
) -> Result<(PrivateKey, Protection)> {
    let (name, ask) = (path.display(), &|| passphrase::of_key(path));
    let cannot_use = || format!("cannot use the private key {name}");
    if let Some(inner) = private_key::unarmoured(file) {
        let opened = open_private_key(&inner, path, known)?;
        ensure!(
            matches!(opened.0, PrivateKey::Stateless(_) | PrivateKey::Kem(_)),
            "{name} is an LMS key in hex or base64. An LMS key changes with each signature, so such a \
             copy would use one index twice. Sign with its own file, or use ML-DSA here"
        );
        Ok(opened)
    } else if encrypted::is_encrypted(file) {
        let sealed = Sealed::parse(file).map_err(|error| explain(error, file, path))?;
        let (plain, protection) = sealed.open(known, ask).with_context(cannot_use)?;
        Ok((
            private_key::decode_ours(&plain).map_err(|error| explain(error, file, path))?,
            protection,
        ))
    } else if !private_key::is_ours(file) && private_key::is_standard(file) {
        let key = private_key::decode_standard(file, ask).with_context(cannot_use)?;
        Ok((key, Protection::NONE))
    } else {
        Ok((
            private_key::decode_ours(file).map_err(|error| explain(error, file, path))?,
            Protection::NONE,
        ))
    }
}

/// For a new key that waits in `staged`: that of a stopped run, or else a new one if it `is_wanted`.
pub fn protection_for(staged: &Path, is_wanted: bool) -> Result<Protection> {
    match open_regular(staged).and_then(|file| read_limited(&file, staged)) {
        Ok(file) if encrypted::is_encrypted(&file) => {
            Ok(open_private_key(&file, staged, &Protection::NONE)?.1)
        }
        _ => Protection::chosen(is_wanted),
    }
}

fn explain(error: RecordError, file: &[u8], path: &Path) -> anyhow::Error {
    let name = path.display();
    match (error, Kind::PrivateKey.mistaken_for(file, path)) {
        (RecordError::Newer, _) => {
            anyhow!("{name} needs a newer pqmote, or one that was built with other features")
        }
        (RecordError::Damaged, _) if private_key::is_ours(file) => anyhow!(
            "{name} is damaged. If you restore an LMS key from a backup, `pqmote key advance` \
             brings it up to date"
        ),
        (_, Some(mistake)) => anyhow!(mistake),
        _ => anyhow!("{name} is no private key that pqmote reads, or its start is damaged"),
    }
}

impl PrivateKey {
    pub fn into_lms(self, path: &Path) -> Result<lms::Key> {
        let name = path.display();
        match self {
            Self::Lms(key) => Ok(key),
            Self::UnfinishedLms(_) => {
                bail!("{name} is unfinished: run the same `pqmote keygen` again")
            }
            Self::Kem(key) => {
                bail!(
                    "{name} is a key of {}, which decrypts updates and signs nothing",
                    key.public.kem.name
                )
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
        let Some(actual) = Self::of(bytes) else {
            // The reader of public keys has more to say of these.
            let may_hold_one =
                |kind: &str| kind.contains("X.509") || kind.starts_with("a public key");
            let kind = foreign::name(bytes)
                .filter(|kind| self != Self::PublicKey || !may_hold_one(kind))?;
            return Some(format!(
                "{} is {kind}, where {self} of one of pqmote's schemes is needed",
                path.display()
            ));
        };
        (actual != self).then_some(())?;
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
