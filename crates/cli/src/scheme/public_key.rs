//! A public key of any scheme.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use pqmote::sig::{Context, FormatError};

use super::lms::{self, is_about_the_length, names};
use super::stateless::ecdsa;
use super::table::{Algorithm, P256, SCHEMES, Scheme};
use crate::message::{Message, Verdict};

/// A public key that has been checked.
#[derive(Clone, PartialEq)]
pub enum PublicKey {
    Lms(lms::PublicKey),
    Stateless(&'static Scheme, Vec<u8>),
}

impl PublicKey {
    pub fn stateless(scheme: &'static Scheme, raw: &[u8]) -> Result<Self, FormatError> {
        let raw = scheme.standard_public_key(raw);
        scheme.check_public_key(&raw).map(|()| Self::Stateless(scheme, raw))
    }

    /// Of the schemes that are known by a key's length.
    pub fn from_raw(raw: &[u8]) -> Result<Self> {
        let as_lms = match lms::PublicKey::from_raw(raw) {
            Ok(key) => return Ok(Self::Lms(key)),
            // Its type codes are right, so it must not pass for another scheme's key of its length.
            Err(cause) if is_about_the_length(cause) => return Err(cause.into()),
            Err(cause) => cause,
        };
        let len = raw.len();
        let Some(scheme) = Scheme::with_key_len(len) else {
            let may_be_named = SCHEMES.iter().any(|it| it.public_key_lens().contains(&len));
            ensure!(!may_be_named, "it may be a raw key of SLH-DSA, whose set only --alg can name");
            bail!("no other scheme has keys of {len} bytes, and as an LMS key {as_lms}");
        };
        Self::stateless(scheme, raw).map_err(|cause| anyhow!("as a key of {} {cause}", scheme.name))
    }

    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Lms(_) => Algorithm::Lms,
            Self::Stateless(scheme, _) => Algorithm::Stateless(scheme),
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Lms(key) => key.as_bytes(),
            Self::Stateless(_, raw) => raw,
        }
    }

    /// The one form that gives the key's id.
    pub fn canonical(&self) -> Vec<u8> {
        match self {
            Self::Lms(key) => key.as_bytes().into(),
            Self::Stateless(scheme, raw) => scheme.canonical_public_key(raw),
        }
    }

    /// Whether one private key signs for both.
    pub fn is_same_key(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Lms(ours), Self::Lms(theirs)) => ours.tree_key() == theirs.tree_key(),
            _ => self.algorithm() == other.algorithm() && self.canonical() == other.canonical(),
        }
    }

    /// Fails if `--alg` names another scheme than that of the key, which is from `path`.
    pub fn check_algorithm(&self, expected: Option<Algorithm>, path: &Path) -> Result<()> {
        let (actual, name) = (self.algorithm(), path.display());
        match expected.filter(|&expected| expected != actual) {
            Some(other) => bail!("{name} is a key of {}, not of {}", actual.name(), other.name()),
            None => Ok(()),
        }
    }

    /// Says so if the scheme is broken or not standard.
    pub fn warn_if_unusual(&self) {
        match self {
            Self::Lms(key) => names::warn_if_non_standard(key.info.hash),
            Self::Stateless(scheme, _) => scheme.warn_if_broken(),
        }
    }

    /// `signature` in the form that this key's verifier takes, if other tools have written another.
    pub fn converted(&self, signature: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::Lms(key) => key.converted(signature),
            Self::Stateless(scheme, _) if **scheme == P256 => ecdsa::signature_as_pair(signature),
            Self::Stateless(..) => None,
        }
    }

    /// The verdict, unless the message cannot be read.
    pub fn verify(
        &self,
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict> {
        match self {
            Self::Lms(key) => key.verify(message, signature, context),
            Self::Stateless(scheme, raw) => scheme.verify(raw, message, signature, context),
        }
    }
}
