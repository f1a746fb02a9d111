//! Private key files: PKCS #8 where a standard defines that, and else a record of our own, whose
//! body starts with one byte that names the scheme.

use anyhow::{Result, bail};
use zeroize::Zeroizing;

use super::{der, text};
use crate::scheme::{Container, P256, Scheme, StatelessKey, lms};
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

pub fn encode_stateless(key: &StatelessKey) -> Result<Zeroizing<Vec<u8>>> {
    match key.scheme.container {
        Container::Own(scheme) => Ok(seal(scheme, &[&key.secret])),
        Container::Standard(oid, curve) => {
            Ok(text::pem("PRIVATE KEY", &der::encode_private_key(oid, curve, &key.secret)?)?.into())
        }
    }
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

pub fn decode_standard(file: &[u8]) -> Result<StatelessKey> {
    // A certificate, or the curve's name, often shares the file.
    let mut blocks = text::decode(file, |_| false)?;
    blocks.retain(|block| block.label.as_ref().is_none_or(|label| label.contains("PRIVATE")));
    let [block] = &blocks[..] else { bail!("it holds {} private keys", blocks.len()) };
    match block.label.as_deref() {
        None | Some("PRIVATE KEY") => der::decode_private_key(&block.bytes),
        Some("EC PRIVATE KEY") => StatelessKey::new(&P256, block.bytes.clone().into()),
        Some(label) => bail!("its PEM type is {label:?}, and only unencrypted PKCS #8 is read"),
    }
}
