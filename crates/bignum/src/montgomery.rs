//! Montgomery's multiplication, for any odd modulus whose words are a multiple of four.
//!
//! With n words, R is 2^(32 n). The *Montgomery form* of x is x R modulo the modulus.

use pqmote_core::ct::barrier;

use crate::Number;
use crate::arch::{add_modulo, add_product, as_number, sub_modulo};
use crate::number::{add_masked, subtract};

/// The words that one pass multiplies by.
pub(crate) type Block = [u32; 4];

/// -1 / `low` modulo 2^128, for a public and odd `low`.
pub(crate) const fn negated_inverse([a, b, c, d]: Block) -> Block {
    let low = a as u128 | (b as u128) << 32 | (c as u128) << 64 | (d as u128) << 96;
    // Newton's method. Each step at least doubles the bits that are right.
    let mut inverse = 1_u128;
    while low.wrapping_mul(inverse) != u128::MAX {
        inverse = inverse.wrapping_mul(low.wrapping_mul(inverse).wrapping_add(2));
    }
    [inverse as u32, (inverse >> 32) as u32, (inverse >> 64) as u32, (inverse >> 96) as u32]
}

/// Room for a product. The barrier makes it plain stores, in place of a call of `memset`.
#[inline(always)]
pub(crate) fn zeros<const N: usize>() -> [[u32; N]; 2] {
    let zero = barrier(0);
    [[zero; N], [zero; N]]
}

/// `wide` has the words of both factors together, and is zero at first.
#[inline]
pub(crate) fn product(wide: &mut [Block], a: &[Block], b: &[Block]) {
    for (at, b) in b.iter().enumerate() {
        if let Some([sum @ .., above]) = wide.get_mut(at..at + a.len() + 1) {
            *above = add_product(sum, a, b);
        }
    }
}

/// Leaves two halves in `wide`, whose sum is `a b / R` modulo `modulus`. `wide` is zero at first.
/// Bounds: if either factor is below the modulus, the sum is below twice the modulus.
#[inline(never)]
pub(crate) fn multiply(wide: &mut [Block], [a, b, modulus]: [&[Block]; 3], inverse: &Block) {
    product(wide, a, b);
    for at in 0..modulus.len() {
        let Some(sum @ [_, ..]) = wide.get_mut(at..) else { return };
        let factor = &mut [[0; 4]];
        add_product(factor, &sum[..1], inverse);
        // The lowest block becomes zero, and so has room for what comes out at the top.
        sum[0] = add_product(sum, modulus, &factor[0]);
    }
}

/// An odd modulus that is known at compile time.
pub struct Modulus<const N: usize> {
    pub(crate) value: Number<N>,
    inverse: Block,
    /// The Montgomery forms of 1 and of R.
    pub(crate) one: Number<N>,
    pub(crate) radix: Number<N>,
}

impl<const N: usize> Modulus<N> {
    pub(crate) const fn new(hex: &str) -> Self {
        let value = Number::from_hex(hex);
        let inverse = negated_inverse(*value.0.first_chunk().expect("a block"));
        let mut modulus = Self { value, inverse, one: Number::ZERO, radix: Number::ZERO };
        modulus.one = modulus.constant(Number::ONE);
        modulus.radix = modulus.constant(modulus.one);
        modulus
    }

    /// The Montgomery form, by doubling. For compile time only.
    pub(crate) const fn constant(&self, mut number: Number<N>) -> Number<N> {
        let mut doublings = 0;
        while doublings < 32 * N {
            let (mut less, mut top, mut borrow, mut at) = (number, 0, 0, 0);
            while at < N {
                (number.0[at], top) = (number.0[at] << 1 | top, number.0[at] >> 31);
                let difference = number.0[at] as i64 - self.value.0[at] as i64 + borrow;
                (less.0[at], borrow, at) = (difference as u32, difference >> 32, at + 1);
            }
            if top as i64 + borrow == 0 {
                number = less;
            }
            doublings += 1;
        }
        number
    }

    /// `a b / R`. Bounds: one factor is below the modulus, and so is the output.
    #[inline(never)]
    pub(crate) fn mul(&self, a: &Number<N>, b: &Number<N>) -> Number<N> {
        let mut halves = zeros::<N>();
        let numbers = [a.0.as_chunks().0, b.0.as_chunks().0, self.value.0.as_chunks().0];
        multiply(halves.as_flattened_mut().as_chunks_mut().0, numbers, &self.inverse);
        self.add(as_number(&halves[0]), as_number(&halves[1]))
    }

    /// Bounds: the sum is below twice the modulus.
    #[inline(always)]
    pub(crate) fn add(&self, a: &Number<N>, b: &Number<N>) -> Number<N> {
        add_modulo(a, b, &self.value)
    }

    /// Bounds: both are below the modulus.
    #[inline(always)]
    pub(crate) fn sub(&self, a: &Number<N>, b: &Number<N>) -> Number<N> {
        sub_modulo(a, b, &self.value)
    }

    /// The inverse of a number in Montgomery form, by Fermat's theorem, with this `mul`.
    pub(crate) fn invert(
        &self,
        number: &Number<N>,
        mul: impl Fn(&Number<N>, &Number<N>) -> Number<N>,
    ) -> Number<N> {
        let mut exponent = self.value;
        subtract(&mut exponent.0, &Number::<N>::of(2).0);
        self.power(number, &exponent, mul)
    }

    /// `base` is in Montgomery form, and `exponent` is public.
    pub(crate) fn power(
        &self,
        base: &Number<N>,
        exponent: &Number<N>,
        mul: impl Fn(&Number<N>, &Number<N>) -> Number<N>,
    ) -> Number<N> {
        let mut power = self.one;
        // The barrier keeps the loop rolled.
        for position in (0..barrier(32 * N as u32) as i32).rev() {
            power = mul(&power, &power);
            if exponent.bit(position) == 1 {
                power = mul(&power, base);
            }
        }
        power
    }

    /// The inverse of a public number, by the binary method. Bounds: the modulus is prime, and
    /// `number` is below it. 0 gives 0.
    #[inline(never)]
    pub(crate) fn invert_public(&self, number: &Number<N>) -> Number<N> {
        // Each pair is a value, and the factor that takes `number` to it. `odd` ends as the gcd, 1.
        let (mut any, mut odd) = (&mut [*number, Number::ONE], &mut [self.value, Number::ZERO]);
        while any[0] != Number::ZERO {
            if any[0].0[0] & 1 == 1 {
                if any[0].0.iter().rev().lt(odd[0].0.iter().rev()) {
                    (any, odd) = (odd, any);
                }
                *any = [self.sub(&any[0], &odd[0]), self.sub(&any[1], &odd[1])];
            }
            any[0].halve(0);
            let is_odd = any[1].0[0] & 1 == 1;
            let top = if is_odd { add_masked(&mut any[1].0, &self.value.0, u32::MAX) } else { 0 };
            any[1].halve(top);
        }
        odd[1]
    }
}
