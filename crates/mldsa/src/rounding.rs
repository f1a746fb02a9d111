//! High and low bits (section 7.4). Every input is in `0..Q`.

use pqmote_core::ct::Mask;

use crate::params::ParameterSet;

/// The bits dropped from t.
pub(crate) const D: usize = 13;

/// Algorithm 35.
#[inline(always)]
pub(crate) fn power2round(r: i32) -> (i32, i32) {
    let high = (r + (1 << (D - 1)) - 1) >> D;
    (high, r - (high << D))
}

/// Algorithm 36.
#[inline(always)]
pub(crate) fn decompose<P: ParameterSet>(r: i32) -> (i32, i32) {
    // The division by 2 γ2 is a shift, then a product with the reciprocal of its odd part, 93 or
    // 1023. That product fits in 32 bits, and the quotient is exact: the test tries every input.
    let shift = const { (2 * P::GAMMA2).trailing_zeros() };
    let reciprocal =
        const { (1_u32 << 26).div_ceil((P::GAMMA2 >> P::GAMMA2.trailing_zeros()) as u32) };
    let high = ((((r + P::GAMMA2 - 1) as u32 >> shift) * reciprocal) >> 26) as i32;
    let wraps = Mask::is_negative(P::STEPS - 1 - high).bits() as i32;
    (high & !wraps, r - high * 2 * P::GAMMA2 + wraps)
}

/// Algorithm 40 for a hint of 1. It branches: only a verifier calls it.
pub(crate) fn use_hint<P: ParameterSet>(r: i32) -> i32 {
    match decompose::<P>(r) {
        (high, 1..) if high == P::STEPS - 1 => 0,
        (high, 1..) => high + 1,
        (0, _) => P::STEPS - 1,
        (high, _) => high - 1,
    }
}

#[cfg(test)]
#[expect(clippy::integer_division_remainder_used, reason = "the reference")]
mod tests {
    use super::*;
    use crate::field::Q;
    use crate::{MlDsa44, MlDsa65};

    /// `r mod± modulus`.
    fn centred(r: i32, modulus: i32) -> i32 {
        if r % modulus > modulus / 2 { r % modulus - modulus } else { r % modulus }
    }

    #[test]
    fn power2round_is_right_for_every_input() {
        for r in 0..Q {
            let low = centred(r, 1 << D);
            assert_eq!(power2round(r), ((r - low) >> D, low));
        }
    }

    fn check_every_input<P: ParameterSet>() {
        for r in 0..Q {
            let (high, low) = match centred(r, 2 * P::GAMMA2) {
                low if r - low == Q - 1 => (0, low - 1),
                low => ((r - low) / (2 * P::GAMMA2), low),
            };
            assert_eq!(decompose::<P>(r), (high, low));
            let step = if low > 0 { 1 } else { -1 };
            assert_eq!(use_hint::<P>(r), (high + step).rem_euclid(P::STEPS));
        }
    }

    /// ML-DSA-87 has the γ2 of ML-DSA-65.
    #[test]
    fn decompose_and_use_hint_are_right_for_every_input() {
        check_every_input::<MlDsa44>();
        check_every_input::<MlDsa65>();
    }
}
