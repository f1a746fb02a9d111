//! Ed25519 (RFC 8410) and ECDSA on P-256 (RFC 5480 and RFC 5915).

use ::p256::ecdsa;
use anyhow::{Context as _, Result, ensure};
use curve25519_dalek::Scalar;
use curve25519_dalek::edwards::CompressedEdwardsY;
use getrandom::SysRng;
use pkcs8::ObjectIdentifier;
use pkcs8::der::asn1::OctetStringRef;
use pkcs8::der::{Decode, Encode};
use pqmote::sig::{Context, FormatError, ed25519, p256};
use sec1::{EcParameters, EcPrivateKey};

use super::{LONGEST_IN_MEMORY, Operations, Secret, sign_in_memory, sign_streaming};
use crate::message::{Message, Verdict};

pub const SECP256R1: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.3.1.7");

pub struct Ed25519;

impl Ed25519 {
    fn load(secret: &[u8]) -> Result<ed25519::SigningKey> {
        let seed =
            <&OctetStringRef>::from_der(secret).ok().context("it is not as RFC 8410 has it")?;
        Ok(ed25519::SigningKey::from_bytes(seed.as_bytes())?)
    }
}

impl Operations for Ed25519 {
    fn signature_len(&self) -> usize {
        ed25519::SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        // R is in the base point's group, and S is below its order (RFC 8032, section 5.1.6).
        let (&[r, s], []) = raw.as_chunks() else { return false };
        Scalar::from_canonical_bytes(s).is_some().into()
            && CompressedEdwardsY(r).decompress().is_some_and(|r| r.is_torsion_free())
    }

    fn public_key_lens(&self) -> &[usize] {
        &[ed25519::PUBLIC_KEY_LEN]
    }

    fn check_public_key(&self, raw: &[u8]) -> Result<(), FormatError> {
        ed25519::VerifyingKey::new(raw).map(drop)
    }

    fn generate(&self) -> Result<Secret> {
        let seed = ed25519::SigningKey::generate(&mut SysRng)?.to_bytes();
        Ok(Secret::new(OctetStringRef::new(seed.expose())?.to_der()?))
    }

    fn public_key(&self, secret: &[u8]) -> Result<Vec<u8>> {
        Ok(Self::load(secret)?.public_key().into())
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        sign_in_memory(Self::load(secret)?, message, context)
    }

    fn verify(
        &self,
        key: &[u8],
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict> {
        message.verify(&ed25519::VerifyingKey::new(key)?, signature, context)
    }

    fn longest_message(&self) -> Option<usize> {
        Some(LONGEST_IN_MEMORY)
    }
}

pub struct P256;

impl P256 {
    fn load(secret: &[u8]) -> Result<p256::SigningKey> {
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

impl Operations for P256 {
    fn signature_len(&self) -> usize {
        p256::SIGNATURE_LEN
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        raw.len() == p256::SIGNATURE_LEN
    }

    fn public_key_lens(&self) -> &[usize] {
        &[p256::PUBLIC_KEY_LEN, p256::COMPRESSED_PUBLIC_KEY_LEN]
    }

    fn check_public_key(&self, raw: &[u8]) -> Result<(), FormatError> {
        p256::VerifyingKey::new(raw).map(drop)
    }

    fn generate(&self) -> Result<Secret> {
        let key = p256::SigningKey::generate(&mut SysRng)?;
        let (scalar, point) = (key.to_bytes(), key.public_key());
        let stored = EcPrivateKey {
            private_key: scalar.expose(),
            parameters: None,
            public_key: Some(&point),
        };
        Ok(Secret::new(stored.to_der()?))
    }

    fn public_key(&self, secret: &[u8]) -> Result<Vec<u8>> {
        Ok(Self::load(secret)?.public_key().into())
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        let signature = sign_streaming(Self::load(secret)?, message, context)?;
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

    fn verify(
        &self,
        key: &[u8],
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict> {
        message.verify(&p256::VerifyingKey::new(key)?, signature, context)
    }
}
