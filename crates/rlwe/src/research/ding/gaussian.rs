//! Rounded Gaussians in constant time: the Box-Muller transform in 64-bit fixed point.
//!
//! With u and an angle uniform, sqrt(-2 ln u) times the angle's cosine and sine are two independent
//! normal values. So the cost does not grow with the deviation, as that of a table would. The
//! smallest u is 2^-64, which ends the tails at 9.42 deviations.
//!
//! "Qn" is a number scaled by 2^n.

use super::wide::{constant_high, join, multiply_by_word, multiply_high, sign_mask};

/// A standard deviation below 2^21, in Q40.
#[derive(Clone, Copy)]
pub(super) struct Deviation(u64);

impl Deviation {
    /// For constants only.
    pub(super) const fn of(deviation: f64) -> Self {
        assert!(deviation < (1 << 21) as f64);
        Self((deviation * (1_u64 << 40) as f64) as u64)
    }

    /// Two samples from two uniform words.
    pub(super) fn sample_pair(self, for_radius: u64, for_angle: u64) -> [i32; 2] {
        let [x, y] = self.magnitudes(for_radius, for_angle);
        let signed = |magnitude: u64, sign: u64| {
            let (rounded, mask) = (((magnitude + (1 << 31)) >> 32) as i32, sign_mask(sign) as i32);
            (rounded ^ mask) - mask
        };
        [signed(x, for_angle << 63), signed(y, for_angle << 62)]
    }

    /// In Q32. The two lowest bits of `for_angle` are left for the signs.
    fn magnitudes(self, for_radius: u64, for_angle: u64) -> [u64; 2] {
        // -ln u in Q57 is -2 ln u / 256 in Q64. Its root in Q61 is therefore the radius in Q57.
        let radius = multiply_high(square_root(minus_log(for_radius | 1) | 1), self.0);
        let angle = for_angle & !3 | 2;
        [multiply_high(radius, cosine(angle)), multiply_high(radius, cosine(angle.wrapping_neg()))]
    }
}

/// Shifts a non-zero `x` left as far as it goes in multiples of `unit`, 1 or 2, and says how far.
#[inline(always)]
fn normalise(mut x: u64, unit: u32) -> (u64, u32) {
    let mut total = 0;
    for shift in [32, 16, 8, 4, 2, 1] {
        if shift >= unit {
            let has_room = sign_mask((x >> (64 - shift)).wrapping_sub(1));
            x ^= (x ^ x << shift) & has_room;
            total += shift & has_room as u32;
        }
    }
    (x, total)
}

/// In Q57, as [`log_series`] gives it.
const LN_2: u64 = 0x0162_E42F_EFA3_9EF2;

/// -ln u in Q57, for a non-zero u in Q64.
fn minus_log(u: u64) -> u64 {
    let (mantissa, halvings) = normalise(u, 1);
    multiply_by_word(LN_2, halvings) + (log_series(mantissa.wrapping_neg()) >> 6)
}

/// -ln(1 - t) in Q63, for t <= 1/2 in Q64. The terms left out add up to less than 2^-57.
fn log_series(t: u64) -> u64 {
    const RECIPROCALS: &[u64; 52] = &{
        let (mut table, mut index) = ([0; 52], 0);
        while index < table.len() {
            table[index] = (1_u64 << 63).div_euclid(index as u64 + 1);
            index += 1;
        }
        table
    };
    let (mut sum, mut index) = (0, RECIPROCALS.len());
    while index > 0 {
        index -= 1;
        sum = multiply_high(t, RECIPROCALS[index] + sum);
    }
    sum
}

/// The root in Q61 of a non-zero `x` in Q64.
fn square_root(x: u64) -> u64 {
    let (mantissa, shift) = normalise(x, 2);
    // Newton's method for 1 / sqrt, in Q62. From 1, the worst mantissa, 1/4, takes seven steps.
    let mut reciprocal = 1 << 62;
    for _ in 0..7 {
        let near_one = multiply_high(mantissa, multiply_high(reciprocal, reciprocal));
        reciprocal = multiply_high(reciprocal, (3 << 60) - near_one) << 3;
    }
    // A product, because a 64-bit shift by a variable amount may branch.
    multiply_high(multiply_high(mantissa, reciprocal), join(0, 1 << 31 >> (shift >> 1)))
}

