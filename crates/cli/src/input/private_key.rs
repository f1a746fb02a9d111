//! Private key files: PKCS #8 where a standard defines that, and else a record of our own, whose
//! body starts with one byte that names the scheme.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use zeroize::Zeroizing;

use super::{Kind, der, read_limited, secret, text};
use crate::lms;
use crate::stateless::{self, Container, P256, Scheme};
use crate::storage::open_regular;
use crate::storage::record::{Format, RecordError};

const FORMAT: Format = Format { magic: b"pqmote-key\0", version: 1 };

/// The scheme bytes that [`Container::Own`] does not have.
pub const UNFINISHED_LMS: u8 = 0;
pub const LMS: u8 = 1;

pub enum PrivateKey {
    /// What `keygen` keeps while it builds the trees.
    UnfinishedLms(lms::Secret),
    Lms(lms::Key),
    Stateless(stateless::Key),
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
                bail!(
                    "{name} is a key of {}, which has no index; this needs LMS",
                    key.scheme.name()
                )
            }
        }
    }
}

/// Whether the file starts as our own format does.
pub fn is_ours(file: &[u8]) -> bool {
    file.starts_with(FORMAT.magic)
}

pub fn seal(scheme: u8, body: &[&[u8]]) -> Zeroizing<Vec<u8>> {
    FORMAT.seal(&[&[&[scheme][..]], body].concat())
}

pub fn encode(key: &stateless::Key) -> Result<Zeroizing<Vec<u8>>> {
    match key.scheme.container() {
        Container::Own(scheme) => Ok(seal(scheme, &[&key.secret])),
        Container::Standard(oid, curve) => {
            Ok(text::pem("PRIVATE KEY", &der::encode_private_key(oid, curve, &key.secret)?)?.into())
        }
    }
}

/// Takes no lock. An LMS key is replaced atomically, so this sees it whole, but must not sign.
pub fn read(path: &Path) -> Result<PrivateKey> {
    decode(&read_limited(&open_regular(path)?, path)?, path)
}

pub fn decode(file: &[u8], path: &Path) -> Result<PrivateKey> {
    let (name, is_ours) = (path.display(), is_ours(file));
    if !is_ours && secret::recognise(file) == Some(Kind::PrivateKey) {
        let key = standard(file).with_context(|| format!("cannot use the private key {name}"))?;
        return Ok(PrivateKey::Stateless(key));
    }
    own(file).map_err(|error| match (error, Kind::PrivateKey.mistaken_for(file, path)) {
        (RecordError::Newer, _) => {
            anyhow!("{name} needs a newer pqmote, or one that was built with other features")
        }
        (RecordError::Damaged, _) if is_ours => anyhow!(
            "{name} is damaged. If you restore an LMS key from a backup, `pqmote key advance` \
             brings it up to date"
        ),
        (_, Some(mistake)) => anyhow!(mistake),
        _ => anyhow!("{name} is damaged, or is not a private key"),
    })
}

fn own(file: &[u8]) -> Result<PrivateKey, RecordError> {
    let (_, mut fields) = FORMAT.open(file)?;
    match fields.byte()? {
        UNFINISHED_LMS => lms::Secret::decode(&mut fields).map(PrivateKey::UnfinishedLms),
        LMS => lms::Key::decode(&mut fields).map(PrivateKey::Lms),
        other => {
            let scheme =
                <dyn Scheme>::stored_as(Container::Own(other)).ok_or(RecordError::Newer)?;
            let key = stateless::Key::new(scheme, fields.rest().to_vec().into());
            key.map(PrivateKey::Stateless).map_err(|_| RecordError::Damaged)
        }
    }
}

fn standard(file: &[u8]) -> Result<stateless::Key> {
    // A certificate, or the curve's name, often shares the file.
    let mut blocks = text::decode(file, |_| false)?;
    blocks.retain(|block| block.label.as_ref().is_none_or(|label| label.contains("PRIVATE")));
    let [block] = &blocks[..] else { bail!("it holds {} private keys", blocks.len()) };
    match block.label.as_deref() {
        None | Some("PRIVATE KEY") => der::decode_private_key(&block.bytes),
        Some("EC PRIVATE KEY") => stateless::Key::new(&P256, block.bytes.clone().into()),
        Some(label) => bail!("its PEM type is {label:?}, and only unencrypted PKCS #8 is read"),
    }
}
