//! LMS vectors: NIST's ACVP layout, the RFCs' examples, the COSE examples and a certificate.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use pqmote_core::hash::HashFunction;
use pqmote_lms::{Form, Height, KeyInfo, Level, Params, SignatureInfo, Width};
use serde::Deserialize;
use serde_json::Value;
use x509_cert::Certificate;
use x509_cert::der::{DecodePem, Encode};

use super::Hex;

/// One public key, and what a file says about it.
#[derive(Debug)]
pub struct Case {
    /// Where it stands in its file.
    pub name: String,
    /// The encoding of the key and its signatures.
    pub form: Form,
    /// The public key.
    pub public_key: Vec<u8>,
    /// What the key and the signatures come from, where that is given.
    pub secret: Option<SecretKey>,
    /// Its signatures. With none, this is a key generation case.
    pub signatures: Vec<Signed>,
}

/// The secret of a single tree.
#[derive(Debug)]
pub struct SecretKey {
    /// Its hash.
    pub hash: HashFunction,
    /// Its shape.
    pub params: Params,
    /// `I`.
    pub identifier: [u8; 16],
    /// `SEED`.
    pub seed: Vec<u8>,
}

/// A message and a signature.
#[derive(Debug)]
pub struct Signed {
    /// The message.
    pub message: Vec<u8>,
    /// The signature.
    pub signature: Vec<u8>,
    /// Whether it must verify.
    pub valid: bool,
    /// The leaf to sign with, where the file gives it apart from the signature.
    pub leaf: Option<u32>,
    /// The randomiser, where it is not derived from the seed.
    pub randomiser: Option<Vec<u8>>,
}

impl Signed {
    fn valid(message: Vec<u8>, signature: Vec<u8>) -> Self {
        Self { message, signature, valid: true, leaf: None, randomiser: None }
    }
}

impl Case {
    fn public(name: &str, public_key: Vec<u8>, signed: Signed) -> Self {
        Self {
            name: name.into(),
            form: Form::Hss,
            public_key,
            secret: None,
            signatures: vec![signed],
        }
    }

    /// Adds `seed`, with the parameters and the identifier that the public key states.
    fn with_seed(mut self, seed: Vec<u8>) -> Result<Self> {
        let KeyInfo { hash, top, identifier, .. } = KeyInfo::parse(&self.public_key, self.form)?;
        let params = if self.form == Form::Bare { Params::bare(top) } else { Params::single(top) };
        self.secret = Some(SecretKey { hash, params, identifier, seed });
        Ok(self)
    }
}

/// The cases in a file, or `None` if it is in no layout known here.
pub fn read(path: &Path) -> Result<Option<Vec<Case>>> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("pem") => certificate(&fs::read(path)?).map(Some),
        Some("json") => {
            let json: Value = serde_json::from_slice(&fs::read(path)?)?;
            let layout = match ["testGroups", "cases", "intermediates", "tbsCertificate"]
                .map(|key| json.get(key).is_some())
            {
                [true, ..] => acvp,
                [_, true, ..] => rfc,
                [_, _, true, _] => cose,
                [.., true] => certificate_parts,
                _ => return Ok(None),
            };
            layout(json).map(Some)
        }
        _ => Ok(None),
    }
}

fn acvp(mut json: Value) -> Result<Vec<Case>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Group {
        tg_id: u32,
        lms_mode: String,
        lm_ots_mode: String,
        #[serde(flatten)]
        key: Key,
        tests: Vec<Test>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Test {
        tc_id: u32,
        #[serde(flatten)]
        key: Key,
        message: Option<Hex>,
        signature: Option<Hex>,
        test_passed: Option<bool>,
        q: Option<u32>,
    }
    #[derive(Deserialize, Clone)]
    #[serde(rename_all = "camelCase")]
    struct Key {
        public_key: Option<Hex>,
        seed: Option<Hex>,
        i: Option<Hex>,
    }

    let mut cases = Vec::new();
    for group in Vec::<Group>::deserialize(json["testGroups"].take())? {
        let case = |name, key: Key, signatures| -> Result<Case> {
            let secret = key.seed.zip(key.i).map(|(seed, i)| -> Result<_> {
                let (hash, level) = parameter_set(&group.lms_mode, &group.lm_ots_mode)
                    .with_context(|| format!("unknown set {}", group.lms_mode))?;
                let identifier = i.0.as_slice().try_into()?;
                Ok(SecretKey { hash, params: Params::bare(level), identifier, seed: seed.0 })
            });
            let public_key = key.public_key.context("no publicKey")?.0;
            Ok(Case { name, form: Form::Bare, public_key, secret: secret.transpose()?, signatures })
        };
        let mut of_group = Vec::new();
        for test in group.tests {
            let signed = test.message.zip(test.signature).map(|(message, signature)| Signed {
                valid: test.test_passed.unwrap_or(true),
                leaf: test.q,
                ..Signed::valid(message.0, signature.0)
            });
            if test.key.public_key.is_some() {
                cases.push(case(format!("tcId {}", test.tc_id), test.key, Vec::from_iter(signed))?);
            } else {
                of_group.push(signed.with_context(|| format!("tcId {} is empty", test.tc_id))?);
            }
        }
        if !of_group.is_empty() {
            cases.push(case(format!("tgId {}", group.tg_id), group.key, of_group)?);
        }
    }
    Ok(cases)
}