/// cos(x pi / 2) in Q63, for x in Q64.
fn cosine(x: u64) -> u64 {
    /// (pi / 2)^2k / (2k)!
    const TAYLOR: &[u64; 13] = &{
        const QUARTER_PI: u64 = 0xC90F_DAA2_2168_C235;
        let square = constant_high(QUARTER_PI, QUARTER_PI);
        let (mut table, mut k) = ([1 << 63; 13], 1);
        while k < table.len() {
            let next = constant_high(table[k - 1], square) as u128 * 4;
            table[k] = next.div_euclid(2 * k as u128 * (2 * k as u128 - 1)) as u64;
            k += 1;
        }
        // More than all rounding errors together, so that the result is never negative.
        table[0] += 32;
        table
    };
    let square = multiply_high(x, x);
    TAYLOR.iter().rev().fold(0, |sum, term| term - multiply_high(square, sum))
}

#[cfg(test)]
mod tests {
    extern crate std;

    use core::f64::consts::FRAC_PI_2;

    use pqmote_testkit::SeededRng;
    use proptest::prelude::*;
    use rand_core::Rng;

    use super::*;

    const WIDEST: f64 = 1_781_006.336;
    const TWO_TO_64: f64 = (1_u128 << 64) as f64;

    /// Words near both ends, at every scale.
    fn word() -> impl Strategy<Value = u64> {
        (any::<u64>(), 0..=64_u32, any::<bool>()).prop_map(|(bits, shift, is_high)| {
            let small = bits.unbounded_shr(shift);
            if is_high { !small } else { small }
        })
    }

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(4096))]

        #[test]
        fn the_transform_agrees_with_floating_point(u in word(), v in word()) {
            let log = match u | 1 {
                u if u >> 63 == 0 => (u as f64 / TWO_TO_64).ln(),
                u => (-(u.wrapping_neg() as f64) / TWO_TO_64).ln_1p(),
            };
            let (radius, angle) = ((-2.0 * log).sqrt(), v as f64 / TWO_TO_64 * FRAC_PI_2);
            // The root magnifies the logarithm's error where the radius is tiny.
            let tolerance = WIDEST * (4e-15 + 2e-16 / radius);
            let magnitudes = Deviation::of(WIDEST).magnitudes(u, v);
            for (magnitude, part) in magnitudes.into_iter().zip([angle.cos(), angle.sin()]) {
                let error = magnitude as f64 / (1_u64 << 32) as f64 - WIDEST * radius * part;
                prop_assert!(error.abs() < tolerance, "off by {error}");
            }
        }

        #[test]
        fn the_high_product_is_exact(a in word(), b in word()) {
            prop_assert_eq!(multiply_high(a, b), constant_high(a, b));
        }
    }

    #[test]
    fn the_logarithm_of_two_is_the_series_at_one_half() {
        assert_eq!(LN_2, log_series(1 << 63) >> 6);
    }

    #[test]
    fn the_tails_end_at_9_42_deviations() {
        assert_eq!(Deviation::of(100.0).sample_pair(0, 0), [942, 0]);
        assert_eq!(Deviation::of(100.0).sample_pair(0, u64::MAX), [0, -942]);
    }

    #[test]
    fn samples_have_the_moments_of_independent_rounded_gaussians() {
        const PAIRS: u32 = 100_000;
        let mut rng = SeededRng::new(1);
        for deviation in [3.397, 161.371, WIDEST] {
            let scale = f64::sqrt(deviation * deviation + 1.0 / 12.0);
            let mut sums = [0.0; 7];
            for _ in 0..PAIRS {
                let pair = Deviation::of(deviation).sample_pair(rng.next_u64(), rng.next_u64());
                let [x, y] = pair.map(|sample| f64::from(sample) / scale);
                // Each has mean 0 and variance 1.
                let square = |z: f64| (z * z - 1.0) / 2_f64.sqrt();
                let fourth = |z: f64| (z.powi(4) - 3.0) / 96_f64.sqrt();
                let terms = [x, y, x * y, square(x), square(y), fourth(x), fourth(y)];
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
            assert!(sums.iter().all(|sum| sum.abs() < 4.0 * f64::from(PAIRS).sqrt()), "{sums:?}");
        }
    }
}
