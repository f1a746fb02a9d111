//! Keys in DER: SubjectPublicKeyInfo, the key of a certificate, and PKCS #8.

use anyhow::{Context, Result, anyhow, bail, ensure};
use pkcs8::PrivateKeyInfoRef;
use pqmote::lms::Form;
use x509_cert::der::asn1::{AnyRef, BitStringRef, ObjectIdentifier, OctetStringRef};
use x509_cert::der::{Decode, Encode};
use x509_cert::spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::private_key::PrivateKey;
use super::{certificates, foreign};
use crate::scheme::kem::{KEMS, Kem, KemKey, Recipient};
use crate::scheme::stateless::ecdsa;
use crate::scheme::{Container, P256, PublicKey, Scheme, StatelessKey, lms, name_of};

/// id-alg-hss-lms-hashsig (RFC 9708, section 3).
const HSS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.16.3.17");

/// Falcon has no standard number. These arcs under 1.3.9999.3 are those of Open Quantum Safe and
/// Bouncy Castle for round 3's keys, each with the scheme's byte in our key file.
const FALCON: [(u32, u8); 6] = [(6, 2), (11, 2), (16, 2), (9, 3), (14, 3), (19, 3)];

const UNPAIRED: &str = "its two halves do not belong together";

fn kem(algorithm: AlgorithmIdentifierRef<'_>) -> Option<&'static Kem> {
    KEMS.iter().find(|kem| kem.oid == algorithm.oid && algorithm.parameters.is_none())
}

fn scheme(algorithm: AlgorithmIdentifierRef<'_>) -> Result<&'static Scheme> {
    let (oid, name) = (algorithm.oid, name_of(algorithm.oid));
    if let Some(Kem { name, .. }) = kem(algorithm) {
        bail!("it is a key of {name}, which encrypts updates and verifies nothing");
    }
    if let Some(curve) = algorithm
        .parameters
        .filter(|_| P256.container == Container::Standard(oid, Some(ecdsa::SECP256R1)))
    {
        return ecdsa::check_curve(curve).map(|()| &P256);
    }
    let falcon = FALCON.iter().find(|(arc, _)| oid.arcs().eq([1, 3, 9999, 3, *arc]));
    let container = falcon.map_or(Container::Standard(oid, None), |row| Container::Own(row.1));
    let scheme = Scheme::stored_as(container)
        .with_context(|| format!("its algorithm, {name}, is not one that pqmote has"))?;
    ensure!(
        algorithm.parameters.is_none(),
        "its algorithm, {name}, is not one that pqmote has with such parameters"
    );
    Ok(scheme)
}

fn algorithm(
    oid: ObjectIdentifier,
    curve: &Option<ObjectIdentifier>,
) -> AlgorithmIdentifierRef<'_> {
    AlgorithmIdentifierRef { oid, parameters: curve.as_ref().map(AnyRef::from) }
}

/// Shows `read` the algorithm and the key of a SubjectPublicKeyInfo, or of a certificate.
fn with_key<T>(der: &[u8], read: fn(AlgorithmIdentifierRef<'_>, &[u8]) -> Result<T>) -> Result<T> {
    let certified = certificates::parse(der).and_then(|certificate| {
        Ok(certificate.tbs_certificate().subject_public_key_info().to_der()?)
    });
    let info = SubjectPublicKeyInfoRef::from_der(certified.as_deref().unwrap_or(der)).map_err(
        |error| match foreign::of_der(der) {
            Some(kind) => anyhow!("it is {kind}"),
            None => anyhow!(
                "it is neither a whole SubjectPublicKeyInfo nor a whole certificate ({error})"
            ),
        },
    )?;
    read(
        info.algorithm,
        info.subject_public_key.as_bytes().context("its key is not a whole number of bytes")?,
    )
}

pub fn decode_public_key(der: &[u8]) -> Result<PublicKey> {
    with_key(der, |algorithm, key| {
        if algorithm.oid != HSS {
            return Ok(PublicKey::stateless(scheme(algorithm)?, key)?);
        }
        // RFC 8708, which RFC 9708 replaced, could be read as wrapping the key once more. Some tools
        // leave out the level count.
        let key = <&OctetStringRef>::from_der(key).map_or(key, |wrapped| wrapped.as_bytes());
        Ok(PublicKey::Lms(lms::PublicKey::from_raw(key)?))
    })
}

pub fn decode_recipient(der: &[u8]) -> Result<Recipient> {
    with_key(der, |algorithm, key| {
        Recipient::new(
            kem(algorithm)
                .with_context(|| format!("its algorithm is {}", name_of(algorithm.oid)))?,
            key,
        )
    })
}

pub fn encode_recipient(key: &Recipient) -> Result<Vec<u8>> {
    encode_key(algorithm(key.kem.oid, &None), &key.raw)
}

fn encode_key(algorithm: AlgorithmIdentifierRef<'_>, raw: &[u8]) -> Result<Vec<u8>> {
    Ok(SubjectPublicKeyInfoRef { algorithm, subject_public_key: BitStringRef::from_bytes(raw)? }
        .to_der()?)
}

pub fn encode_public_key(key: &PublicKey) -> Result<Vec<u8>> {
    let (oid, curve) = match key {
        PublicKey::Lms(key) => {
            ensure!(key.form == Form::Hss, "no standard defines PEM or DER for a bare LMS key");
            (HSS, None)
        }
        PublicKey::Stateless(scheme, _) => match scheme.container {
            Container::Standard(oid, curve) => (oid, curve),
            Container::Own(_) => {
                bail!("no standard defines PEM or DER for {}", scheme.name)
            }
        },
    };
    encode_key(algorithm(oid, &curve), key.as_bytes())
}

/// Whether the bytes start as a private key of any algorithm does, even if they are cut short.
pub fn is_private_key(der: &[u8]) -> bool {
    let content = match der {
        [0x30, ..=0x7F, content @ ..]
        | [0x30, 0x81, _, content @ ..]
        | [0x30, 0x82, _, _, content @ ..] => content,
        _ => return false,
    };
    match content {
        // A version, and then PKCS #8's algorithm (RFC 5958), SEC 1's scalar (RFC 5915) or
        // PKCS #1's modulus (RFC 8017).
        [2, 1, 0 | 1, 0x30, _, 6, ..]
        | [2, 1, 0 | 1, 0x30, 0x81, _, 6, ..]
        | [2, 1, 0 | 1, 0x30, 0x82, _, _, 6, ..]
        | [2, 1, 1, 4, 20..=66, ..]
        | [2, 1, 0 | 1, 2, 0x81 | 0x82, ..] => true,
        // Encrypted PKCS #8 starts with a scheme of PKCS #5 or PKCS #12, under 1.2.840.113549.1.
        [0x30, ..=0x7F, 6, _, oid @ ..] | [0x30, 0x81, _, 6, _, oid @ ..] => {
            matches!(oid, [0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 5 | 12, ..])
        }
        // A PKCS #12 bundle has version 3, and then content of PKCS #7.
        [2, 1, 3, 0x30, 0x82, _, _, 6, 9, 0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 7, ..] => true,
        _ => false,
    }
}

/// PKCS #8, or SEC 1's own form of a P-256 key.
pub fn decode_private_key(der: &[u8]) -> Result<PrivateKey> {
    if let Ok([_, second, ..]) = Vec::<AnyRef<'_>>::from_der(der).as_deref()
        && second.decode_as::<&OctetStringRef>().is_ok()
    {
        return StatelessKey::new(&P256, der.to_vec().into()).map(PrivateKey::Stateless);
    }
    let info = PrivateKeyInfoRef::from_der(der).map_err(|_| match foreign::of_der(der) {
        Some(kind) => anyhow!("it is {kind}"),
        None => anyhow!("it is damaged, or is not PKCS #8"),
    })?;
    if let Some(kem) = kem(info.algorithm) {
        let key = KemKey::decode(kem, info.private_key.as_bytes())?;
        ensure!(
            info.public_key.is_none_or(|stated| stated.raw_bytes() == key.public.raw),
            UNPAIRED
        );
        return Ok(PrivateKey::Kem(key));
    }
    let scheme = scheme(info.algorithm)?;
    ensure!(
        matches!(scheme.container, Container::Standard(..)),
        "it is a key of {} in PKCS #8, whose content no standard defines",
        scheme.name
    );
    let key = StatelessKey::new(scheme, info.private_key.as_bytes().to_vec().into())?;
    ensure!(
        info.public_key
            .is_none_or(|stated| scheme.canonical_public_key(stated.raw_bytes()) == key.public),
        UNPAIRED
    );
    Ok(PrivateKey::Stateless(key))
}

pub fn encode_private_key(
    oid: ObjectIdentifier,
    curve: Option<ObjectIdentifier>,
    secret: &[u8],
) -> Result<Zeroizing<Vec<u8>>> {
    Ok(PrivateKeyInfoRef::new(algorithm(oid, &curve), OctetStringRef::new(secret)?)
        .to_der()?
        .into())
}

/// Whether the bytes start as a SubjectPublicKeyInfo does, even if they are cut short.
pub fn names_an_algorithm(der: &[u8]) -> bool {
    matches!(der, [0x30, ..0x80, 0x30, _, 0x06, ..] | [0x30, 0x82, _, _, 0x30, _, 0x06, ..])
}
