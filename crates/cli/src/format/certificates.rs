//! X.509 certificates, and keys to pin.

use anyhow::{Context, Result, ensure};
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::spki::SubjectPublicKeyInfoOwned;

use super::text::{self, Block};
use super::{der, public_key};

/// Each certificate in the file, in DER. A key may share the file, as servers often have it.
pub fn decode(file: &[u8]) -> Result<Vec<Vec<u8>>> {
    let blocks = text::decode(file, |_| false)?;
    let is_key = |label: &str| label.contains("PRIVATE KEY") || label.ends_with(" PARAMETERS");
    let others = blocks.into_iter().filter(|block| !block.label.as_deref().is_some_and(is_key));
    let check = |(number, Block { label, bytes, .. })| {
        let label = label.unwrap_or_else(|| "CERTIFICATE".into());
        ensure!(label == "CERTIFICATE", "it holds a PEM block of type {label:?}");
        ensure!(!der::is_private_key(&bytes), "it is a private key, or a PKCS #12 bundle");
        parse(&bytes).with_context(|| format!("its certificate {number} is not valid DER"))?;
        Ok(bytes)
    };
    let all: Vec<_> = (1..).zip(others).map(check).collect::<Result<_>>()?;
    ensure!(!all.is_empty(), "it holds a private key and no certificate");
    Ok(all)
}

/// Some roots in use have a serial number that RFC 5280 forbids, which does no harm.
pub type Parsed = x509_cert::certificate::CertificateInner<x509_cert::certificate::Raw>;

pub fn parse(der: &[u8]) -> Result<Parsed> {
    Ok(Parsed::from_der(der)?)
}

/// The key of the file's first certificate, or the one public key that it is.
pub fn decode_pin(file: &[u8]) -> Result<SubjectPublicKeyInfoOwned> {
    let blocks = text::decode(file, |_| true).unwrap_or_default();
    let in_der = |Block { bytes, .. }: &Block| match Certificate::from_der(bytes) {
        Ok(certificate) => Some(certificate.tbs_certificate().subject_public_key_info().clone()),
        Err(_) => SubjectPublicKeyInfoOwned::from_der(bytes).ok(),
    };
    match blocks.iter().find_map(in_der) {
        Some(key) => Ok(key),
        None => Ok(Decode::from_der(&der::encode_public_key(&public_key::decode(file)?)?)?),
    }
}
