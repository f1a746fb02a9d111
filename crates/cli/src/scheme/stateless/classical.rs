//! Ed25519 (RFC 8410) and ECDSA on P-256 (RFC 5480 and RFC 5915).

use ::p256::ecdsa;
use anyhow::{Context as _, Result, ensure};
use curve25519_dalek::Scalar;
use curve25519_dalek::edwards::CompressedEdwardsY;
use pkcs8::ObjectIdentifier;
use pkcs8::der::asn1::OctetStringRef;
use pkcs8::der::{Decode, Encode};
use pqmote::sig::{Context, ed25519, p256};
use sec1::{EcParameters, EcPrivateKey};

use super::{LONGEST_IN_MEMORY, Particulars, Secret, Stored, sign_in_memory, sign_streaming};
use crate::message::Message;

pub const SECP256R1: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.3.1.7");

pub struct Ed25519;

impl Stored for Ed25519 {
    type Key = ed25519::SigningKey;

    fn encode(key: &Self::Key) -> Result<Secret> {
        Ok(Secret::new(OctetStringRef::new(key.expose())?.to_der()?))
    }

    fn decode(secret: &[u8]) -> Result<ed25519::SigningKey> {
        let seed =
            <&OctetStringRef>::from_der(secret).ok().context("it is not as RFC 8410 has it")?;
        Ok(ed25519::SigningKey::from_bytes(seed.as_bytes())?)
    }
}

impl Particulars for Ed25519 {
    fn signature_len(&self) -> usize {
        ed25519::SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        // R is in the base point's group, and S is below its order (RFC 8032, section 5.1.6).
        let (&[r, s], []) = raw.as_chunks() else { return false };
        Scalar::from_canonical_bytes(s).is_some().into()
            && CompressedEdwardsY(r).decompress().is_some_and(|r| r.is_torsion_free())
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        sign_in_memory(Self::decode(secret)?, message, context)
    }

    fn longest_message(&self) -> Option<usize> {
        Some(LONGEST_IN_MEMORY)
    }
}

pub struct P256;

impl Stored for P256 {
    type Key = p256::SigningKey;

    const PUBLIC_KEY_LENS: &[usize] = &[p256::PUBLIC_KEY_LEN, p256::COMPRESSED_PUBLIC_KEY_LEN];

    fn encode(key: &Self::Key) -> Result<Secret> {
        let (scalar, point) = (key.expose(), key.public_key());
        let stored = EcPrivateKey {
            private_key: scalar.as_ref(),
            parameters: None,
            public_key: Some(&point),
        };
        Ok(Secret::new(stored.to_der()?))
    }

    fn decode(secret: &[u8]) -> Result<p256::SigningKey> {
        let stored = EcPrivateKey::from_der(secret).ok().context("it is not as RFC 5915 has it")?;
        let is_p256 = |curve| curve == EcParameters::NamedCurve(SECP256R1);
        ensure!(stored.parameters.is_none_or(is_p256), "its curve is not P-256");
        let key = p256::SigningKey::from_bytes(stored.private_key)?;
        // Both forms of a point have x after their first byte.
        let is_ours = |point: &[u8]| point.get(1..33) == key.public_key().get(1..33);
        ensure!(stored.public_key.is_none_or(is_ours), "its two halves do not belong together");
        Ok(key)
    }
}

impl Particulars for P256 {
    fn signature_len(&self) -> usize {
        p256::SIGNATURE_LEN
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        let signature = sign_streaming(Self::decode(secret)?, message, context)?;
        if !Ed25519.fits_signature(&signature) {
            return Ok(signature);
        }
        // One in 256 could pass for Ed25519's, so that `sign` could not tell whose it replaces. Its
        // twin (r, -s) is as valid, and ends in 0x41 to 0x51, which no Ed25519 signature does.
        let (r, s) = ecdsa::Signature::from_slice(&signature)?.split_scalars();
        Ok(ecdsa::Signature::from_scalars(r, -s)?.to_bytes().to_vec())
    }

    fn canonical_public_key(&self, raw: &[u8]) -> Vec<u8> {
        let key = ecdsa::VerifyingKey::from_sec1_bytes(raw);
        key.map_or_else(|_| raw.into(), |key| key.to_sec1_point(false).as_bytes().into())
    }
}
