//! COSE_Sign1 with a detached payload (RFC 9052, sections 4.2 and 4.4).

use anyhow::{Context, Result, bail, ensure};
use minicbor::data::Tag;
use pqmote::lms::{Form, SignatureInfo};
use pqmote::suit::numbers::cose::{self, ALGORITHM, KEY_ID};
use sha2::{Digest, Sha256};

use super::cbor::{Item, encoded};
use crate::scheme::{Algorithm, PublicKey};

const SIGN1_TAG: u64 = cose::SIGN1_TAG as u64;
const CONTEXT: &str = "Signature1";

/// Whether a file starts as a `Sig_structure` does.
pub fn is_to_be_signed(head: &[u8]) -> bool {
    head.starts_with(&encoded(|e| e.array(4)?.str(CONTEXT)))
}

/// A signature's protected header.
pub struct Header {
    pub algorithm: i32,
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
        let algorithm = (key.algorithm().cose())
            .with_context(|| format!("{name} signs no envelope: a research scheme never does, and of SLH-DSA only slh-dsa-sha2-128s"))?;
        let key_id = key_id.map_or_else(|| Sha256::digest(key.canonical())[..8].into(), Vec::from);
        Ok(Self { algorithm, key_id })
    }

    /// For a signature that is only supposed.
    pub fn stand_in() -> Self {
        Self { algorithm: cose::HSS_LMS, key_id: Vec::new() }
    }

    fn encode(&self) -> Vec<u8> {
        encoded(|e| e.map(2)?.u8(ALGORITHM)?.i32(self.algorithm)?.u8(KEY_ID)?.bytes(&self.key_id))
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
        self.algorithm == i128::from(cose::HSS_LMS)
    }

    pub fn lms_index(&self) -> Option<u64> {
        SignatureInfo::parse(self.signature, Form::Hss).ok().filter(|_| self.is_lms())?.index()
    }

    /// Its number, unless a device knows it. Others use Falcon's private-use numbers too, so there the
    /// signature must have the scheme's form.
    pub fn algorithm_name(&self) -> String {
        let is_private_use = self.algorithm < -65536;
        let fits = |known: &Algorithm| {
            !is_private_use
                || matches!(known, Algorithm::Stateless(it) if it.fits_signature(self.signature))
        };
        let known = self.algorithm.try_into().ok().and_then(Algorithm::of_cose).filter(fits);
        known.map_or_else(|| self.algorithm.to_string(), |known| known.name().into())
    }
}
