//! The group law, and multiples of points.

use core::marker::PhantomData;

use pqmote_core::ct::Mask;
use pqmote_core::stack::Marks;

use super::{Curve, Point};
use crate::Number;
use crate::digits::{Digit, PublicDigits, window};

/// The stack of adding or doubling points of P-256. No caller with secrets goes deeper.
const STACK: usize = if cfg!(arm_dsp) { 576 } else { 1280 };

/// The point (x / z^2, y / z^3). It is at infinity if z is 0.
#[derive(Clone, Copy)]
pub(super) struct Jacobian<C, const N: usize> {
    pub x: Number<N>,
    pub y: Number<N>,
    pub z: Number<N>,
    curve: PhantomData<C>,
}

/// A point that is not at infinity. One without z has a z of 1, which saves five products.
#[derive(Clone, Copy)]
struct Addend<'p, const N: usize> {
    x: &'p Number<N>,
    y: &'p Number<N>,
    z: Option<&'p Number<N>>,
}

impl<C: Curve<N>, const N: usize> Jacobian<C, N> {
    const INFINITY: Self =
        Self { x: Number::ZERO, y: Number::ZERO, z: Number::ZERO, curve: PhantomData };

    /// `scalar` is secret, and below the order. Each of its signed digits takes the same steps, and reads
    /// the whole table.
    #[inline(never)]
    pub fn times(point: &Point<C, N>, scalar: &Number<N>, marks: &Marks) -> Self {
        const WIDTH: i32 = 2;
        let mut table = [Self::INFINITY; 1 << (WIDTH - 1)];
        Self::fill(&mut table, point, 1);
        let mut sum = Self::INFINITY;
        // The top digit's sign bit lies above the scalar.
        for digit in (0..const { 32 * N as i32 / WIDTH + 1 }).rev() {
            (0..WIDTH).for_each(|_| sum.double());
            sum.add_secret(&table, window(scalar, digit * WIDTH, WIDTH), digit == 0, marks);
        }
        sum
    }

    /// `of_generator` times the generator plus `of_point` times `point`, with shared doublings.
    #[inline(never)]
    pub fn public_sum(of_generator: &Number<N>, of_point: &Number<N>, point: &Point<C, N>) -> Self {
        let mut table = [Self::INFINITY; 4];
        Self::fill(&mut table, point, 2);
        let mut first = PublicDigits::new(of_generator, C::MULTIPLES.len());
        let mut second = PublicDigits::new(of_point, table.len());
        let mut sum = Self::INFINITY;
        for position in PublicDigits::<N>::positions() {
            sum.double();
            if let Some(Digit { index, is_negative }) = first.at(position) {
                let [x, y] = &C::MULTIPLES[index % C::MULTIPLES.len()];
                sum.add_public(Addend { x, y, z: None }, is_negative);
            }
            if let Some(Digit { index, is_negative }) = second.at(position) {
                sum.add_public(table[index % table.len()].addend(), is_negative);
            }
        }
        sum
    }

    /// With 1, 1 + `step`, 1 + 2 `step` and so on times a public point.
    #[inline(never)]
    fn fill(table: &mut [Self], Point { x, y, .. }: &Point<C, N>, step: usize) {
        let (mut multiple, mut additions) = (Self::INFINITY, 1);
        for entry in table {
            (0..additions).for_each(|_| multiple.add_public(Addend { x, y, z: None }, false));
            (*entry, additions) = (multiple, step);
        }
    }

