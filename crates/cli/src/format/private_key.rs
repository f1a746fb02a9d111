//! Private key files: PKCS #8 where a standard defines that, and else a record of our own, whose
//! body starts with one byte that names the scheme.

use anyhow::{Result, anyhow, bail};
use zeroize::Zeroizing;

use super::encrypted::{self, Protection};
use super::{der, foreign, openssl_encryption, pkcs12, text};
use crate::passphrase::Passphrase;
use crate::scheme::kem::KemKey;
use crate::scheme::{Container, Scheme, StatelessKey, lms};
use crate::storage::record::{Format, RecordError};

const FORMAT: Format = Format { magic: b"pqmote-key\0", version: 1 };

/// The scheme bytes that [`Container::Own`] does not have.
const UNFINISHED_LMS: u8 = 0;
const LMS: u8 = 1;

pub enum PrivateKey {
    /// What `keygen` keeps while it builds the trees.
    UnfinishedLms(lms::Secret),
    Lms(lms::Key),
    Stateless(StatelessKey),
    Kem(KemKey),
}

/// Whether the file starts as our own format does.
pub fn is_ours(file: &[u8]) -> bool {
    file.starts_with(FORMAT.magic)
}

/// Whether the file is meant as a private key in DER or PEM, of any algorithm.
pub fn is_standard(file: &[u8]) -> bool {
    der::is_private_key(file) || text::has_private_pem(file)
}

pub fn encode_unfinished(secret: &lms::Secret) -> Zeroizing<Vec<u8>> {
    seal(UNFINISHED_LMS, &[&secret.encode()])
}

pub fn encode_lms(key: &lms::Key) -> Zeroizing<Vec<u8>> {
    seal(LMS, &[&key.encode()])
}

pub fn seal(scheme: u8, body: &[&[u8]]) -> Zeroizing<Vec<u8>> {
    FORMAT.seal(&[&[&[scheme][..]], body].concat())
}

/// The file for any key, under `passphrase` if there is one.
pub fn encode(key: &PrivateKey, passphrase: Option<&[u8]>) -> Result<Zeroizing<Vec<u8>>> {
    let ours = match key {
        PrivateKey::UnfinishedLms(secret) => encode_unfinished(secret),
        PrivateKey::Lms(key) => encode_lms(key),
        PrivateKey::Stateless(key) => match key.scheme.container {
            Container::Own(scheme) => seal(scheme, &[&key.secret]),
            Container::Standard(oid, curve) => {
                return to_pem(&der::encode_private_key(oid, curve, &key.secret)?, passphrase);
            }
        },
        PrivateKey::Kem(key) => {
            return to_pem(
                &der::encode_private_key(key.public.kem.oid, None, &key.encode())?,
                passphrase,
            );
        }
    };
    passphrase.map_or(Ok(Protection::NONE), Protection::new)?.apply(ours)
}

fn to_pem(pkcs8: &[u8], passphrase: Option<&[u8]>) -> Result<Zeroizing<Vec<u8>>> {
    let pem = match passphrase {
        Some(passphrase) => text::pem(
            "ENCRYPTED PRIVATE KEY",
            &openssl_encryption::encrypt_pkcs8(pkcs8, passphrase)?,
        ),
        None => text::pem("PRIVATE KEY", pkcs8),
    };
    pem.map(Zeroizing::new)
}

/// Whether the key in the file opens only with a passphrase.
pub fn is_encrypted(file: &[u8]) -> bool {
    let is_sealed = |block: &text::Block| {
        block.dek_info.is_some()
            || encrypted::is_encrypted(&block.bytes)
            || openssl_encryption::is_encrypted_pkcs8(&block.bytes)
            || pkcs12::encrypted_key(&block.bytes).is_some()
    };
    has_block(file, is_sealed)
}

/// Whether writing the key again would lose something, such as a certificate.
pub fn holds_more(file: &[u8]) -> bool {
    let is_more = |block: &text::Block| match &block.label {
        Some(label) => !label.contains("PRIVATE") && !label.ends_with("PARAMETERS"),
        None => pkcs12::encrypted_key(&block.bytes).is_some(),
    };
    has_block(file, is_more)
}

fn has_block(file: &[u8], fits: impl Fn(&text::Block) -> bool) -> bool {
    let unarmoured = unarmoured(file);
    text::decode(unarmoured.as_deref().map_or(file, Vec::as_slice), |_| true)
        .is_ok_and(|blocks| blocks.iter().any(fits))
}

/// The key file within hex or base64, which is how a CI secret often holds one.
pub fn unarmoured(file: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let block = text::blocks(&text::as_text(file).ok()??).ok()?.pop()?;
    (block.label.is_none() && (is_ours(&block.bytes) || is_standard(&block.bytes)))
        .then(|| block.bytes.into())
}

pub fn decode_ours(file: &[u8]) -> Result<PrivateKey, RecordError> {
    let (_, mut fields) = FORMAT.open(file)?;
    match fields.byte()? {
        UNFINISHED_LMS => lms::Secret::decode(&mut fields).map(PrivateKey::UnfinishedLms),
        LMS => lms::Key::decode(&mut fields).map(PrivateKey::Lms),
        other => {
            let scheme = Scheme::stored_as(Container::Own(other)).ok_or(RecordError::Newer)?;
            let key = StatelessKey::new(scheme, fields.rest().to_vec().into());
            key.map(PrivateKey::Stateless).map_err(|_| RecordError::Damaged)
        }
    }
}

/// `ask` gives the passphrase, if one turns out to be needed.
pub fn decode_standard(file: &[u8], ask: &dyn Fn() -> Result<Passphrase>) -> Result<PrivateKey> {
    let is_of_openssl =
        |label: &str| ["PRIVATE KEY", "EC PRIVATE KEY", "ENCRYPTED PRIVATE KEY"].contains(&label);
    let named = |error| foreign::name(file).map_or(error, |kind| anyhow!("it is {kind}"));
    // A certificate, or the curve's name, often shares the file.
    let mut blocks = text::decode(file, |_| false).map_err(named)?;
    blocks.retain(|block| block.label.as_ref().is_none_or(|label| label.contains("PRIVATE")));
    blocks.dedup_by(|a, b| a.bytes == b.bytes);
    let [block] = &blocks[..] else { bail!("it holds {} private keys", blocks.len()) };
    let plain = match (block.label.as_deref(), &block.dek_info) {
        (Some(label), _) if !is_of_openssl(label) => {
            bail!("its PEM type is {label:?}, which pqmote does not sign with")
        }
        (_, Some(dek_info)) => {
            openssl_encryption::decrypt_traditional(dek_info, &block.bytes, ask)?
        }
        _ if openssl_encryption::is_encrypted_pkcs8(&block.bytes) => {
            openssl_encryption::decrypt_pkcs8(&block.bytes, ask)?
        }
        _ if let Some(key) = pkcs12::encrypted_key(&block.bytes) => {
            openssl_encryption::decrypt_pkcs8(key, ask)?
        }
        _ => block.bytes.clone().into(),
    };
    der::decode_private_key(&plain)
}
