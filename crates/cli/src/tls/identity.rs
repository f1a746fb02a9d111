//! The client's certificate and key.

use anyhow::{Result, bail};
use pqmote::mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87};
use pqmote::sig::{ed25519, p256};
use pqmote_tls::Identity;

use crate::scheme::StatelessKey;
use crate::scheme::stateless::mldsa::expand;
use crate::scheme::stateless::{Secret, Stored, classical};

pub struct OwnIdentity {
    pub key: StatelessKey,
    pub chain: Vec<Vec<u8>>,
}

/// The key as the engine takes it.
pub enum Signer<'k> {
    MlDsa44(ExpandedKey<'k, MlDsa44>),
    MlDsa65(ExpandedKey<'k, MlDsa65>),
    MlDsa87(ExpandedKey<'k, MlDsa87>),
    Ed25519(Box<ed25519::SigningKey>),
    P256(p256::SigningKey),
}

impl OwnIdentity {
    /// An ML-DSA key is expanded into `room`.
    pub fn signer<'k>(&self, room: &'k mut Secret) -> Result<Signer<'k>> {
        let secret = &self.key.secret;
        macro_rules! ml_dsa {
            ($set:ident) => {{
                *room = expand::<$set>(secret)?;
                Signer::$set(ExpandedKey::new(room)?)
            }};
        }
        Ok(match self.key.scheme.name {
            "ml-dsa-44" => ml_dsa!(MlDsa44),
            "ml-dsa-65" => ml_dsa!(MlDsa65),
            "ml-dsa-87" => ml_dsa!(MlDsa87),
            "ed25519" => Signer::Ed25519(classical::Ed25519::decode(secret)?.into()),
            "p256" => Signer::P256(classical::P256::decode(secret)?),
            other => bail!("a key of {other} cannot sign a TLS handshake"),
        })
    }

    /// The feature of `pqmote` that has the key's scheme.
    pub fn feature(&self) -> &'static str {
        if self.key.scheme.name.starts_with("ml-dsa") { "ml-dsa" } else { self.key.scheme.name }
    }
}

impl Signer<'_> {
    pub fn identity<'a>(&'a mut self, chain: &'a [&'a [u8]]) -> Identity<'a> {
        match self {
            Self::MlDsa44(key) => Identity::x509(key, chain),
            Self::MlDsa65(key) => Identity::x509(key, chain),
            Self::MlDsa87(key) => Identity::x509(key, chain),
            Self::Ed25519(key) => Identity::x509(&mut **key, chain),
            Self::P256(key) => Identity::x509(key, chain),
        }
    }
}
