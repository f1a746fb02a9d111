//! The forms that other tools give to P-256's curve, points and signatures.

use anyhow::{Result, bail, ensure};
use p256::ecdsa::Signature;
use p256::elliptic_curve::Curve;
use p256::elliptic_curve::sec1::ToSec1Point;
use p256::{AffinePoint, NistP256};
use pkcs8::ObjectIdentifier;
use x509_cert::der::asn1::AnyRef;
use x509_cert::der::{Decode, Reader, SliceReader, Tag, Tagged};

use super::Particulars;
use super::classical::Ed25519;
use crate::scheme::name_of;

pub const SECP256R1: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.3.1.7");

/// p, a and b (SP 800-186, section 3.2.1.3).
const EQUATION: [&str; 3] = [
    "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
    "ffffffff00000001000000000000000000000000fffffffffffffffffffffffc",
    "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
];

/// The values in a SEQUENCE.
fn fields(sequence: AnyRef<'_>) -> Option<Vec<AnyRef<'_>>> {
    sequence.decode_as().ok()
}

/// Fails unless ECParameters (SEC 1, appendix C.2) name P-256, or spell it out.
pub fn check_curve(parameters: AnyRef<'_>) -> Result<()> {
    match parameters.decode_as::<ObjectIdentifier>() {
        Ok(SECP256R1) => Ok(()),
        Ok(other) => bail!("its curve is {}, and pqmote has only P-256", name_of(other)),
        Err(_) => {
            ensure!(spells_out_p256(parameters) == Some(true), "its curve is not P-256");
            Ok(())
        }
    }
}

fn spells_out_p256(parameters: AnyRef<'_>) -> Option<bool> {
    let [_version, field, curve, base, order, ..] = fields(parameters)?[..] else { return None };
    let ([_type, p], [a, b, ..]) = (&fields(field)?[..], &fields(curve)?[..]) else { return None };
    let equation =
        [p, a, b].map(|number| padded(number.value()).map(hex::encode).unwrap_or_default());
    let is_generator = [true, false]
        .iter()
        .any(|&it| *AffinePoint::GENERATOR.to_sec1_point(it).as_bytes() == point(base.value()));
    Some(
        equation == EQUATION
            && is_generator
            && padded(order.value())? == *NistP256::ORDER.get().to_be_bytes(),
    )
}

/// A point in the compressed or the uncompressed form. It may come in the hybrid form of X9.62, as x
/// and y alone, or in an OCTET STRING as from PKCS #11.
pub fn point(bytes: &[u8]) -> Vec<u8> {
    match (bytes.len(), bytes) {
        (64, _) => [&[4], bytes].concat(),
        (65, [form @ (6 | 7), both @ ..]) if form & 1 == bytes[64] & 1 => [&[4], both].concat(),
        (35, [4, 33, inner @ ..]) | (67, [4, 65, inner @ ..]) => point(inner),
        _ => bytes.into(),
    }
}

/// A big-endian number in 32 bytes, however many zeros it came with.
pub fn padded(number: &[u8]) -> Option<Vec<u8>> {
    let digits = &number[number.iter().take_while(|&&byte| byte == 0).count()..];
    Some([[0; 32].get(digits.len()..)?, digits].concat())
}

/// r and s in 32 bytes each, from DER (RFC 3279, section 2.2.3). Some tools pad its numbers, and
/// MCUboot's pads its end, with zeros.
pub fn signature_as_pair(der: &[u8]) -> Option<Vec<u8>> {
    let mut reader = SliceReader::new(der).ok()?;
    let [r, s] = fields(AnyRef::decode(&mut reader).ok()?)?[..] else { return None };
    let is_padding = reader.read_slice(reader.remaining_len()).ok()?.iter().all(|&byte| byte == 0);
    let number = |it: AnyRef<'_>| {
        padded(it.value())
            .filter(|_| it.tag() == Tag::Integer && matches!(it.value(), [..0x80, ..]))
    };
    is_padding.then_some([number(r)?, number(s)?].concat())
}

pub fn signature_as_der(pair: &[u8]) -> Result<Vec<u8>> {
    Ok(Signature::from_slice(pair)?.to_der().as_bytes().into())
}

/// One signature in 256 could pass for Ed25519's, so that `sign` could not tell whose it replaces. Its
/// twin (r, -s) is as valid, and ends in 0x41 to 0x51, which no Ed25519 signature does.
pub fn unlike_ed25519(pair: Vec<u8>) -> Result<Vec<u8>> {
    if !Ed25519.fits_signature(&pair) {
        return Ok(pair);
    }
    let (r, s) = Signature::from_slice(&pair)?.split_scalars();
    Ok(Signature::from_scalars(r, -s)?.to_bytes().to_vec())
}
