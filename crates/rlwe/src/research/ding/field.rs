//! Arithmetic modulo an odd q below 2^62. Every value, in and out, is in `0..q`.

use pqmote_core::modular::{multiply_add, power, word_inverse};

use super::wide::{join, sign_mask, split};

/// A value times 2^64, so that a Montgomery product with it is a plain product.
#[derive(Clone, Copy)]
pub(super) struct Factor(u64);

pub(super) struct Field {
    pub q: u64,
    /// -1 / q modulo 2^32.
    minus_inverse: u32,
    /// 2^128 modulo q.
    radix_squared: u64,
}

impl Field {
    /// For constants only, like the next two.
    pub(super) const fn new(q: u64) -> Self {
        assert!(q & 1 == 1 && q < 1 << 62);
        let minus_inverse = word_inverse(q as i32).wrapping_neg() as u32;
        Self { q, minus_inverse, radix_squared: power(2, 128, q) }
    }

    pub(super) const fn power(&self, base: u64, exponent: u64) -> u64 {
        power(base, exponent, self.q)
    }

    pub(super) const fn constant(&self, value: u64) -> Factor {
        Factor(((value as u128) << 64).rem_euclid(self.q as u128) as u64)
    }

    /// Bounds: |x| < q.
    #[inline(always)]
    pub(super) fn lift(&self, x: i64) -> u64 {
        (x as u64).wrapping_add(self.q & sign_mask(x as u64))
    }

    #[inline(always)]
    pub(super) fn add(&self, a: u64, b: u64) -> u64 {
        self.subtract(a + b, self.q)
    }

    #[inline(always)]
    pub(super) fn subtract(&self, a: u64, b: u64) -> u64 {
        self.lift(a.wrapping_sub(b) as i64)
    }

    #[inline(always)]
    pub(super) fn multiply(&self, a: u64, b: u64) -> u64 {
        self.scale(self.scale(a, Factor(b)), Factor(self.radix_squared))
    }

    #[inline(always)]
    pub(super) fn combine(&self, a: Factor, b: Factor) -> Factor {
        Factor(self.scale(a.0, b))
    }

    /// Montgomery's product, a word at a time. The running sum stays below 2 q.
    #[inline(never)]
    pub(super) fn scale(&self, x: u64, factor: Factor) -> u64 {
        let ((x0, x1), (q0, q1)) = (split(x), split(self.q));
        let step = |(sum0, sum1), word| {
            let (low, carry) = multiply_add(x0, word, sum0, 0);
            let (middle, high) = multiply_add(x1, word, sum1, carry);
            let multiple = low.wrapping_mul(self.minus_inverse);
            let (_, carry) = multiply_add(q0, multiple, low, 0);
            let (middle, carry) = multiply_add(q1, multiple, middle, carry);
            (middle, high + carry)
        };
        let (factor0, factor1) = split(factor.0);
        let (low, high) = step(step((0, 0), factor0), factor1);
        self.subtract(join(low, high), self.q)
    }

    /// Cha: 1 if `k`, centred, is further than floor(q / 4) from zero.
    pub(super) fn hint(&self, k: u64) -> u8 {
        let quarter = self.q >> 2;
        (is_above(k, quarter) & !is_above(k, self.q - quarter - 1) & 1) as u8
    }

    /// Mod2: the parity of `k + hint (q - 1) / 2`, centred. Bounds: `hint` is 0 or 1.
    pub(super) fn key_bit(&self, k: u64, hint: u8) -> u8 {
        let half = self.q >> 1;
        let moved = self.add(k, half & sign_mask(u64::from(hint) << 63));
        // Centring subtracts q, which is odd.
        ((moved ^ is_above(moved, half)) & 1) as u8
    }
}

/// A mask. Bounds: both below 2^63.
#[inline(always)]
fn is_above(x: u64, limit: u64) -> u64 {
    sign_mask(limit.wrapping_sub(x))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::params::{PARAM1, PARAM3};
    use super::*;

    /// Half of them lie at a multiple of q / 4, where the reconciliation changes.
    fn element(q: u64) -> impl Strategy<Value = u64> {
        let edge = (1..=4_u64, 0..8_u64).prop_map(move |(k, step)| (q / 4 * k + step - 3) % q);
        prop_oneof![0..q, edge]
    }

    fn field_and_pair() -> impl Strategy<Value = (usize, u64, u64)> {
        (0..2_usize).prop_flat_map(|set| {
            let q = FIELDS[set].q;
            (Just(set), element(q), element(q))
        })
    }

    static FIELDS: [&Field; 2] = [&PARAM1.field, &PARAM3.field];

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(4096))]

        #[test]
        fn arithmetic_agrees_with_128_bits((set, a, b) in field_and_pair()) {
            let (field, wide) = (FIELDS[set], i128::from);
            let reduced = |x: i128| x.rem_euclid(wide(field.q)) as u64;
            prop_assert_eq!(field.add(a, b), reduced(wide(a) + wide(b)));
            prop_assert_eq!(field.subtract(a, b), reduced(wide(a) - wide(b)));
            prop_assert_eq!(field.multiply(a, b), reduced(wide(a) * wide(b)));
        }

        #[test]
        fn reconciliation_follows_the_definition((set, k, _) in field_and_pair()) {
            let field = FIELDS[set];
            let centred = |x: u64| ((x + field.q / 2) % field.q) as i64 - (field.q / 2) as i64;
            prop_assert_eq!(field.hint(k), u8::from(centred(k).unsigned_abs() > field.q / 4));
            for hint in [0, 1] {
                let moved = centred(k + u64::from(hint) * (field.q / 2));
                prop_assert_eq!(field.key_bit(k, hint), moved.rem_euclid(2) as u8);
            }
        }
    }

    /// The failure probability rests on this margin.
    #[test]
    fn sides_agree_while_they_differ_by_an_even_number_up_to_q_over_4_less_2() {
        let field = Field::new(4001);
        for (k, error) in (0..4001).flat_map(|k| (-998..=998).step_by(2).map(move |e| (k, e))) {
            let (hint, other) = (field.hint(k), field.add(k, field.lift(error)));
            assert_eq!(field.key_bit(k, hint), field.key_bit(other, hint));
        }
    }
}
