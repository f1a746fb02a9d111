//! Keys of every scheme that both we and OpenSSL hold, with OpenSSL's certificates for them.

use std::fs;

use anyhow::Result;
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, SeedKey};
use pqmote::sig::{ed25519, p256};
use pqmote_tls::{Identity, Pin, Scheme, SchemeId};

use super::openssl::OpenSsl;

enum Key {
    MlDsa44(Box<SeedKey<MlDsa44>>),
    MlDsa65(Box<SeedKey<MlDsa65>>),
    MlDsa87(Box<SeedKey<MlDsa87>>),
    Ed25519(Box<ed25519::SigningKey>),
    P256(p256::SigningKey),
}

/// A key that both we and OpenSSL have, with its certificate.
pub struct Party {
    key: Key,
    scheme: Scheme,
    public: Vec<u8>,
    pub certificate: Vec<u8>,
}

impl Party {
    pub fn new(
        openssl: &OpenSsl,
        name: &str,
        scheme: SchemeId,
        issuer: Option<&str>,
    ) -> Result<Self> {
        let seed = [name.as_bytes()[0]; 32];
        let ml_dsa = |arc| {
            let head = b"\x30\x34\x02\x01\x00\x30\x0B\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03";
            [&head[..], &[arc, 4, 0x22, 0x80, 0x20], &seed].concat()
        };
        let (key, scheme, public_len, der) = match scheme {
            SchemeId::ML_DSA_44 => (
                Key::MlDsa44(SeedKey::from_seed(&seed).into()),
                Scheme::ML_DSA_44,
                1312,
                ml_dsa(17),
            ),
            SchemeId::ML_DSA_65 => (
                Key::MlDsa65(SeedKey::from_seed(&seed).into()),
                Scheme::ML_DSA_65,
                1952,
                ml_dsa(18),
            ),
            SchemeId::ML_DSA_87 => (
                Key::MlDsa87(SeedKey::from_seed(&seed).into()),
                Scheme::ML_DSA_87,
                2592,
                ml_dsa(19),
            ),
            SchemeId::ED25519 => {
                let head = b"\x30\x2E\x02\x01\x00\x30\x05\x06\x03\x2B\x65\x70\x04\x22\x04\x20";
                let key = Key::Ed25519(ed25519::SigningKey::from_bytes(&seed)?.into());
                (key, Scheme::ED25519, 32, [&head[..], &seed].concat())
            }
            _ => {
                let curve = b"\xA0\x0A\x06\x08\x2A\x86\x48\xCE\x3D\x03\x01\x07";
                let der = [&b"\x30\x31\x02\x01\x01\x04\x20"[..], &seed, curve].concat();
                (Key::P256(p256::SigningKey::from_bytes(&seed)?), Scheme::P256, 65, der)
            }
        };
        fs::write(openssl.path("key.der"), der)?;
        openssl.run(&format!("pkey -in key.der -out {name}.key"))?;
        let spki = openssl.run(&format!("pkey -in {name}.key -pubout -outform der"))?;
        let public = spki[spki.len() - public_len..].to_vec();
        Ok(Self { key, scheme, public, certificate: openssl.certify(name, issuer)? })
    }

    pub fn pin(&self) -> Pin<'_> {
        Pin::new(self.scheme, &self.public)
    }

    pub fn identity<'a>(&'a mut self, is_raw: bool, chain: &'a mut [&'a [u8]; 1]) -> Identity<'a> {
        *chain = [&self.certificate];
        macro_rules! with {
            ($key:expr) => {
                if is_raw {
                    Identity::raw_key($key, &self.public)
                } else {
                    Identity::x509($key, chain)
                }
            };
        }
        match &mut self.key {
            Key::MlDsa44(key) => with!(&mut **key),
            Key::MlDsa65(key) => with!(&mut **key),
            Key::MlDsa87(key) => with!(&mut **key),
            Key::Ed25519(key) => with!(&mut **key),
            Key::P256(key) => with!(key),
        }
    }
}

pub struct Parties {
    pub ca: Party,
    pub ours: Party,
    pub theirs: Party,
}

impl Parties {
    pub fn new(openssl: &OpenSsl, scheme: SchemeId) -> Result<Self> {
        Ok(Self {
            ca: Party::new(openssl, "ca", scheme, None)?,
            ours: Party::new(openssl, "ours", scheme, Some("ca"))?,
            theirs: Party::new(openssl, "theirs", scheme, Some("ca"))?,
        })
    }
}
