//! `COSE_Sign1` (RFC 9052, section 4.2).

use crate::cbor::{ARRAY, BYTES, Item, MAP, NULL, TAG};
use crate::numbers::cose::{self, ALGORITHM, CRITICAL, KEY_ID, SIGN1_TAG};
use crate::{Error, Malformed, TrustedKey};

/// A signature algorithm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Algorithm {
    /// HSS-LMS (RFC 8778): -46.
    Lms,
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
    P256,
    /// SLH-DSA-SHA2-128s: -65542, for private use.
    SlhDsaSha2_128s,
}

impl Algorithm {
    /// The algorithm with this COSE number.
    pub const fn from_cose(number: i32) -> Option<Self> {
        Some(match number {
            cose::HSS_LMS => Self::Lms,
            cose::ML_DSA_44 => Self::MlDsa44,
            cose::ML_DSA_65 => Self::MlDsa65,
            cose::ML_DSA_87 => Self::MlDsa87,
            cose::FALCON_512 => Self::Falcon512,
            cose::FALCON_1024 => Self::Falcon1024,
            cose::SLH_DSA_SHA2_128S => Self::SlhDsaSha2_128s,
            cose::EDDSA | cose::ED25519 => Self::Ed25519,
            cose::ES256 | cose::ESP256 => Self::P256,
            _ => return None,
        })
    }

    /// Whether it is meant to withstand a quantum computer.
    pub const fn is_post_quantum(self) -> bool {
        !matches!(self, Self::Ed25519 | Self::P256)
    }
}

/// The `Sig_structure` of section 4.4, with no external data, from two encoded byte strings.
#[inline(always)]
pub(crate) fn to_be_signed<'a>(protected: &'a [u8], payload: &'a [u8]) -> [&'a [u8]; 4] {
    [b"\x84\x6ASignature1", protected, b"\x40", payload]
}

/// A tagged `COSE_Sign1`, read where it lies.
///
/// [`TrustStore::authenticate`](crate::TrustStore::authenticate) handles those in an envelope.
/// This is for one that stands alone.
#[derive(Debug, Clone, Copy)]
pub struct Sign1<'a> {
    /// The protected header, the unprotected one, the payload and the signature.
    fields: Item<'a>,
}

impl<'a> Sign1<'a> {
    /// Checks the form of `bytes`. The algorithm must be in the protected header.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Malformed> {
        Item(bytes).check(TAG)?;
        let signature = Self::within(Item(bytes)).ok_or(Malformed::UnexpectedItem)?;
        signature.check().map(|()| signature)
    }

    /// Checks the form of one in an envelope.
    pub(crate) fn check_detached(self) -> Result<(), Malformed> {
        self.check()?;
        if self.payload().first() == NULL { Ok(()) } else { Err(Malformed::AttachedPayload) }
    }

    pub(crate) fn within(tagged: Item<'a>) -> Option<Self> {
        (tagged.count() == SIGN1_TAG).then(|| Self { fields: tagged.inner() })
    }

    fn check(self) -> Result<(), Malformed> {
        self.fields.expect(ARRAY)?;
        self.fields.at(0).check_inner(MAP)?;
        self.fields.at(1).expect(MAP)?;
        let is_payload = self.payload().is(BYTES) || self.payload().first() == NULL;
        if self.fields.count() != 4 || !is_payload || !self.fields.at(3).is(BYTES) {
            return Err(Malformed::UnexpectedItem);
        }
        // Only the key id may be unprotected.
        for label in [ALGORITHM, CRITICAL, KEY_ID] {
            match (self.protected(label).is_present(), self.fields.at(1).get(label).is_present()) {
                (true, true) => return Err(Malformed::DuplicateKey),
                (false, true) if label != KEY_ID => return Err(Malformed::Misplaced),
                (false, false) if label == ALGORITHM => return Err(Malformed::MissingMember),
                _ => {}
            }
        }
        for (header, major) in [(self.id(), BYTES), (self.protected(CRITICAL), ARRAY)] {
            if header.is_present() {
                header.expect(major)?;
            }
        }
        let is_known = |label: Item<'_>| matches!(label.first(), ALGORITHM | KEY_ID);
        match self.protected(CRITICAL) {
            // It must name at least one header (section 3.1).
            Item([0x80]) => Err(Malformed::UnexpectedItem),
            critical if critical.items().all(is_known) => Ok(()),
            _ => Err(Malformed::CriticalHeader),
        }
    }

    /// The algorithm that it names, if this crate knows it.
    pub fn algorithm(&self) -> Option<Algorithm> {
        Algorithm::from_cose(self.protected(ALGORITHM).label())
    }

    /// The key id, from either header. It is only a hint.
    pub fn key_id(&self) -> Option<&'a [u8]> {
        Some(self.id()).filter(|id| id.is_present()).map(Item::content)
    }

    /// Verifies the attached payload under `key`, whatever the key id, and returns it.
    pub fn verify(&self, key: &TrustedKey<'_>) -> Result<&'a [u8], Error> {
        self.payload().expect(BYTES).or(Err(Malformed::MissingMember))?;
        if self.algorithm() != Some(key.algorithm()) {
            return Err(Error::UnknownSigner);
        }
        self.verify_detached(key, self.payload()).map(|()| self.payload().content())
    }

    /// The caller has compared the algorithms.
    pub(crate) fn verify_detached(self, key: &TrustedKey<'_>, payload: Item) -> Result<(), Error> {
        key.verify(&to_be_signed(self.fields.at(0).0, payload.0), self.fields.at(3).content())
    }

    #[inline(never)]
    fn protected(self, label: u8) -> Item<'a> {
        self.fields.at(0).inner().get(label)
    }

    #[inline(never)]
    fn id(self) -> Item<'a> {
        let protected = self.protected(KEY_ID);
        if protected.is_present() { protected } else { self.fields.at(1).get(KEY_ID) }
    }

    fn payload(self) -> Item<'a> {
        self.fields.at(2)
    }
}
