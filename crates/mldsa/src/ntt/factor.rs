//! Constants, made ready for multiplying by. Nothing here branches.

#[cfg(any(long_multiply, test))]
use crate::field::multiply_long;
#[cfg(any(not(long_multiply), test))]
use crate::field::{Q, Q_INVERSE};

/// The form for this target's multiplier.
#[cfg(long_multiply)]
pub(super) type Factor = Montgomery;
#[cfg(not(long_multiply))]
pub(super) type Factor = Barrett;

/// A constant w, kept as w R.
#[cfg(any(long_multiply, test))]
#[derive(Clone, Copy)]
pub(super) struct Montgomery(i32);

#[cfg(any(long_multiply, test))]
impl Montgomery {
    /// From w R, within ±Q/2.
    pub const fn new(times_r: i32) -> Self {
        Self(times_r)
    }

    /// `x * w`. Bounds: `|x| <= 128 Q`; output within ±0.63 Q.
    #[inline(always)]
    pub fn times(self, x: i32) -> i32 {
        multiply_long(x, self.0)
    }
}

/// A constant w, with the fraction w / Q in two signed 16-bit digits. Every product has 32 bits.
#[cfg(any(not(long_multiply), test))]
#[derive(Clone, Copy)]
pub(super) struct Barrett {
    value: i32,
    high: i16,
    low: i16,
}

#[cfg(any(not(long_multiply), test))]
impl Barrett {
    /// From w R, within ±Q/2. For constants only.
    pub const fn new(times_r: i32) -> Self {
        // w R - fraction Q = times_r, so this is w R / Q, rounded.
        let fraction = times_r.wrapping_mul(-Q_INVERSE);
        let value = ((fraction as i64 * Q as i64 + times_r as i64) >> 32) as i32;
        let high = (fraction as i64 + 0x8000) >> 16;
        assert!(high <= i16::MAX as i64);
        Self { value, high: high as i16, low: fraction as i16 }
    }

    /// `x * w`. Bounds: `|x| <= 128 Q`; output within ±(0.75 Q + |x| / 1024), which is ±0.88 Q.
    ///
    /// The quotient is off by up to 1/2 from its rounding, 1/4 from the product of the low digits,
    /// which is left out, and |x| / 2 R from the rounding of the fraction.
    #[inline(always)]
    pub fn times(self, x: i32) -> i32 {
        let (low, high) = (i32::from(x as i16), (x + 0x8000) >> 16);
        let middle = high * i32::from(self.low) + low * i32::from(self.high);
        let quotient = high * i32::from(self.high) + ((middle + 0x8000) >> 16);
        x.wrapping_mul(self.value).wrapping_sub(quotient.wrapping_mul(Q))
    }
}

#[cfg(test)]
#[expect(clippy::integer_division_remainder_used, reason = "the reference")]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::field::{power_times_r, product};
    use crate::ntt::zeta;

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(256))]

        #[test]
        fn both_forms_of_every_zeta_are_right(x in -128 * Q..=128 * Q) {
            // With the low digit at its ends too.
            let high = (x / 2) & !0xFFFF;
            let inputs = [x, high | 0x7FFF, high | 0x8000, 128 * Q, -128 * Q];
            for (zeta, x) in (0..256).map(zeta).flat_map(|zeta| inputs.map(|x| (zeta, x))) {
                let (long, short) = (Montgomery::new(zeta).times(x), Barrett::new(zeta).times(x));
                for ours in [long, short] {
                    prop_assert_eq!(product(ours, power_times_r(1, 0)), product(x, zeta));
                }
                prop_assert!(long.abs() <= Q / 100 * 63);
                prop_assert!(short.abs() <= Q / 4 * 3 + x.abs() / 1024 + 1);
            }
        }
    }
}
