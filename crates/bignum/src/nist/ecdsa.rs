//! ECDSA's two equations (FIPS 186-5, section 6.4).

use pqmote_core::stack::Marks;

use super::affine::plain;
use super::jacobian::Jacobian;
use super::{Curve, Point, Scalar};
use crate::Number;

/// r and s.
pub type Signature<C, const N: usize> = [Scalar<C, N>; 2];

/// None unless `bytes` are two numbers in range.
pub fn decode<C: Curve<N>, const N: usize>(bytes: &[u8]) -> Option<Signature<C, N>> {
    let (r, s) = bytes.split_at_checked(4 * N)?;
    Some([Scalar::decode(r)?, Scalar::decode(s)?])
}

/// The leftmost bytes of `digest`, modulo the order.
pub fn reduce_digest<C: Curve<N>, const N: usize>(digest: &[u8]) -> Number<N> {
    C::ORDER.add(&Number::from_be_bytes(digest.get(..4 * N).unwrap_or(digest)), &Number::ZERO)
}

/// Every value here is public.
#[inline(never)]
pub fn verify<C: Curve<N>, const N: usize>(
    key: &Point<C, N>,
    digest: &[u8],
    [r, s]: &Signature<C, N>,
) -> bool {
    let (order, r) = (C::ORDER, &r.0);
    let inverse = order.mul(&order.invert_public(&s.0), &order.radix);
    let sum = Jacobian::public_sum(
        &order.mul(&reduce_digest::<C, N>(digest), &inverse),
        &order.mul(r, &inverse),
        key,
    );

    // Its x is r, or r plus the order if that is below p. Comparing with x z^2 saves an inversion.
    let scale = C::mul(&C::square(&sum.z), &C::FIELD.radix);
    let has_room = r.is_below(&C::sub(&Number::ZERO, &order.value)).declassify();
    sum.z != Number::ZERO
        && (C::mul(r, &scale) == sum.x
            || has_room && C::mul(&C::add(r, &order.value), &scale) == sum.x)
}

/// Writes r and s to `out`, which has their length. If it returns false one of them is 0, and
/// another nonce is needed.
#[inline(never)]
pub fn sign<C: Curve<N>, const N: usize>(
    key: &Scalar<C, N>,
    digest: &[u8],
    nonce: &Scalar<C, N>,
    out: &mut [u8],
    marks: &Marks,
) -> bool {
    let r = C::ORDER.add(&plain::<C, N>(&Point::GENERATOR.times(nonce, marks).x), &Number::ZERO);
    finish::<C, N>(&key.0, digest, &nonce.0, &r, out)
}

/// It has a frame of its own, so that its numbers do not lie above the multiplication's.
#[inline(never)]
fn finish<C: Curve<N>, const N: usize>(
    key: &Number<N>,
    digest: &[u8],
    nonce: &Number<N>,
    r: &Number<N>,
    out: &mut [u8],
) -> bool {
    let order = C::ORDER;
    let inverse = order.invert(&order.mul(nonce, &order.radix), |a, b| order.mul(a, b));
    let product = order.mul(&order.mul(r, &order.radix), key);
    let s = order.mul(&inverse, &order.add(&product, &reduce_digest::<C, N>(digest)));
    for (number, out) in [r, &s].into_iter().zip(out.chunks_mut(4 * N)) {
        number.write_be_bytes(out);
    }
    // Public: both are in the signature.
    (!r.is_zero() & !s.is_zero()).declassify()
}
