//! The envelopes of the SUIT manifest draft, and the COSE examples of RFC 8778 and of ML-DSA.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use x509_cert::der::DecodePem;
use x509_cert::spki::SubjectPublicKeyInfoOwned;

use super::Hex;

/// An envelope, and what is known of it.
pub struct Case {
    /// Its file's name.
    pub name: String,
    /// The envelope.
    pub envelope: Vec<u8>,
    /// The P-256 key of its signature, as SEC 1 encodes it.
    pub public_key: Vec<u8>,
    /// Whether it has a signature.
    pub is_signed: bool,
    /// The SHA-256 of its manifest, if that is stated.
    pub manifest_digest: Option<Vec<u8>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Examples {
    public_key_sec1: Hex,
    cases: Vec<Example>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Example {
    file: String,
    envelope: Hex,
    manifest_digest: Hex,
    signed: bool,
}

fn json(path: &Path) -> Result<Value> {
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    Ok(if is_json { serde_json::from_slice(&fs::read(path)?)? } else { Value::Null })
}

/// The envelopes in a file, or `None` if it holds none, or no file beside it has their key.
pub fn read(path: &Path) -> Result<Option<Vec<Case>>> {
    if path.extension().is_some_and(|extension| extension == "suit") {
        let Some(public_key) = key_beside(path)? else { return Ok(None) };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (envelope, is_signed) = (fs::read(path)?, !name.contains("unsigned"));
        return Ok(Some(vec![Case {
            name,
            envelope,
            public_key,
            is_signed,
            manifest_digest: None,
        }]));
    }
    let json = json(path)?;
    if json.get("publicKeySec1").is_none() {
        return Ok(None);
    }
    let Examples { public_key_sec1, cases } = Examples::deserialize(json)?;
    let case = |example: Example| Case {
        name: example.file,
        envelope: example.envelope.0,
        public_key: public_key_sec1.0.clone(),
        is_signed: example.signed,
        manifest_digest: Some(example.manifest_digest.0),
    };
    Ok(Some(cases.into_iter().map(case).collect()))
}

fn key_beside(path: &Path) -> Result<Option<Vec<u8>>> {
    let (pem, examples) =
        (path.with_file_name("public_key.pem"), path.with_file_name("examples.json"));
    Ok(if pem.exists() {
        let info = SubjectPublicKeyInfoOwned::from_pem(fs::read(pem)?)?;
        Some(info.subject_public_key.raw_bytes().into())
    } else if examples.exists() {
        Some(Examples::deserialize(json(&examples)?)?.public_key_sec1.0)
    } else {
        None
    })
}

/// A signed COSE message, which carries its payload.
pub struct Cose {
    /// The tagged structure.
    pub message: Vec<u8>,
    /// The raw public key.
    pub public_key: Vec<u8>,
    /// The `Sig_structure`, which ends with the payload.
    pub to_be_signed: Vec<u8>,
}

/// The COSE example in a file, or `None` if it is not one.
pub fn read_cose(path: &Path) -> Result<Option<Cose>> {
    // The scheme's own suite reports a file that is not JSON. Its large files are not parsed twice.
    let is_small = fs::metadata(path)?.len() < 1 << 18;
    let Some(json) = is_small.then(|| json(path).ok()).flatten() else { return Ok(None) };
    let bytes = |pointers: &[&str]| {
        let found = pointers.iter().find_map(|pointer| json.pointer(pointer));
        found.map(|value| Hex::deserialize(value).map(|hex| hex.0)).transpose()
    };
    let Some(message) = bytes(&["/sign1", "/output/cbor"])? else { return Ok(None) };
    let keys = ["/raw_public_key", "/input/sign0/key/public", "/input/sign/signers/0/key/public"];
    let signed = [
        "/raw_to_be_signed",
        "/intermediates/ToBeSign_hex",
        "/intermediates/signers/0/ToBeSign_hex",
    ];
    Ok(Some(Cose {
        message,
        public_key: bytes(&keys)?.context("no public key")?,
        to_be_signed: bytes(&signed)?.context("no bytes to be signed")?,
    }))
}
