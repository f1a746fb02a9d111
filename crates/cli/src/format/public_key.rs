//! Public keys: PEM, DER, a certificate, raw or hex.

use anyhow::{Context, Result, bail, ensure};

use super::text::{self, Block};
use super::{der, secret};
use crate::scheme::kem::{KEMS, Recipient};
use crate::scheme::{Algorithm, PublicKey, Scheme};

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

/// A raw key of a scheme that its length does not tell.
pub fn decode_raw_as(named: Algorithm, file: &[u8]) -> Option<PublicKey> {
    let Algorithm::Stateless(scheme) = named else { return None };
    let blocks = text::decode(file, |raw| scheme.public_key_lens().contains(&raw.len())).ok()?;
    let [Block { label: None, bytes, .. }] = &blocks[..] else { return None };
    let is_raw = secret::Findings::of(file).secret.is_none() && !der::names_an_algorithm(bytes);
    PublicKey::stateless(scheme, bytes).ok().filter(|_| is_raw && !scheme.is_known_by_length())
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

pub fn to_pem(der: &[u8]) -> Result<Vec<u8>> {
    text::pem("PUBLIC KEY", der)
}

/// PEM where a standard defines that, and else raw.
pub fn to_file(key: &PublicKey) -> Vec<u8> {
    der::encode_public_key(key)
        .and_then(|der| to_pem(&der))
        .unwrap_or_else(|_| key.as_bytes().into())
}

/// An ML-KEM key, in the same forms.
pub fn decode_recipient(file: &[u8]) -> Result<Recipient> {
    if let Some(secret) = secret::Findings::of(file).secret {
        bail!("it holds {secret}");
    }
    let from_block = |Block { bytes, .. }: &Block| match KEMS
        .iter()
        .find(|kem| kem.public_key_len == bytes.len())
    {
        Some(kem) if !der::names_an_algorithm(bytes) => Recipient::new(kem, bytes),
        _ => der::decode_recipient(bytes),
    };
    let keys: Vec<_> =
        text::decode(file, |_| false)?.iter().map(from_block).collect::<Result<_>>()?;
    ensure!(keys.iter().all(|key| key.raw == keys[0].raw), "it holds several different keys");
    keys.into_iter().next().context("it is empty")
}
