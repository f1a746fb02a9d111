//! Public keys: PEM, DER, a certificate, raw or hex.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use pqmote::lms::Form;
use x509_cert::Certificate;
use x509_cert::der::asn1::{BitString, ObjectIdentifier, OctetStringRef};
use x509_cert::der::pem::LineEnding;
use x509_cert::der::{Decode, Encode, EncodePem};
use x509_cert::spki::{AlgorithmIdentifier, SubjectPublicKeyInfoOwned};

use super::text::{self, Block};
use super::{Kind, read_small};
use crate::lms::{PublicKey, names};
use crate::storage::{Access, Pending, is_taken};

/// id-alg-hss-lms-hashsig (RFC 9708, section 3).
const HSS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.16.3.17");

pub fn read(path: &Path) -> Result<PublicKey> {
    let file = read_small(path)?;
    let key = decode(&file).map_err(|error| match Kind::PublicKey.mistaken_for(&file, path) {
        Some(mistake) => anyhow!(mistake),
        None => error.context(format!("{} is not a public key", path.display())),
    })?;
    names::warn_if_non_standard(key.info.hash);
    Ok(key)
}

pub fn decode(file: &[u8]) -> Result<PublicKey> {
    let keys: Vec<_> = text::decode(file)?.iter().map(from_block).collect::<Result<_>>()?;
    ensure!(
        keys.iter().all(|key| *key == keys[0]),
        "it holds several different keys: keep only the one to trust"
    );
    keys.into_iter().next().context("it is empty")
}

fn from_block(Block { label, bytes }: &Block) -> Result<PublicKey> {
    const SEQUENCE: u8 = 0x30;
    match label.as_deref() {
        Some(label) if label.contains("PRIVATE") => bail!("it holds a private key"),
        None if bytes.first() != Some(&SEQUENCE) => Ok(PublicKey::from_raw(bytes)?),
        None | Some("PUBLIC KEY" | "CERTIFICATE") => from_der(bytes),
        Some(label) => bail!("it holds a PEM block of type {:?}", label),
    }
}

fn from_der(der: &[u8]) -> Result<PublicKey> {
    let info = match Certificate::from_der(der) {
        Ok(certificate) => certificate.tbs_certificate().subject_public_key_info().clone(),
        Err(_) => SubjectPublicKeyInfoOwned::from_der(der).map_err(|error| {
            anyhow!("it is neither a whole SubjectPublicKeyInfo nor a whole certificate ({error})")
        })?,
    };
    let algorithm = info.algorithm.oid;
    ensure!(algorithm == HSS, "its algorithm, {algorithm}, is not one that pqmote has");
    let key =
        info.subject_public_key.as_bytes().context("its key is not a whole number of bytes")?;
    // RFC 8708, which RFC 9708 replaced, could be read as wrapping the key once more.
    let key = <&OctetStringRef>::from_der(key).map_or(key, |wrapped| wrapped.as_bytes());
    Ok(PublicKey::new(key, Form::Hss)?)
}

fn subject_public_key_info(key: &PublicKey) -> Result<SubjectPublicKeyInfoOwned> {
    ensure!(key.form == Form::Hss, "no standard defines PEM or DER for a bare LMS key");
    Ok(SubjectPublicKeyInfoOwned {
        algorithm: AlgorithmIdentifier { oid: HSS, parameters: None },
        subject_public_key: BitString::from_bytes(key.as_bytes())?,
    })
}

pub fn to_der(key: &PublicKey) -> Result<Vec<u8>> {
    Ok(subject_public_key_info(key)?.to_der()?)
}

pub fn to_pem(key: &PublicKey) -> Result<Vec<u8>> {
    Ok(subject_public_key_info(key)?.to_pem(LineEnding::LF)?.into())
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
