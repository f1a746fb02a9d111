//! Diffie-Hellman on P-256 (SP 800-56A), by the `p256` crate.

use ::p256::elliptic_curve::point::AffineCoordinates;
use ::p256::elliptic_curve::sec1::ToSec1Point;
use ::p256::{AffinePoint, NonZeroScalar, ProjectivePoint, PublicKey};
use pqmote_core::{Secret, bytes, wiping};
use rand_core::TryCryptoRng;

use crate::scheme::{as_array, draw, reserve};
use crate::{Error, KeyExchange, SharedSecret};

const SCALAR_LEN: usize = 32;
const POINT_LEN: usize = 65;

/// The stack that `p256` takes to multiply a point.
const STACK: usize = 4096;

/// Ephemeral Diffie-Hellman on P-256, which TLS calls secp256r1. **A quantum computer breaks it:**
/// it is for peers that have nothing else, and half of a [`Hybrid`](crate::Hybrid).
///
/// Both messages are an uncompressed point, and the shared secret is an x-coordinate (RFC 8446,
/// sections 4.2.8.2 and 7.4.2).
#[derive(Debug, Clone, Copy, Default)]
pub struct P256;

/// The initiator's scalar.
#[derive(Debug)]
pub struct P256Secret(Secret<SCALAR_LEN>);

impl KeyExchange for P256 {
    const OFFER_LEN: usize = POINT_LEN;
    const REPLY_LEN: usize = POINT_LEN;
    const SHARED_LEN: usize = 32;

    type Secret = P256Secret;

    fn offer<'o, R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(P256Secret, &'o [u8]), Error> {
        wiping!(STACK, {
            let mut scalar = Secret::zeroed();
            let offer = draw_and_publish(rng, &mut scalar, out)?;
            Ok((P256Secret(scalar), offer))
        })
    }

    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        wiping!(STACK, {
            let (point, mut scalar) = (decode(offer)?, Secret::zeroed());
            let reply = draw_and_publish(rng, &mut scalar, out)?;
            Ok((agree(&scalar, point)?, reply))
        })
    }

    // The caller may move the scalar through registers, which a frame that is not wiped would save.
    #[inline(always)]
    fn finish(secret: P256Secret, reply: &[u8]) -> Result<SharedSecret, Error> {
        wiping!(STACK, agree(&secret.0, decode(reply)?))
    }
}

/// The curve's order is prime, so every point on it but the neutral one will do.
fn decode(message: &[u8]) -> Result<ProjectivePoint, Error> {
    let point = PublicKey::from_sec1_bytes(as_array::<POINT_LEN>(message)?);
    point.map(|point| point.to_projective()).or(Err(Error::NotOnCurve))
}

fn draw_and_publish<'o, R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    scalar: &mut Secret<SCALAR_LEN>,
    out: &'o mut [u8],
) -> Result<&'o [u8], Error> {
    let out = reserve(out, POINT_LEN)?;
    // One draw in 2^32 is out of range, so a generator that gives two such is stuck.
    for _ in 0..2 {
        draw(rng, scalar.expose_mut())?;
        if let Some(point) = multiply(scalar, ProjectivePoint::GENERATOR) {
            bytes::copy(out, point.to_sec1_point(false).as_bytes());
            return Ok(out);
        }
    }
    Err(Error::RngFailed)
}

fn agree(scalar: &Secret<SCALAR_LEN>, point: ProjectivePoint) -> Result<SharedSecret, Error> {
    let product = multiply(scalar, point).ok_or(Error::InconsistentKey)?;
    Ok(SharedSecret::from_fn::<32>(|out| bytes::copy(out, &product.x())))
}

/// None if the scalar is out of range. That is public, since such a scalar is never used.
#[inline(never)]
fn multiply(scalar: &Secret<SCALAR_LEN>, point: ProjectivePoint) -> Option<AffinePoint> {
    let scalar = NonZeroScalar::from_repr((*scalar.expose()).into()).into_option()?;
    Some((point * *scalar).to_affine())
}
