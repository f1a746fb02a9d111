//! X25519 (RFC 7748).

use pqmote_bignum::field25519::{
    self as field, Element, choose, mul, mul_into, scale_add, square, square_into, sub,
    sum_and_difference,
};
use pqmote_core::Secret;
use pqmote_core::ct::{Mask, barrier};
use pqmote_core::stack::{Marks, wipe_to_marks};
use rand_core::TryCryptoRng;

use crate::scheme::{as_array, draw};
use crate::{Error, KeyExchange, SharedSecret};

const LEN: usize = 32;

/// u = 9.
static BASE_POINT: [u8; LEN] = {
    let mut point = [0; LEN];
    point[0] = 9;
    point
};

/// Ephemeral Diffie-Hellman on Curve25519 (RFC 7748). **A quantum computer breaks it:** it is here
/// as a baseline, and as half of a [`Hybrid`](crate::Hybrid).
///
/// Both messages are a public key. One that gives an all-zero secret is refused (section 6.1).
///
/// The secret is used once. This does not compile:
///
/// ```compile_fail,E0382
/// use pqmote_kex::{KeyExchange, X25519, X25519Secret};
/// fn twice(secret: X25519Secret, first: &[u8], second: &[u8]) {
///     let _ = X25519::finish(secret, first);
///     let _ = X25519::finish(secret, second);
/// }
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct X25519;

/// The initiator's scalar.
#[derive(Debug)]
pub struct X25519Secret(Secret<LEN>);

impl KeyExchange for X25519 {
    const OFFER_LEN: usize = LEN;
    const REPLY_LEN: usize = LEN;
    const SHARED_LEN: usize = LEN;

    type Secret = X25519Secret;

    fn offer<'o, R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(X25519Secret, &'o [u8]), Error> {
        wipe_to_marks(|marks| {
            let mut scalar = Secret::zeroed();
            let offer = draw_and_publish(rng, &mut scalar, out, marks)?;
            Ok((X25519Secret(scalar), offer))
        })
    }

    fn reply<'o, R: TryCryptoRng + ?Sized>(
        offer: &[u8],
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<(SharedSecret, &'o [u8]), Error> {
        wipe_to_marks(|marks| {
            let (offer, mut scalar) = (as_array(offer)?, Secret::zeroed());
            let reply = draw_and_publish(rng, &mut scalar, out, marks)?;
            Ok((agree(&scalar, offer, marks)?, reply))
        })
    }

    // The caller may move the scalar through registers, which a frame that is not wiped would save.
    #[inline(always)]
    fn finish(secret: X25519Secret, reply: &[u8]) -> Result<SharedSecret, Error> {
        wipe_to_marks(|marks| agree(&secret.0, as_array(reply)?, marks))
    }
}

#[inline(always)]
fn draw_and_publish<'o, R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    scalar: &mut Secret<LEN>,
    out: &'o mut [u8],
    marks: &Marks,
) -> Result<&'o [u8], Error> {
    let out = out.first_chunk_mut().ok_or(Error::BufferTooSmall { needed: LEN })?;
    // For a generator that fails after it has given some bytes.
    marks.cover(field::STACK);
    draw(rng, scalar.expose_mut())?;
    multiply(scalar.expose(), &BASE_POINT, out, marks);
    Ok(out)
}

#[inline(always)]
fn agree(scalar: &Secret<LEN>, point: &[u8; LEN], marks: &Marks) -> Result<SharedSecret, Error> {
    let shared = SharedSecret::from_fn(|out| multiply(scalar.expose(), point, out, marks));
    // Public: with a clamped scalar, it depends on the point alone.
    match Mask::equal(shared.expose(), &[0; LEN]).declassify() {
        true => Err(Error::LowOrderPoint),
        false => Ok(shared),
    }
}

/// The Montgomery ladder, with the names of section 5.
#[inline(never)]
fn multiply(scalar: &[u8; LEN], point: &[u8; LEN], out: &mut [u8; LEN], marks: &Marks) {
    const A24: u32 = 121_665;

    marks.cover(field::STACK);
    let x1 = field::decode(point);
    let [x2, z2, x3, z3] = &mut [Element::ONE, Element::ZERO, x1, Element::ONE];
    let mut previous_bit = 0;
    // The barrier keeps the compiler from writing the first round out.
    for t in (0..barrier(255) as usize).rev() {
        // Clamping. It leaves the last bit 0, so no swap is due after the loop.
        let bit = match t {
            254 => 1,
            0..3 => 0,
            _ => u32::from(scalar[t / 8 % LEN] >> (t % 8)),
        };
        let swap = Mask::from_bit(bit ^ previous_bit);
        previous_bit = bit;

        // The sum of the two points is the same either way, so only the one to double is chosen.
        // The block lets the doubling reuse the stack of the sum.
        let (first @ [a, b], second @ [c, d]) =
            (&sum_and_difference(x2, z2), &sum_and_difference(x3, z3));
        {
            let [sum, difference] = &sum_and_difference(&mul(d, a), &mul(c, b));
            square_into(x3, sum);
            mul_into(z3, &square(difference), &x1);
        }
        let [a, b] = &choose(second, first, swap);
        let (aa, bb) = (&square(a), &square(b));
        let e = &sub(aa, bb);
        mul_into(x2, aa, bb);
        mul_into(z2, &scale_add(e, A24, aa), e);
    }
    field::encode(&mul(x2, &field::invert(z2)), out);
}
