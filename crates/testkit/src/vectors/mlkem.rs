//! ML-KEM vectors: NIST's ACVP files, and PEM files in the forms of RFC 9935.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use x509_cert::Certificate;
use x509_cert::der::asn1::{AnyRef, OctetStringRef};
use x509_cert::der::{self, Decode, DecodePem, Reader, Tag, Tagged};
use x509_cert::spki::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoOwned};

use super::Hex;

/// One case of a file.
#[derive(Debug)]
pub struct Case {
    /// Where it stands in its file.
    pub name: String,
    /// The parameter set, such as `ML-KEM-768`.
    pub set: String,
    /// What to check.
    pub check: Check,
}

/// A private key in either form, or in both.
#[derive(Debug)]
pub struct PrivateKey {
    /// `d`, then `z`.
    pub seed: Option<Vec<u8>>,
    /// The long form.
    pub expanded: Option<Vec<u8>>,
}

/// Inputs, and the results to expect.
#[derive(Debug)]
#[expect(missing_docs, reason = "the fields are the values of FIPS 203")]
pub enum Check {
    /// A seed gives both keys.
    KeyGeneration { seed: Vec<u8>, public_key: Vec<u8>, expanded: Vec<u8> },
    /// A public key and a message give a ciphertext and a secret.
    Encapsulation { public_key: Vec<u8>, message: Vec<u8>, ciphertext: Vec<u8>, shared: Vec<u8> },
    /// A private key and a ciphertext give a secret.
    Decapsulation {
        key: PrivateKey,
        public_key: Option<Vec<u8>>,
        ciphertext: Vec<u8>,
        shared: Vec<u8>,
    },
    /// The input check of section 7.2.
    PublicKey { key: Vec<u8>, valid: bool },
    /// The input check of section 7.3.
    ExpandedKey { key: Vec<u8>, valid: bool },
    /// A private key to check in full, with the public key from the file beside it.
    KeyFile { key: PrivateKey, public_key: Option<Vec<u8>>, valid: bool },
}

/// The cases in a file, or `None` if its name is not that of a vector file.
pub fn read(path: &Path) -> Result<Option<Vec<Case>>> {
    let one = |name: &str, (set, check)| Some(vec![Case { name: name.into(), set, check }]);
    let public = |(set, key)| (set, Check::PublicKey { key, valid: true });
    Ok(match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => Some(acvp(&fs::read_to_string(path)?)?),
        Some("pub") => one("public key", public(public_key_file(path)?)),
        Some("crt") => {
            let certificate = Certificate::from_pem(fs::read(path)?)?;
            let key = public_key(certificate.tbs_certificate().subject_public_key_info())?;
            one("certificate", public(key))
        }
        Some("priv") => one("private key", private_key_file(path)?),
        _ => None,
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    test_groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Group {
    parameter_set: String,
    function: Option<String>,
    /// Older revisions give one private key per group.
    dk: Option<Hex>,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    tc_id: u32,
    test_passed: Option<bool>,
    d: Option<Hex>,
    z: Option<Hex>,
    ek: Option<Hex>,
    dk: Option<Hex>,
    m: Option<Hex>,
    c: Option<Hex>,
    k: Option<Hex>,
}

fn acvp(json: &str) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for Group { parameter_set, function, dk, tests } in
        serde_json::from_str::<File>(json)?.test_groups
    {
        for mut test in tests {
            let name = format!("tcId {}", test.tc_id);
            test.dk = test.dk.or_else(|| dk.clone());
            let check = acvp_check(function.as_deref(), test).with_context(|| name.clone())?;
            cases.push(Case { name, set: parameter_set.clone(), check });
        }
    }
    Ok(cases)
}

fn acvp_check(function: Option<&str>, test: Test) -> Result<Check> {
    let need =
        |field: Option<Hex>, name| field.map(|hex| hex.0).with_context(|| format!("no `{name}`"));
    let seed = test.d.zip(test.z).map(|(d, z)| [d.0, z.0].concat());
    let valid = test.test_passed.context("no `testPassed`");
    Ok(match function {
        None => Check::KeyGeneration {
            seed: seed.context("no `d` and `z`")?,
            public_key: need(test.ek, "ek")?,
            expanded: need(test.dk, "dk")?,
        },
        Some("encapsulation") => Check::Encapsulation {
            public_key: need(test.ek, "ek")?,
            message: need(test.m, "m")?,
            ciphertext: need(test.c, "c")?,
            shared: need(test.k, "k")?,
        },
        Some("decapsulation") => Check::Decapsulation {
            key: PrivateKey { seed, expanded: test.dk.map(|hex| hex.0) },
            public_key: test.ek.map(|hex| hex.0),
            ciphertext: need(test.c, "c")?,
            shared: need(test.k, "k")?,
        },
        Some("encapsulationKeyCheck") => {
            Check::PublicKey { key: need(test.ek, "ek")?, valid: valid? }
        }
        Some("decapsulationKeyCheck") => {
            Check::ExpandedKey { key: need(test.dk, "dk")?, valid: valid? }
        }
        Some(other) => bail!("unknown function `{other}`"),
    })
}

fn set_of(algorithm: ObjectIdentifier) -> Result<String> {
    Ok(match algorithm.to_string().strip_prefix("2.16.840.1.101.3.4.4.") {
        Some("1") => "ML-KEM-512".into(),
        Some("2") => "ML-KEM-768".into(),
        Some("3") => "ML-KEM-1024".into(),
        _ => bail!("{algorithm} is not ML-KEM"),
    })
}

fn public_key(info: &SubjectPublicKeyInfoOwned) -> Result<(String, Vec<u8>)> {
    Ok((set_of(info.algorithm.oid)?, info.subject_public_key.raw_bytes().into()))
}

fn public_key_file(path: &Path) -> Result<(String, Vec<u8>)> {
    public_key(&SubjectPublicKeyInfoOwned::from_pem(fs::read(path)?)?)
}

/// `NAME-FORM.priv` belongs to `NAME.pub`. A name that starts with `bad` marks an inconsistent key.
fn private_key_file(path: &Path) -> Result<(String, Check)> {
    let (_, document) = der::pem::decode_vec(&fs::read(path)?).map_err(der::Error::from)?;
    let (algorithm, choice) = AnyRef::from_der(&document)?.sequence(|fields| {
        let _version: u8 = fields.decode()?;
        let algorithm: AlgorithmIdentifierRef<'_> = fields.decode()?;
        der::Result::Ok((
            algorithm.oid,
            AnyRef::from_der(fields.decode::<&OctetStringRef>()?.as_bytes())?,
        ))
    })?;
    let key = match choice.tag() {
        Tag::OctetString => PrivateKey { seed: None, expanded: Some(choice.value().into()) },
        Tag::Sequence => choice.sequence(|both| {
            let mut next =
                || both.decode::<&OctetStringRef>().map(|part| Some(part.as_bytes().into()));
            der::Result::Ok(PrivateKey { seed: next()?, expanded: next()? })
        })?,
        tag if tag.is_context_specific() => {
            PrivateKey { seed: Some(choice.value().into()), expanded: None }
        }
        tag => bail!("a private key cannot be a {tag}"),
    };

    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.rsplit_once('-').map_or(&*stem, |(name, _)| name);
    let beside = Some(path.with_file_name(format!("{name}.pub"))).filter(|path| path.is_file());
    let public_key = beside.map(|path| public_key_file(&path)).transpose()?.map(|(_, key)| key);
    Ok((set_of(algorithm)?, Check::KeyFile { key, public_key, valid: !stem.starts_with("bad") }))
}
