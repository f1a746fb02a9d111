//! ML-DSA vectors: NIST's ACVP files, PEM files in the forms of RFC 9881, and the COSE examples.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;
use x509_cert::Certificate;
use x509_cert::der::{DecodePem, Encode};
use x509_cert::spki::{ObjectIdentifier, SubjectPublicKeyInfoOwned};

use super::Hex;
use super::mlkem::private_key;

/// Values that belong together. Whatever can be computed from some must equal the others.
#[derive(Debug, Default)]
pub struct Case {
    /// Where it stands in its file.
    pub name: String,
    /// The parameter set, such as `ML-DSA-44`.
    pub set: String,
    /// The private key's seed.
    pub seed: Option<Vec<u8>>,
    /// The expanded private key.
    pub expanded: Option<Vec<u8>>,
    /// The public key.
    pub public_key: Option<Vec<u8>>,
    /// A signature, with what it signs.
    pub signed: Option<Signed>,
    /// Whether the signature, or the private key if there is no signature, must be refused.
    pub is_bad: bool,
}

/// A signature and its inputs.
#[derive(Debug)]
pub struct Signed {
    /// What is signed.
    pub input: Input,
    /// The signature.
    pub signature: Vec<u8>,
    /// How to make it again, where the file says.
    pub randomness: Option<Randomness>,
}

/// The signer's `rnd`.
#[derive(Debug)]
pub enum Randomness {
    /// None is drawn.
    Deterministic,
    /// These bytes are drawn.
    Hedged(Vec<u8>),
}

/// The four interfaces of FIPS 204.
#[derive(Debug)]
#[expect(missing_docs, reason = "the fields are the values of FIPS 204")]
pub enum Input {
    /// ML-DSA.
    Pure { message: Vec<u8>, context: Vec<u8> },
    /// HashML-DSA, with ACVP's name for the hash function.
    PreHash { function: String, message: Vec<u8>, context: Vec<u8> },
    /// The formatted message M′.
    Internal(Vec<u8>),
    /// μ.
    Mu(Vec<u8>),
}

/// The cases in a file, or `None` if it is not a vector file.
pub fn read(path: &Path) -> Result<Option<Vec<Case>>> {
    let case = match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => {
            let json: Value = serde_json::from_slice(&fs::read(path)?)?;
            match json.get("testGroups") {
                Some(groups) => return acvp(Vec::deserialize(groups)?).map(Some),
                None if json.get("raw_signature").is_some() => cose(Cose::deserialize(json)?)?,
                None => return Ok(None),
            }
        }
        Some("pub") => public_key_file(path)?,
        Some("crt") => certificate(path)?,
        Some("priv") => private_key_file(path)?,
        _ => return Ok(None),
    };
    Ok(Some(vec![case]))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Group {
    parameter_set: String,
    signature_interface: Option<String>,
    pre_hash: Option<String>,
    deterministic: Option<bool>,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    tc_id: u32,
    test_passed: Option<bool>,
    hash_alg: Option<String>,
    seed: Option<Hex>,
    sk: Option<Hex>,
    pk: Option<Hex>,
    message: Option<Hex>,
    context: Option<Hex>,
    mu: Option<Hex>,
    rnd: Option<Hex>,
    signature: Option<Hex>,
}

fn bytes(field: &Option<Hex>) -> Option<Vec<u8>> {
    field.clone().map(|hex| hex.0)
}

fn acvp(groups: Vec<Group>) -> Result<Vec<Case>> {
    let case = |group: &Group, test: &Test| {
        let name = format!("tcId {}", test.tc_id);
        let signed = bytes(&test.signature).map(|signature| signed(group, test, signature));
        Ok(Case {
            signed: signed.transpose().context(name.clone())?,
            name,
            set: group.parameter_set.clone(),
            seed: bytes(&test.seed),
            // A verification case may carry a private key, which it does not test.
            expanded: bytes(&test.sk).filter(|_| test.test_passed.is_none()),
            public_key: bytes(&test.pk),
            is_bad: test.test_passed == Some(false),
        })
    };
    groups.iter().flat_map(|group| group.tests.iter().map(move |test| case(group, test))).collect()
}

