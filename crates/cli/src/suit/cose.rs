//! COSE_Sign1 with a detached payload (RFC 9052, sections 4.2 and 4.4).

use anyhow::{Context, Result, bail, ensure};
use minicbor::data::Tag;
use pqmote::lms::{Form, SignatureInfo};
use sha2::{Digest, Sha256};

use super::cbor::{Item, encoded};
use super::numbers;
use crate::scheme::PublicKey;

const SIGN1_TAG: u64 = 18;
const CONTEXT: &str = "Signature1";
const ALGORITHM: i64 = 1;
const KEY_ID: i64 = 4;

/// Each scheme that may sign an envelope, by its name in `--alg`. Falcon's are private-use numbers.
const ALGORITHMS: &[(i64, &str)] = &[
    (-46, "lms"),
    (-48, "ml-dsa-44"),
    (-49, "ml-dsa-65"),
    (-50, "ml-dsa-87"),
    (-65537, "falcon-512"),
    (-65538, "falcon-1024"),
    (-8, "ed25519"),
    (-7, "p256"),
];

/// Whether a file starts as a `Sig_structure` does.
pub fn is_to_be_signed(head: &[u8]) -> bool {
    head.starts_with(&encoded(|e| e.array(4)?.str(CONTEXT)))
}

/// A signature's protected header.
pub struct Header {
    pub algorithm: i64,
    pub key_id: Vec<u8>,
}

impl Header {
    /// Fails for a key that cannot sign an envelope.
    pub fn of(key: &PublicKey, key_id: Option<&[u8]>) -> Result<Self> {
        ensure!(
            !matches!(key, PublicKey::Lms(key) if key.form == Form::Bare),
            "it is a bare LMS key, and COSE takes only HSS (RFC 8778): make one without --bare"
        );
        let name = key.algorithm().name();
        let (algorithm, _) = (ALGORITHMS.iter().find(|(_, known)| *known == name))
            .with_context(|| format!("{name} is a research scheme, and signs no envelope"))?;
        let key_id = key_id.map_or_else(|| Sha256::digest(key.canonical())[..8].into(), Vec::from);
        Ok(Self { algorithm: *algorithm, key_id })
    }

    /// For a signature that is only supposed.
    pub fn stand_in() -> Self {
        Self { algorithm: ALGORITHMS[0].0, key_id: Vec::new() }
    }

    fn encode(&self) -> Vec<u8> {
        encoded(|e| e.map(2)?.i64(ALGORITHM)?.i64(self.algorithm)?.i64(KEY_ID)?.bytes(&self.key_id))
    }

    /// The `Sig_structure` for `payload`.
    pub fn to_be_signed(&self, payload: &[u8]) -> Vec<u8> {
        encoded(|e| e.array(4)?.str(CONTEXT)?.bytes(&self.encode())?.bytes(&[])?.bytes(payload))
    }

    /// The COSE_Sign1 that carries `signature`.
    pub fn block(&self, signature: &[u8]) -> Vec<u8> {
        encoded(|e| {
            e.tag(Tag::new(SIGN1_TAG))?.array(4)?.bytes(&self.encode())?;
            e.map(0)?.null()?.bytes(signature)
        })
    }
}

/// What a COSE_Sign1 says of itself.
pub struct Claim<'a> {
    pub algorithm: i128,
    pub key_id: Option<&'a [u8]>,
    pub signature: &'a [u8],
}

impl<'a> Claim<'a> {
    /// `None` for another COSE structure, such as a MAC.
    pub fn decode(block: &'a [u8]) -> Result<Option<Self>> {
        let Item::Tagged(SIGN1_TAG, content) = Item::decode(block)? else { return Ok(None) };
        let [protected, unprotected, _, signature] = content.array()? else {
            bail!("a COSE_Sign1 does not have four parts")
        };
        let protected = protected.unwrapped()?;
        let key_id = protected.get(KEY_ID).or(unprotected.get(KEY_ID));
        Ok(Some(Self {
            algorithm: protected.get(ALGORITHM).context("it names no algorithm")?.int()?,
            key_id: key_id.map(Item::bytes).transpose()?,
            signature: signature.bytes()?,
        }))
    }

    pub fn is_lms(&self) -> bool {
        self.algorithm_name() == "lms"
    }

    pub fn lms_index(&self) -> Option<u64> {
        SignatureInfo::parse(self.signature, Form::Hss).ok().filter(|_| self.is_lms())?.index()
    }

    pub fn algorithm_name(&self) -> String {
        numbers::name(ALGORITHMS, self.algorithm)
    }
}
