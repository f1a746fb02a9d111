//! Ed25519 (RFC 8410) and ECDSA on P-256 (RFC 5480 and RFC 5915).

use anyhow::{Context as _, Result, ensure};
use curve25519_dalek::Scalar;
use curve25519_dalek::edwards::CompressedEdwardsY;
use pkcs8::der::asn1::{AnyRef, OctetStringRef};
use pkcs8::der::{Decode, Encode, Tag, Tagged};
use pqmote::sig::{Context, ed25519, p256};
use sec1::EcPrivateKey;

use super::{
    LONGEST_IN_MEMORY, Particulars, Secret, Stored, ecdsa, sign_in_memory, sign_streaming,
};
use crate::message::Message;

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

    /// With those that [`ecdsa::point`] converts.
    const PUBLIC_KEY_LENS: &[usize] =
        &[p256::PUBLIC_KEY_LEN, p256::COMPRESSED_PUBLIC_KEY_LEN, 64, 35, 67];

    fn encode(key: &Self::Key) -> Result<Secret> {
        let (scalar, point) = (key.expose(), key.public_key());
        let stored = EcPrivateKey {
            private_key: scalar.as_ref(),
            parameters: None,
            public_key: Some(&point),
        };
        Ok(Secret::new(stored.to_der()?))
    }

    /// The `sec1` crate reads no curve that is spelled out.
    fn decode(secret: &[u8]) -> Result<p256::SigningKey> {
        const MALFORMED: &str = "it is not as RFC 5915 has it";
        let fields = Vec::<AnyRef<'_>>::from_der(secret).ok().context(MALFORMED)?;
        let [version, scalar, optional @ ..] = &fields[..] else { anyhow::bail!(MALFORMED) };
        ensure!(version.decode_as() == Ok(1_u8) && scalar.tag() == Tag::OctetString, MALFORMED);
        let field = |number: u32| {
            optional
                .iter()
                .find(|it| it.tag().is_context_specific() && it.tag().number().0 == number)
        };
        let [curve, point] = [0, 1].map(|number| {
            field(number).map(|it| AnyRef::from_der(it.value()).ok().context(MALFORMED))
        });
        curve.transpose()?.into_iter().try_for_each(ecdsa::check_curve)?;
        let scalar = Secret::new(ecdsa::padded(scalar.value()).context("its curve is not P-256")?);
        let key = p256::SigningKey::from_bytes(&scalar)?;
        // After the count of unused bits and the byte for its form, a point has x.
        let is_ours = |point: AnyRef<'_>| point.value().get(2..34) == key.public_key().get(1..33);
        ensure!(point.transpose()?.is_none_or(is_ours), "its two halves do not belong together");
        Ok(key)
    }
}

impl Particulars for P256 {
    fn signature_len(&self) -> usize {
        p256::SIGNATURE_LEN
    }

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>> {
        ecdsa::unlike_ed25519(sign_streaming(Self::decode(secret)?, message, context)?)
    }

    fn fits_signature(&self, raw: &[u8]) -> bool {
        raw.len() == p256::SIGNATURE_LEN || ecdsa::signature_as_pair(raw).is_some()
    }

    fn standard_secret(&self, secret: Secret) -> Result<Secret> {
        Self::encode(&Self::decode(&secret)?)
    }

    fn standard_public_key(&self, raw: &[u8]) -> Vec<u8> {
        ecdsa::point(raw)
    }

    fn canonical_public_key(&self, raw: &[u8]) -> Vec<u8> {
        let key = ::p256::ecdsa::VerifyingKey::from_sec1_bytes(raw);
        key.map_or_else(|_| raw.into(), |key| key.to_sec1_point(false).as_bytes().into())
    }
}