/// Reads names such as `LMS_SHAKE_M24_H10` and `LMOTS_SHAKE_N24_W4`.
fn parameter_set(tree: &str, one_time: &str) -> Option<(HashFunction, Level)> {
    let (family, height) = tree.rsplit_once("_H")?;
    let hash = match family {
        "LMS_SHA256_M32" => HashFunction::Sha256,
        "LMS_SHA256_M24" => HashFunction::Sha256_192,
        "LMS_SHAKE_M32" => HashFunction::Shake256,
        "LMS_SHAKE_M24" => HashFunction::Shake256_192,
        _ => return None,
    };
    let width = Width::new(one_time.rsplit_once("_W")?.1.parse().ok()?)?;
    Some((hash, Level::new(Height::new(height.parse().ok()?)?, width)))
}

fn rfc(mut json: Value) -> Result<Vec<Case>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Example {
        name: String,
        public_key: Hex,
        message: Hex,
        signature: Hex,
        #[serde(default)]
        private_keys: Vec<Tree>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Tree {
        level: usize,
        seed: Hex,
        lms_public_key: Hex,
    }

    let mut cases = Vec::new();
    for example in Vec::<Example>::deserialize(json["cases"].take())? {
        let (message, signature) = (&example.message.0, &example.signature.0);
        let whole = Case::public(
            &example.name,
            example.public_key.0,
            Signed::valid(message.clone(), signature.clone()),
        );
        if let [only] = &example.private_keys[..]
            && whole.public_key.starts_with(&[0, 0, 0, 1])
        {
            cases.push(whole.with_seed(only.seed.0.clone())?);
            continue;
        }
        cases.push(whole);

        // The examples' lower trees have seeds of their own, so each level is a bare LMS case.
        for tree in example.private_keys {
            let info = SignatureInfo::parse(signature, Form::Hss)?;
            let level = info.levels().get(tree.level).context("no such level")?;
            let mut signed =
                Signed::valid(level.child_key.unwrap_or(message).into(), level.signature.into());
            if tree.level > 0 {
                signed.randomiser = Some(stated_randomiser(&info, tree.level));
            }
            let name = format!("{}, level {}", example.name, tree.level);
            let case =
                Case { form: Form::Bare, ..Case::public(&name, tree.lms_public_key.0, signed) };
            cases.push(case.with_seed(tree.seed.0)?);
        }
    }
    Ok(cases)
}

fn stated_randomiser(info: &SignatureInfo<'_>, level: usize) -> Vec<u8> {
    info.levels()[level].signature[8..][..info.hash().output_len()].into()
}

fn cose(json: Value) -> Result<Vec<Case>> {
    let text = |pointers: &[&str]| {
        (pointers.iter().find_map(|pointer| json.pointer(pointer)?.as_str()))
            .with_context(|| format!("no {}", pointers[0]))
    };
    let public = text(&["/input/sign0/key/public", "/input/sign/signers/0/key/public"])?;
    let private = text(&["/input/sign0/key/private", "/input/sign/signers/0/key/private"])?;
    let message = text(&["/intermediates/ToBeSign_hex", "/intermediates/signers/0/ToBeSign_hex"])?;
    // The signature is the last byte string of the structure.
    let signature = text(&["/output/cbor_diag"])?.rsplit('\'').nth(1).context("no signature")?;
    let [_, _, _, seed, leaf, _] = private.split('|').collect::<Vec<_>>()[..] else {
        bail!("the private key is not levels|type|type|seed|leaf|identifier")
    };

    // The examples' `rng_stream` is not the randomiser that they were signed with.
    let signature = hex::decode(signature)?;
    let signed = Signed {
        leaf: Some(leaf.parse()?),
        randomiser: Some(stated_randomiser(&SignatureInfo::parse(&signature, Form::Hss)?, 0)),
        ..Signed::valid(hex::decode(message)?, signature)
    };
    Ok(vec![
        Case::public(text(&["/title"])?, hex::decode(public)?, signed)
            .with_seed(hex::decode(seed)?)?,
    ])
}

fn certificate_parts(json: Value) -> Result<Vec<Case>> {
    let field = |name| Hex::deserialize(&json[name]).map(|hex| hex.0).context(name);
    let signed = Signed::valid(field("tbsCertificate")?, field("signature")?);
    Ok(vec![Case::public("certificate", field("publicKey")?, signed)])
}

fn certificate(pem: &[u8]) -> Result<Vec<Case>> {
    let certificate = Certificate::from_pem(pem)?;
    let body = certificate.tbs_certificate();
    let key = body.subject_public_key_info().subject_public_key.raw_bytes();
    let signed = Signed::valid(body.to_der()?, certificate.signature().raw_bytes().into());
    Ok(vec![Case::public("self-signed certificate", key.into(), signed)])
}
