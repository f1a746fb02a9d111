//! Diffie-Hellman on P-256 (SP 800-56A).

use pqmote_bignum::nist;
use pqmote_core::Secret;
use pqmote_core::stack::{GENERATOR, Marks, wipe_to_marks};
use rand_core::TryCryptoRng;

use crate::scheme::{as_array, draw, reserve};
use crate::{Error, KeyExchange, SharedSecret};

const SCALAR_LEN: usize = 32;
const POINT_LEN: usize = 65;

type Point = nist::Point<nist::P256, 8>;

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
        wipe_to_marks(|marks| {
            let mut scalar = Secret::zeroed();
            let offer = draw_and_publish(rng, &mut scalar, out, marks)?;
            Ok((P256Secret(scalar), offer))
        })
    }

    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        wipe_to_marks(|marks| {
            let (point, mut scalar) = (decode(offer)?, Secret::zeroed());
            let reply = draw_and_publish(rng, &mut scalar, out, marks)?;
            Ok((agree(&scalar, &point, marks)?, reply))
        })
    }

    // The caller may move the scalar through registers, which a frame that is not wiped would save.
    #[inline(always)]
    fn finish(secret: P256Secret, reply: &[u8]) -> Result<SharedSecret, Error> {
        wipe_to_marks(|marks| {
            // For a reply that is refused.
            marks.cover(GENERATOR);
            agree(&secret.0, &decode(reply)?, marks)
        })
    }
}

/// The curve's order is prime, so every point on it but the neutral one will do.
fn decode(message: &[u8]) -> Result<Point, Error> {
    Point::decode(as_array::<POINT_LEN>(message)?).ok_or(Error::NotOnCurve)
}

fn draw_and_publish<'o, R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    scalar: &mut Secret<SCALAR_LEN>,
    out: &'o mut [u8],
    marks: &Marks,
) -> Result<&'o [u8], Error> {
    let out = reserve(out, POINT_LEN)?;
    marks.cover(GENERATOR);
    // One draw in 2^32 is out of range, so a generator that gives two such is stuck.
    for _ in 0..2 {
        draw(rng, scalar.expose_mut())?;
        if let Some(point) = multiply(scalar, &Point::GENERATOR, marks) {
            point.encode(out);
            return Ok(out);
        }
    }
    Err(Error::RngFailed)
}

fn agree(scalar: &Secret<SCALAR_LEN>, point: &Point, marks: &Marks) -> Result<SharedSecret, Error> {
    let product = multiply(scalar, point, marks).ok_or(Error::InconsistentKey)?;
    Ok(SharedSecret::from_fn::<32>(|out| product.encode_x(out)))
}

/// None if the scalar is out of range. That is public, since such a scalar is never used.
#[inline(never)]
fn multiply(scalar: &Secret<SCALAR_LEN>, point: &Point, marks: &Marks) -> Option<Point> {
    Some(point.times(&nist::Scalar::decode(scalar.expose())?, marks))
}
