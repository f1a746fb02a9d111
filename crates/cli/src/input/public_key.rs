//! Public keys: PEM, DER, a certificate, raw or hex.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::text::{self, Block};
use super::{Kind, der, read_small, secret};
use crate::scheme::PublicKey;
use crate::stateless::Scheme;
use crate::storage::{Access, Pending, is_taken};

pub fn read(path: &Path) -> Result<PublicKey> {
    decode_file(&read_small(path)?, path)
}

/// [`decode`], with the errors and warnings for a file that the user named.
pub fn decode_file(file: &[u8], path: &Path) -> Result<PublicKey> {
    let key = decode(file).map_err(|error| match Kind::PublicKey.mistaken_for(file, path) {
        Some(mistake) => anyhow!(mistake),
        None => error.context(format!("{} is not a public key", path.display())),
    })?;
    key.warn_if_unusual();
    Ok(key)
}

pub fn decode(file: &[u8]) -> Result<PublicKey> {
    if let Some(secret) = secret::recognise(file) {
        bail!("it holds {secret}");
    }
    let blocks = text::decode(file, |raw| <dyn Scheme>::with_key_len(raw.len()).is_some())?;
    let keys: Vec<_> = blocks.iter().map(from_block).collect::<Result<_>>()?;
    ensure!(
        keys.iter().all(|key| key.is_same_key(&keys[0])),
        "it holds several different keys: keep only the one to trust"
    );
    keys.into_iter().next().context("it is empty")
}

fn from_block(Block { label, bytes }: &Block) -> Result<PublicKey> {
    const SEQUENCE: u8 = 0x30;
    ensure!(!bytes.starts_with(b"MLDSA"), "it is a prepared key, which is for firmware only");
    match (label.as_deref(), bytes.first()) {
        (Some("PUBLIC KEY" | "CERTIFICATE"), _) => der::decode_public_key(bytes),
        (Some(label), _) => bail!("it holds a PEM block of type {label:?}"),
        // A raw key may happen to start as DER does.
        (None, Some(&SEQUENCE)) => der::decode_public_key(bytes).or_else(|error| {
            PublicKey::from_raw(bytes).ok().filter(|_| !der::names_an_algorithm(bytes)).ok_or(error)
        }),
        (None, _) => PublicKey::from_raw(bytes),
    }
}

pub fn to_pem(key: &PublicKey) -> Result<Vec<u8>> {
    text::pem("PUBLIC KEY", &der::encode_public_key(key)?)
}

/// Fails if `path` is taken by anything but `key`.
pub fn check_free_for(key: Option<&PublicKey>, path: &Path) -> Result<()> {
    let holds = |key| {
        path.is_file()
            && read_small(path).is_ok_and(|file| decode(&file).ok().as_ref() == Some(key))
    };
    ensure!(
        !is_taken(path) || key.is_some_and(holds),
        "{} exists, and a key is never overwritten",
        path.display()
    );
    Ok(())
}

/// Writes `key` as PEM where a standard defines that, else raw, unless the file holds it already.
pub fn save(key: &PublicKey, path: &Path) -> Result<()> {
    if is_taken(path) {
        return check_free_for(Some(key), path);
    }
    let file = to_pem(key).unwrap_or_else(|_| key.as_bytes().into());
    Pending::reserve(path, 0, Access::Anyone)?.create(&file)
}
