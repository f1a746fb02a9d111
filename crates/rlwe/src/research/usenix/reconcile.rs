//! HelpRec and Rec: one key bit from four coefficients, by rounding to the lattice D4~.

use crate::ring::field::{Q, magnitude};

/// floor(x / q). Bounds: x in `0..2^17`.
#[inline(always)]
fn divide_by_q(x: i32) -> i32 {
    // 2^28 / q rounded down. The estimate is the quotient or one less, and the product has 32 bits.
    const RECIPROCAL: u32 = (1_u32 << 28).div_euclid(Q as u32);
    let estimate = ((x as u32 * RECIPROCAL) >> 28) as i32;
    estimate + is_negative(Q - 1 - (x - estimate * Q))
}

/// 1 or 0.
#[inline(always)]
fn is_negative(x: i32) -> i32 {
    pqmote_core::ct::barrier(x as u32 >> 31) as i32
}

/// HelpRec: four hints of two bits. Bounds: each value in `0..Q`, `dither` 0 or 1.
pub(super) fn hints(values: &[i32; 4], dither: i32) -> [i32; 4] {
    let (mut quotients, mut distance) = ([0; 4], 0);
    for (quotient, value) in quotients.iter_mut().zip(values) {
        let x = 8 * value + 4 * dither;
        *quotient = divide_by_q(x);
        distance += magnitude(x - 2 * Q * ((*quotient + 1) >> 1));
    }
    // x / 2q is rounded to the nearest integer if that point is close, and down otherwise.
    let is_close = is_negative(distance - 2 * Q);
    let point = |j: usize| (quotients[j] + is_close) >> 1;
    let relative = |j| (point(j) - point(3)) & 3;
    [relative(0), relative(1), relative(2), (1 - is_close + 2 * point(3)) & 3]
}

/// Rec: the key bit. Bounds: each value in `0..Q`, each hint in `0..4`.
pub(super) fn key_bit(values: &[i32; 4], hints: &[i32; 4]) -> u8 {
    let mut distance = 0;
    for (j, (value, hint)) in values.iter().zip(hints).enumerate() {
        let offset = if j == 3 { *hint } else { 2 * hint + hints[3] };
        // In -7q..8q. Its distance from a multiple of 8q is 4q less its distance from +-4q.
        let y = 8 * value - Q * (offset & 7);
        distance += 4 * Q - magnitude(magnitude(y) - 4 * Q);
    }
    is_negative(distance - 8 * Q) as u8
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn division_is_exact_for_every_input() {
        for x in 0..1 << 17 {
            assert_eq!(divide_by_q(x), x.div_euclid(Q));
        }
    }

    /// Half of them lie at a multiple of q / 8, where the roundings change.
    fn value() -> impl Strategy<Value = i32> {
        let edge = (0..8, -2..=2).prop_map(|(eighths, step)| ((eighths * Q) >> 3) + step);
        prop_oneof![0..Q, edge.prop_map(|value: i32| value.rem_euclid(Q))]
    }

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(4096))]

        #[test]
        fn hints_follow_the_definition(values in [value(), value(), value(), value()], r in 0..2_i32) {
            let x = values.map(|value| 8 * value + 4 * r);
            let nearest = x.map(|x| (x + Q).div_euclid(2 * Q));
            let distance: i32 = (0..4).map(|j| (x[j] - 2 * Q * nearest[j]).abs()).sum();
            let (k, n) =
                if distance < 2 * Q { (0, nearest) } else { (1, x.map(|x| x.div_euclid(2 * Q))) };
            let expected = [n[0] - n[3], n[1] - n[3], n[2] - n[3], k + 2 * n[3]];
            prop_assert_eq!(hints(&values, r), expected.map(|hint| hint.rem_euclid(4)));
        }

        #[test]
        fn key_bits_follow_the_definition(
            values in [value(), value(), value(), value()],
            h in [0..4_i32, 0..4, 0..4, 0..4],
        ) {
            let offsets = [2 * h[0] + h[3], 2 * h[1] + h[3], 2 * h[2] + h[3], h[3]];
            let y = (0..4).map(|j| (8 * values[j] - Q * offsets[j]).rem_euclid(8 * Q));
            let distance: i32 = y.map(|y| y.min(8 * Q - y)).sum();
            prop_assert_eq!(key_bit(&values, &h), u8::from(distance < 8 * Q));
        }

        /// The failure probability rests on this margin.
        #[test]
        fn sides_agree_while_they_differ_by_3q_over_4_less_2(
            values in [value(), value(), value(), value()],
            r in 0..2_i32,
            mut cuts in [0..=9214, 0..=9214, 0..=9214],
            signs in 0..16_i32,
        ) {
            cuts.sort_unstable();
            let errors: [i32; 4] = [cuts[0], cuts[1] - cuts[0], cuts[2] - cuts[1], 9214 - cuts[2]];
            let moved = |j: usize| values[j] + errors[j] * (1 - 2 * (signs >> j & 1));
            let other = [0, 1, 2, 3].map(|j| moved(j).rem_euclid(Q));
            let hints = hints(&values, r);
            prop_assert_eq!(key_bit(&values, &hints), key_bit(&other, &hints));
        }
    }
}
