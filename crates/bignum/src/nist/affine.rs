//! Points and scalars that have been checked, and their encodings (SEC 1, section 2.3).

use core::marker::PhantomData;

use pqmote_core::stack::Marks;

use super::Curve;
use super::jacobian::Jacobian;
use crate::Number;

/// A point on the curve, and never the one at infinity.
#[derive(Debug, Clone, Copy)]
pub struct Point<C, const N: usize> {
    pub(super) x: Number<N>,
    pub(super) y: Number<N>,
    curve: PhantomData<C>,
}

/// A number from 1 to the order less 1. Its holder wipes it.
#[derive(Debug, Clone, Copy)]
pub struct Scalar<C, const N: usize>(pub(super) Number<N>, PhantomData<C>);

impl<C: Curve<N>, const N: usize> Scalar<C, N> {
    /// Whether a number is in range is public, since one that is not is never used.
    pub fn decode(big_endian: &[u8]) -> Option<Self> {
        let number = Number::from_be_bytes(big_endian);
        let is_in_range = !number.is_zero() & number.is_below(&C::ORDER.value);
        (big_endian.len() == 4 * N && is_in_range.declassify()).then_some(Self(number, PhantomData))
    }
}

impl<C: Curve<N>, const N: usize> Point<C, N> {
    pub const GENERATOR: Self =
        Self { x: C::MULTIPLES[0][0], y: C::MULTIPLES[0][1], curve: PhantomData };

    /// A public point, in the uncompressed or the compressed form.
    #[inline(never)]
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (&form, rest) = bytes.split_first()?;
        let (x, rest) = rest.split_at_checked(4 * N)?;
        let x = Self::coordinate(x)?;
        let thrice = C::add(&C::add(&x, &x), &x);
        let yy = C::add(&C::sub(&C::mul(&C::square(&x), &x), &thrice), C::B);
        let y = match (form, rest) {
            (4, y) => Self::coordinate(y)?,
            (2 | 3, []) => Self::root(&yy, u32::from(form & 1)),
            _ => return None,
        };
        (C::square(&y) == yy).then_some(Self { x, y, curve: PhantomData })
    }

    #[inline(never)]
    fn coordinate(bytes: &[u8]) -> Option<Number<N>> {
        let number = Number::from_be_bytes(bytes);
        let is_valid = bytes.len() == 4 * N && number.is_below(&C::FIELD.value).declassify();
        is_valid.then(|| C::mul(&number, &C::FIELD.radix))
    }

    /// The power (p + 1) / 4 is a square root, if there is one.
    fn root(square: &Number<N>, parity: u32) -> Number<N> {
        let mut quarter = C::FIELD.value;
        quarter.halve(0);
        quarter.halve(0);
        let root = C::mul(&C::FIELD.power(square, &quarter, C::mul), square);
        if plain::<C, N>(&root).0[0] & 1 == parity { root } else { C::sub(&Number::ZERO, &root) }
    }

    /// Writes the uncompressed form to `out`, which has its length.
    pub fn encode(&self, out: &mut [u8]) {
        if let [form, rest @ ..] = out
            && let Some((x, y)) = rest.split_at_mut_checked(4 * N)
        {
            *form = 4;
            self.encode_x(x);
            plain::<C, N>(&self.y).write_be_bytes(y);
        }
    }

    pub fn encode_x(&self, out: &mut [u8]) {
        plain::<C, N>(&self.x).write_be_bytes(out);
    }

    /// The order is prime, so no such multiple is at infinity. `marks` then cover the stack
    /// of any operation of this module.
    #[inline(never)]
    pub fn times(&self, scalar: &Scalar<C, N>, marks: &Marks) -> Self {
        Self::of(&Jacobian::times(self, &scalar.0, marks))
    }

    #[inline(never)]
    fn of(point: &Jacobian<C, N>) -> Self {
        let inverse = C::FIELD.invert(&point.z, C::mul);
        let squared = C::square(&inverse);
        Self {
            x: C::mul(&point.x, &squared),
            y: C::mul(&C::mul(&point.y, &inverse), &squared),
            curve: PhantomData,
        }
    }
}

/// Out of Montgomery form.
pub(super) fn plain<C: Curve<N>, const N: usize>(coordinate: &Number<N>) -> Number<N> {
    C::mul(coordinate, &Number::ONE)
}
