//! Public keys: PEM, DER, a certificate, raw or hex.

use anyhow::{Context, Result, bail, ensure};

use super::text::{self, Block};
use super::{der, secret};
use crate::scheme::{PublicKey, Scheme};

pub fn decode(file: &[u8]) -> Result<PublicKey> {
    if let Some(secret) = secret::Findings::of(file).secret {
        bail!("it holds {secret}");
    }
    let blocks = text::decode(file, |raw| Scheme::with_key_len(raw.len()).is_some())?;
    let keys: Vec<_> = blocks.iter().map(from_block).collect::<Result<_>>()?;
    ensure!(
        keys.iter().all(|key| key.is_same_key(&keys[0])),
        "it holds several different keys: keep only the one to trust"
    );
    keys.into_iter().next().context("it is empty")
}

fn from_block(Block { label, bytes, .. }: &Block) -> Result<PublicKey> {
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