    fn addend(&self) -> Addend<'_, N> {
        Addend { x: &self.x, y: &self.y, z: Some(&self.z) }
    }

    #[inline(never)]
    fn add_public(&mut self, other: Addend<'_, N>, is_negated: bool) {
        let y = if is_negated { &C::sub(&Number::ZERO, other.y) } else { other.y };
        let was_at_infinity = self.z == Number::ZERO;
        let is_same = !was_at_infinity && self.add_distinct(Addend { y, ..other }).declassify();
        if was_at_infinity || is_same {
            (self.x, self.y, self.z) = (*other.x, *y, *other.z.unwrap_or(&C::FIELD.one));
        }
        if is_same {
            self.double();
        }
    }

    /// Adds `digit` times the first point of `table`. Each special case is computed, and then chosen.
    ///
    /// Until the last digit, the sum is 0 or at least 4 times that point, and far below the order. So
    /// only then can it be the same as what is added.
    #[inline(never)]
    fn add_secret(&mut self, table: &[Self], digit: i32, is_last: bool, marks: &Marks) {
        marks.cover(STACK);
        let is_negative = Mask::is_negative(digit);
        let magnitude = is_negative.select(digit.wrapping_neg() as u32, digit as u32);
        let mut other = Self::INFINITY;
        for (multiple, entry) in (1..).zip(table) {
            other.assign_if(Mask::is_zero(magnitude ^ multiple), entry);
        }
        let negated = C::sub(&Number::ZERO, &other.y);
        other.y.assign_if(is_negative, &negated);

        let mut sum = *self;
        let is_same = sum.add_distinct(other.addend());
        sum.assign_if(self.z.is_zero(), &other);
        if is_last {
            other.double();
            sum.assign_if(is_same & !self.z.is_zero(), &other);
        }
        self.assign_if(!Mask::is_zero(magnitude), &sum);
    }

    #[inline(never)]
    fn assign_if(&mut self, is_wanted: Mask, other: &Self) {
        self.x.assign_if(is_wanted, &other.x);
        self.y.assign_if(is_wanted, &other.y);
        self.z.assign_if(is_wanted, &other.z);
    }

    /// It holds for every point. With a = -3, the slope's numerator is 3 (x - z^2) (x + z^2).
    #[inline(never)]
    fn double(&mut self) {
        let zz = C::square(&self.z);
        let third = C::mul(&C::sub(&self.x, &zz), &C::add(&self.x, &zz));
        let slope = C::add(&C::add(&third, &third), &third);
        let twice_y = C::add(&self.y, &self.y);
        self.z = C::mul(&twice_y, &self.z);
        let twice_yy = C::mul(&twice_y, &self.y);
        let scale = C::add(&twice_yy, &twice_yy);
        let x = C::mul(&self.x, &scale);
        self.x = C::sub(&C::sub(&C::square(&slope), &x), &x);
        self.y = C::sub(&C::mul(&slope, &C::sub(&x, &self.x)), &C::mul(&scale, &twice_yy));
    }

    /// The sum, if neither point is at infinity and the two differ. Opposite points give infinity.
    /// Returns whether they were the same.
    #[inline(always)]
    fn add_distinct(&mut self, other: Addend<'_, N>) -> Mask {
        let [run, rise] = &self.align_with(other);
        self.add_along(run, rise);
        run.is_zero() & rise.is_zero()
    }

    /// Rescales this point to a z that both share. Returns how far the other's x and y then are from it.
    #[inline(never)]
    fn align_with(&mut self, other: Addend<'_, N>) -> [Number<N>; 2] {
        let zz = C::square(&self.z);
        let (other_x, other_y) = (C::mul(other.x, &zz), C::mul(other.y, &C::mul(&zz, &self.z)));
        if let Some(z) = other.z {
            let zz = C::square(z);
            self.x = C::mul(&self.x, &zz);
            self.y = C::mul(&self.y, &C::mul(&zz, z));
            self.z = C::mul(&self.z, z);
        }
        [C::sub(&other_x, &self.x), C::sub(&other_y, &self.y)]
    }

    #[inline(never)]
    fn add_along(&mut self, run: &Number<N>, rise: &Number<N>) {
        self.z = C::mul(&self.z, run);
        let squared = C::square(run);
        let (x, cubed) = (C::mul(&self.x, &squared), C::mul(&squared, run));
        self.x = C::sub(&C::sub(&C::sub(&C::square(rise), &cubed), &x), &x);
        self.y = C::sub(&C::mul(rise, &C::sub(&x, &self.x)), &C::mul(&self.y, &cubed));
    }
}
