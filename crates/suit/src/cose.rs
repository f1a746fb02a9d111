//! `COSE_Sign1` (RFC 9052, section 4.2).

use crate::cbor::{Item, Reader};
use crate::{Error, Malformed, TrustedKey};

const SIGN1_TAG: u64 = 18;
/// `COSE_Mac0`, `COSE_Mac` and `COSE_Sign`, which an envelope may hold for other recipients.
const OTHER_TAGS: [u64; 3] = [17, 97, 98];

const ALGORITHM: u8 = 1;
const CRITICAL: u8 = 2;
const KEY_ID: u8 = 4;

/// A signature algorithm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Algorithm {
    /// HSS-LMS (RFC 8778): -46.
    HssLms,
    /// ML-DSA-44: -48.
    MlDsa44,
    /// ML-DSA-65: -49.
    MlDsa65,
    /// ML-DSA-87: -50.
    MlDsa87,
    /// Falcon-512 of round 3: -65537, for private use.
    Falcon512,
    /// Falcon-1024 of round 3: -65538, for private use.
    Falcon1024,
    /// EdDSA with Ed25519: -8, or the fully specified -19.
    Ed25519,
    /// ECDSA with P-256 and SHA-256: -7, or the fully specified -9.
    Es256,
}

impl Algorithm {
    /// The algorithm with this COSE number.
    pub const fn from_cose(number: i32) -> Option<Self> {
        Some(match number {
            -46 => Self::HssLms,
            -48 => Self::MlDsa44,
            -49 => Self::MlDsa65,
            -50 => Self::MlDsa87,
            -65537 => Self::Falcon512,
            -65538 => Self::Falcon1024,
            -8 | -19 => Self::Ed25519,
            -7 | -9 => Self::Es256,
            _ => return None,
        })
    }

    /// Whether it is meant to withstand a quantum computer.
    pub const fn is_post_quantum(self) -> bool {
        !matches!(self, Self::Ed25519 | Self::Es256)
    }
}

/// A tagged `COSE_Sign1`, read where it lies.
///
/// [`TrustStore::authenticate`](crate::TrustStore::authenticate) handles those in an envelope.
/// This is for one that stands alone.
#[derive(Debug, Clone, Copy)]
pub struct Sign1<'a> {
    algorithm: Option<Algorithm>,
    key_id: Option<&'a [u8]>,
    /// These two keep their heads.
    protected: &'a [u8],
    payload: Option<&'a [u8]>,
    signature: &'a [u8],
}

impl<'a> Sign1<'a> {
    /// Checks the form of `bytes`. The algorithm must be in the protected header.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Malformed> {
        Self::parse_block(bytes)?.ok_or(Malformed::UnexpectedItem)
    }

    /// Reads a `SUIT_Authentication_Block`, which may be of another kind.
    pub(crate) fn parse_block(bytes: &'a [u8]) -> Result<Option<Self>, Malformed> {
        let mut reader = Reader::checked(bytes)?;
        match reader.item()? {
            Item::Tag(SIGN1_TAG) if reader.array()? == 4 => {}
            Item::Tag(tag) if OTHER_TAGS.contains(&tag) => return Ok(None),
            _ => return Err(Malformed::UnexpectedItem),
        }
        let protected = reader.wrapped()?;
        let headers = match Reader::new(protected).bytes()? {
            [] => return Err(Malformed::MissingMember),
            map => [Reader::checked(map)?, Reader::new(reader.skip()?)],
        };
        let algorithm = header(headers, ALGORITHM)?.ok_or(Malformed::MissingMember)?.item()?;
        if let Some(mut labels) = header(headers, CRITICAL)? {
            for _ in 0..labels.array()? {
                if !matches!(labels.skip()?, [ALGORITHM | KEY_ID]) {
                    return Err(Malformed::CriticalHeader);
                }
            }
        }
        Ok(Some(Self {
            algorithm: algorithm.label().ok().and_then(Algorithm::from_cose),
            key_id: header(headers, KEY_ID)?.map(|mut id| id.bytes()).transpose()?,
            protected,
            payload: match reader.skip()? {
                [0xF6] => None,
                attached => Some(Reader::new(attached).wrapped()?),
            },
            signature: reader.bytes()?,
        }))
    }

    /// The algorithm that it names, if this crate knows it.
    pub fn algorithm(&self) -> Option<Algorithm> {
        self.algorithm
    }

    /// The key id, from either header. It is only a hint.
    pub fn key_id(&self) -> Option<&'a [u8]> {
        self.key_id
    }

    /// Verifies the attached payload under `key`, whatever the key id, and returns it.
    pub fn verify(&self, key: &TrustedKey<'_>) -> Result<&'a [u8], Error> {
        let payload = self.payload.ok_or(Malformed::MissingMember)?;
        self.verify_wrapped(key, payload)?;
        Ok(Reader::new(payload).bytes()?)
    }

    pub(crate) fn is_detached(&self) -> bool {
        self.payload.is_none()
    }

    /// `payload` is a byte string with its head.
    pub(crate) fn verify_wrapped(&self, key: &TrustedKey<'_>, payload: &[u8]) -> Result<(), Error> {
        if self.algorithm != Some(key.algorithm()) {
            return Err(Error::UnknownSigner);
        }
        // The `Sig_structure` of section 4.4, with no external data.
        key.verify(&[b"\x84\x6ASignature1", self.protected, b"\x40", payload], self.signature)
    }
}

/// Finds a header. Only the key id may be unprotected.
fn header<'a>(maps: [Reader<'a>; 2], label: u8) -> Result<Option<Reader<'a>>, Malformed> {
    let find = |mut map: Reader<'a>| map.map().and_then(|entries| map.find(entries, &[label]));
    match (find(maps[0])?, find(maps[1])?) {
        (Some(_), Some(_)) => Err(Malformed::DuplicateKey),
        (None, Some(_)) if label != KEY_ID => Err(Malformed::Misplaced),
        (protected, unprotected) => Ok(protected.or(unprotected)),
    }
}
