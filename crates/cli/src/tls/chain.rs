//! What a server's certificates say.

use anyhow::Result;
use pqmote_tls::Algorithm;
use serde_json::{Value, json};
use x509_cert::spki::AlgorithmIdentifierOwned;

use super::schemes;
use crate::format::certificates::{Parsed, parse};

/// One certificate, whether or not it was accepted.
pub fn describe(der: &[u8]) -> Value {
    let Ok(certificate) = parse(der) else { return json!({ "bytes": der.len() }) };
    let content = certificate.tbs_certificate();
    let key = &content.subject_public_key_info().algorithm;
    json!({
        "subject": content.subject().to_string(),
        "issuer": content.issuer().to_string(),
        "key": key_name(key),
        "not_before": content.validity().not_before.to_string(),
        "not_after": content.validity().not_after.to_string(),
        "bytes": der.len(),
    })
}

fn key_name(key: &AlgorithmIdentifierOwned) -> String {
    let name = match schemes::algorithm(key, None) {
        Ok(Algorithm::MlDsa44) => "ML-DSA-44",
        Ok(Algorithm::MlDsa65) => "ML-DSA-65",
        Ok(Algorithm::MlDsa87) => "ML-DSA-87",
        Ok(Algorithm::Lms) => "LMS",
        Ok(Algorithm::SlhDsaSha2_128s) => "SLH-DSA-SHA2-128s",
        Ok(Algorithm::Ed25519) => "Ed25519",
        Ok(Algorithm::P256) => "P-256",
        Ok(Algorithm::P384) => "P-384",
        Ok(Algorithm::RsaPssSha256) => "RSA",
        _ => return key.oid.to_string(),
    };
    name.into()
}

/// The way from a server's own certificate to an anchor.
#[derive(Default)]
pub struct Path {
    /// The anchors that have the last issuer's name.
    pub anchors: Vec<String>,
    /// Of each signature on the way.
    pub algorithms: Vec<Algorithm>,
}

impl Path {
    /// The engine has accepted `chain`, so names are enough to find the way again.
    pub fn find(chain: &[Vec<u8>], anchors: &[Vec<u8>]) -> Result<Self> {
        let parse_all =
            |all: &[Vec<u8>]| Vec::from_iter(all.iter().filter_map(|der| parse(der).ok()));
        let (mut rest, trusted, mut path) = (parse_all(chain), parse_all(anchors), Self::default());
        let mut next = vec![parse(&chain[0])?];
        if anchors.contains(&chain[0]) {
            path.anchors.push(next.remove(0).tbs_certificate().subject().to_string());
        }
        while let Some(subject) = next.pop() {
            let is_issuer =
                |it: &Parsed| it.tbs_certificate().subject() == subject.tbs_certificate().issuer();
            let mut issuers = Vec::from_iter(trusted.iter().filter(|it| is_issuer(it)).cloned());
            path.anchors
                .extend(issuers.iter().map(|it| it.tbs_certificate().subject().to_string()));
            if issuers.is_empty() {
                issuers.extend(rest.extract_if(.., |it| is_issuer(it)));
                next.extend(issuers.clone());
            }
            for issuer in issuers {
                let key = &issuer.tbs_certificate().subject_public_key_info().algorithm;
                path.algorithms.push(schemes::algorithm(key, Some(subject.signature_algorithm()))?);
            }
        }
        Ok(path)
    }
}