fn signed(group: &Group, test: &Test, signature: Vec<u8>) -> Result<Signed> {
    let message = bytes(&test.message).context("no `message`");
    let context = bytes(&test.context).unwrap_or_default();
    let input = match (group.signature_interface.as_deref(), group.pre_hash.as_deref()) {
        (Some("external"), Some("preHash")) => {
            let function = test.hash_alg.clone().context("no `hashAlg`")?;
            Input::PreHash { function, message: message?, context }
        }
        (Some("external"), _) => Input::Pure { message: message?, context },
        _ => match bytes(&test.mu) {
            Some(mu) => Input::Mu(mu),
            None => Input::Internal(message?),
        },
    };
    let randomness = match group.deterministic {
        Some(true) => Some(Randomness::Deterministic),
        Some(false) => Some(Randomness::Hedged(bytes(&test.rnd).context("no `rnd`")?)),
        None => None,
    };
    Ok(Signed { input, signature, randomness })
}

#[derive(Deserialize)]
struct Cose {
    r#priv: Hex,
    raw_public_key: Hex,
    raw_to_be_signed: Hex,
    raw_signature: Hex,
}

fn cose(example: Cose) -> Result<Case> {
    let set = match example.raw_public_key.0.len() {
        1312 => "ML-DSA-44",
        1952 => "ML-DSA-65",
        2592 => "ML-DSA-87",
        len => bail!("no public key has {len} bytes"),
    };
    Ok(Case {
        name: "COSE_Sign1".into(),
        set: set.into(),
        seed: Some(example.r#priv.0),
        public_key: Some(example.raw_public_key.0),
        signed: Some(pure(example.raw_to_be_signed.0, example.raw_signature.0)),
        ..Case::default()
    })
}

fn pure(message: Vec<u8>, signature: Vec<u8>) -> Signed {
    Signed { input: Input::Pure { message, context: Vec::new() }, signature, randomness: None }
}

fn named(name: &str, algorithm: ObjectIdentifier) -> Result<Case> {
    let size = match algorithm.to_string().as_str() {
        "2.16.840.1.101.3.4.3.17" => 44,
        "2.16.840.1.101.3.4.3.18" => 65,
        "2.16.840.1.101.3.4.3.19" => 87,
        other => bail!("{other} is not ML-DSA"),
    };
    Ok(Case { name: name.into(), set: format!("ML-DSA-{size}"), ..Case::default() })
}

fn of_public_key(name: &str, info: &SubjectPublicKeyInfoOwned) -> Result<Case> {
    let public_key = Some(info.subject_public_key.raw_bytes().into());
    Ok(Case { public_key, ..named(name, info.algorithm.oid)? })
}

fn public_key_file(path: &Path) -> Result<Case> {
    of_public_key("public key", &DecodePem::from_pem(fs::read(path)?)?)
}

fn certificate(path: &Path) -> Result<Case> {
    let certificate = Certificate::from_pem(fs::read(path)?)?;
    let body = certificate.tbs_certificate();
    let signed = Some(pure(body.to_der()?, certificate.signature().raw_bytes().into()));
    Ok(Case { signed, ..of_public_key("self-signed certificate", body.subject_public_key_info())? })
}

/// A good key's public key is in the file named after its set. A bad key's name starts with `bad`.
fn private_key_file(path: &Path) -> Result<Case> {
    let (algorithm, key) = private_key(path)?;
    let mut case = Case { seed: key.seed, expanded: key.expanded, ..named("key", algorithm)? };
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let beside = path.with_file_name(format!("{}.pub", case.set));
    case.is_bad = file.starts_with("bad");
    if file.starts_with(&case.set) && beside.is_file() {
        case.public_key = public_key_file(&beside)?.public_key;
    }
    Ok(case)
}
