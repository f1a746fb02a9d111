//! Every scheme that the engine has.

use anyhow::Result;
use pqmote_tls::{Algorithm, Scheme, SchemeId};
use x509_cert::der::Encode;
use x509_cert::spki::AlgorithmIdentifierOwned;

pub struct Row {
    pub algorithm: Algorithm,
    pub scheme: Scheme,
    /// None if it is for a CA only.
    pub handshake: Option<SchemeId>,
}

macro_rules! rows {
    ($($algorithm:ident $constant:ident,)* ; $($ca_algorithm:ident $ca_constant:ident,)*) => {&[
        $(Row { algorithm: Algorithm::$algorithm, scheme: Scheme::$constant, handshake: Some(SchemeId::$constant) },)*
        $(Row { algorithm: Algorithm::$ca_algorithm, scheme: Scheme::$ca_constant, handshake: None },)*
    ]};
}

/// Most preferred first.
pub const ALL: &[Row] = rows! {
    MlDsa44 ML_DSA_44,
    MlDsa65 ML_DSA_65,
    MlDsa87 ML_DSA_87,
    Ed25519 ED25519,
    P256 P256,
    P384 P384,
    RsaPssSha256 RSA_PSS_SHA256,
    RsaPssSha384 RSA_PSS_SHA384,
    RsaPssSha512 RSA_PSS_SHA512,
    ; // For a CA only.
    Lms LMS_ANY_HASH,
    SlhDsaSha2_128s SLH_DSA_SHA2_128S,
    P256Sha384 P256_SHA384,
    P384Sha256 P384_SHA256,
    P384Sha512 P384_SHA512,
    RsaPkcs1Sha256 RSA_PKCS1_SHA256,
    RsaPkcs1Sha384 RSA_PKCS1_SHA384,
    RsaPkcs1Sha512 RSA_PKCS1_SHA512,
};

/// With no `signature`, it is what such a key signs a handshake with.
pub fn algorithm(
    key: &AlgorithmIdentifierOwned,
    signature: Option<&AlgorithmIdentifierOwned>,
) -> Result<Algorithm> {
    let content = |it: &AlgorithmIdentifierOwned| {
        anyhow::Ok([it.oid.to_der()?, it.parameters.to_der()?].concat())
    };
    Ok(Algorithm::of(&content(key)?, signature.map(content).transpose()?.as_deref()))
}

pub fn row(algorithm: Algorithm) -> Option<&'static Row> {
    ALL.iter().find(|row| row.algorithm == algorithm)
}

impl Row {
    pub fn constant_and_feature(&self) -> (&'static str, &'static str) {
        self.algorithm.constant_and_feature().expect("each row has a constant")
    }
}
