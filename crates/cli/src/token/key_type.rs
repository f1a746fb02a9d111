//! What PKCS #11 does differently for each scheme (version 3.2, chapter 6).

use std::ffi::c_ulong;
use std::mem::transmute;

use anyhow::{Context as _, Result, bail, ensure};
use cryptoki::mechanism::dsa::{HedgeType, SignAdditionalContext};
use cryptoki::mechanism::eddsa::{EddsaParams, EddsaSignatureScheme};
use cryptoki::mechanism::vendor_defined::VendorDefinedMechanism;
use cryptoki::mechanism::{Mechanism, MechanismType};
use cryptoki::object::{self, Attribute, AttributeType, ObjectHandle};
use cryptoki::session::Session;
use pqmote::lms::Form;
use pqmote::sig::Context;
use sha2::{Digest, Sha256};
use x509_cert::der::Decode;
use x509_cert::der::asn1::{AnyRef, OctetStringRef};

use super::attribute;
use super::module::explain;
use crate::message::Message;
use crate::scheme::stateless::{LONGEST_IN_MEMORY, ecdsa};
use crate::scheme::{P256, PublicKey, Scheme, lms};

const CKK_HSS: c_ulong = 0x46;
const CKM_HSS: c_ulong = 0x4033;

/// As an OID, and by its name.
const ED25519: [&[u8]; 2] = [b"\x06\x03\x2B\x65\x70", b"\x13\x0Cedwards25519"];

#[derive(Clone, Copy, PartialEq)]
pub enum KeyType {
    MlDsa,
    SlhDsa,
    Hss,
    Edwards,
    Ec,
}

/// `cryptoki` 0.12 has no constants for HSS, and no constructor for a standard number.
#[allow(unsafe_code)]
fn hss() -> (object::KeyType, MechanismType) {
    // SAFETY: both types are `repr(transparent)` over a `CK_ULONG`, and take any value.
    unsafe {
        (
            transmute::<c_ulong, object::KeyType>(CKK_HSS),
            transmute::<c_ulong, MechanismType>(CKM_HSS),
        )
    }
}

/// The sets are numbered from 1, with each of SHA-2 before its twin of SHAKE.
fn slh_dsa(set: Option<Attribute>) -> Option<&'static Scheme> {
    let Attribute::ParameterSet(set) = set? else { return None };
    let index = usize::try_from(**set).ok()?.checked_sub(1)?;
    let size = ["128s", "128f", "192s", "192f", "256s", "256f"].get(index / 2)?;
    Scheme::named(&format!("slh-dsa-{}-{size}", ["sha2", "shake"][index % 2]))
}

impl KeyType {
    pub const ALL: [Self; 5] = [Self::Ec, Self::Edwards, Self::MlDsa, Self::SlhDsa, Self::Hss];

    pub fn attribute(self) -> Attribute {
        Attribute::KeyType(match self {
            Self::MlDsa => object::KeyType::ML_DSA,
            Self::SlhDsa => object::KeyType::SLH_DSA,
            Self::Hss => hss().0,
            Self::Edwards => object::KeyType::EC_EDWARDS,
            Self::Ec => object::KeyType::EC,
        })
    }

    pub fn public_key(self, session: &Session, handle: ObjectHandle) -> Result<PublicKey> {
        let bytes = |kind| match attribute(session, handle, kind)? {
            Some(
                Attribute::Value(bytes) | Attribute::EcPoint(bytes) | Attribute::EcParams(bytes),
            ) => Ok(bytes),
            _ => bail!("it has no {kind}"),
        };
        let (scheme, raw) = match self {
            Self::Hss => {
                return Ok(PublicKey::Lms(lms::PublicKey::new(
                    &bytes(AttributeType::Value)?,
                    Form::Hss,
                )?));
            }
            Self::MlDsa => {
                let raw = bytes(AttributeType::Value)?;
                (Scheme::with_key_len(raw.len()).filter(|it| it.has_context()), raw)
            }
            Self::SlhDsa => {
                let set = attribute(session, handle, AttributeType::ParameterSet)?;
                (
                    Some(slh_dsa(set).context("it has no known set of SLH-DSA")?),
                    bytes(AttributeType::Value)?,
                )
            }
            Self::Edwards => {
                ensure!(
                    ED25519.contains(&&bytes(AttributeType::EcParams)?[..]),
                    "its curve is not Ed25519"
                );
                let point = bytes(AttributeType::EcPoint)?;
                // Version 3.0 has it as an OCTET STRING, and later ones bare.
                let inner = <&OctetStringRef>::from_der(&point).ok().filter(|_| point.len() != 32);
                (
                    Scheme::with_key_len(32),
                    inner.map_or(&point[..], OctetStringRef::as_bytes).into(),
                )
            }
            Self::Ec => {
                ecdsa::check_curve(AnyRef::from_der(&bytes(AttributeType::EcParams)?)?)?;
                (Some(&P256), bytes(AttributeType::EcPoint)?)
            }
        };
        Ok(PublicKey::stateless(scheme.context("it has the length of no ML-DSA key")?, &raw)?)
    }

    pub fn longest_message(self) -> Option<usize> {
        (self != Self::Ec).then_some(LONGEST_IN_MEMORY)
    }

    /// What the token signs for `message`.
    pub fn input(self, message: &mut Message) -> Result<Vec<u8>> {
        if let Some(limit) = self.longest_message() {
            return message.read_all(limit);
        }
        let mut hash = Sha256::new();
        message.stream(|chunk| hash.update(chunk))?;
        Ok(hash.finalize().to_vec())
    }

    pub fn sign(
        self,
        session: &Session,
        key: ObjectHandle,
        input: &[u8],
        context: Context<'_>,
    ) -> Result<Vec<u8>> {
        let context = Some(context.as_bytes()).filter(|bytes| !bytes.is_empty());
        let mechanism = match self {
            Self::MlDsa => {
                Mechanism::MlDsa(SignAdditionalContext::new(HedgeType::Preferred, context))
            }
            Self::SlhDsa => {
                Mechanism::SlhDsa(SignAdditionalContext::new(HedgeType::Preferred, context))
            }
            Self::Hss => Mechanism::VendorDefined(VendorDefinedMechanism::new::<()>(hss().1, None)),
            Self::Edwards => Mechanism::Eddsa(EddsaParams::new(EddsaSignatureScheme::Pure)),
            Self::Ec => Mechanism::Ecdsa,
        };
        let signature = session.sign(&mechanism, key, input).map_err(explain)?;
        if self == Self::Ec {
            ecdsa::unlike_ed25519(ecdsa::signature_as_pair(&signature).unwrap_or(signature))
        } else {
            Ok(signature)
        }
    }
}
