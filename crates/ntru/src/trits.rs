//! Polynomials modulo 3, and the message as one. A trit is 0, 1 or 2, and 2 means -1.

use pqmote_core::Secret;
use pqmote_core::ct::{Mask, barrier};

use crate::params::{MAX_N, ParameterSet};
use crate::ring::Q;

/// Three bytes make 16 trits.
const GROUPS: usize = MAX_N.div_ceil(16);

/// M: the salt, the length, the message, and zeros up to the last trit and beyond.
pub(crate) type Padded = Secret<{ 3 * GROUPS }>;

/// A secret factor of a product whose top bits are wanted. For RV32, the compiler would turn the
/// mask before it and the shift after it into one long multiply.
#[inline(always)]
pub(crate) fn factor(x: u32) -> u32 {
    if cfg!(all(target_arch = "riscv32", not(long_multiply))) { barrier(x) } else { x }
}

/// `(x / 3, x % 3)`. Bounds: `x` below 2^15.
#[inline(always)]
pub(crate) fn div_rem_3(x: u32) -> (u32, u32) {
    let quotient = (factor(x) * const { (1_u32 << 16).div_ceil(3) }) >> 16;
    (quotient, x - 3 * quotient)
}

/// A coefficient, lifted to -1024..=1023, modulo 3.
#[inline(always)]
pub(crate) fn of_coefficient(coefficient: u32) -> u8 {
    // Flipping the top bit adds 1024, and 1026 is a multiple of 3.
    div_rem_3((coefficient ^ (Q / 2)) + 2).1 as u8
}

/// A trit as a coefficient: 0, 1 or q - 1.
#[inline(always)]
pub(crate) fn to_coefficient(trit: u8) -> u32 {
    u32::from(trit) + barrier(u32::from(trit) >> 1) * (Q - 3)
}

/// N trits, wiped on drop. Those past the end are unspecified.
pub(crate) struct Trits(Secret<{ 16 * GROUPS }>);

impl Trits {
    pub(crate) const ZERO: Self = Self(Secret::zeroed());

    pub(crate) fn all_mut(&mut self) -> &mut [u8] {
        self.0.expose_mut()
    }

    pub(crate) fn pairs(&self) -> &[[u8; 2]] {
        self.0.expose().as_chunks().0
    }

    /// Whether each value occurs at least D times.
    pub(crate) fn is_balanced<P: ParameterSet>(&self) -> Mask {
        let (mut ones, mut twos) = (0, 0);
        for &trit in &self.0.expose()[..P::N] {
            (ones, twos) = (ones + i32::from(trit & 1), twos + i32::from(trit >> 1));
        }
        let [zeros, ones, twos] = [P::N as i32 - ones - twos, ones, twos].map(|n| n - P::D as i32);
        !Mask::is_negative(zeros | ones | twos)
    }

    /// Adds M: each three bits `v`, from the top, are the trits `v / 3` and `v % 3`.
    #[inline(never)]
    pub(crate) fn add_message<P: ParameterSet>(&mut self, padded: &Padded) {
        let groups = self.all_mut().as_chunks_mut::<16>().0.iter_mut().take(P::N.div_ceil(16));
        for (trits, &[a, b, c]) in groups.zip(padded.expose().as_chunks().0) {
            let mut bits = u32::from_be_bytes([a, b, c, 0]);
            for [first, second] in trits.as_chunks_mut().0 {
                let (high, low) = div_rem_3(bits >> 29);
                *first = div_rem_3(u32::from(*first) + high).1 as u8;
                *second = div_rem_3(u32::from(*second) + low).1 as u8;
                bits <<= 3;
            }
        }
    }

    /// Takes `self` as the mask and writes the M that `masked` holds. No if a pair is (2, 2).
    ///
    /// The last trit is the first of a pair, and all three bits of that pair reach `padded`. So
    /// whoever checks its zeros to the end also refuses a last trit that is not zero.
    #[inline(never)]
    pub(crate) fn unmask<P: ParameterSet>(&mut self, masked: &Self, padded: &mut Padded) -> Mask {
        let (trits, past_the_end) = self.all_mut().split_at_mut(P::N);
        for (trit, masked) in trits.iter_mut().zip(masked.0.expose()) {
            *trit = div_rem_3(u32::from(masked + 3 - *trit)).1 as u8;
        }
        past_the_end.fill(0);

        let mut all_values = 0;
        let groups = self.pairs().as_chunks::<8>().0.iter().take(P::N.div_ceil(16));
        for (bytes, pairs) in padded.expose_mut().as_chunks_mut().0.iter_mut().zip(groups) {
            let bits = pairs.iter().fold(0, |bits, [first, second]| {
                let value = u32::from(3 * first + second);
                all_values |= value;
                bits << 3 | value
            });
            let [_, low @ ..] = u32::to_be_bytes(bits);
            *bytes = low;
        }
        Mask::is_zero(all_values & 8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Ees1087Ep1;

    #[test]
    fn each_value_must_occur_d_times() {
        for (rare, count) in [0, 1, 2].into_iter().flat_map(|rare| [(rare, 62), (rare, 63)]) {
            let mut trits = Trits::ZERO;
            for (at, trit) in trits.all_mut().iter_mut().enumerate() {
                // Those past the end must not count.
                *trit =
                    if (count..1087).contains(&at) { (rare + 1 + at % 2) % 3 } else { rare } as u8;
            }
            assert_eq!(trits.is_balanced::<Ees1087Ep1>().declassify(), count == 63);
        }
    }

    #[test]
    fn every_coefficient_is_reduced_about_zero() {
        for value in -1024..1024_i32 {
            assert_eq!(i32::from(of_coefficient(value as u32 % Q)), value.rem_euclid(3));
        }
        assert!((0..1 << 15).all(|x| div_rem_3(x) == (x / 3, x % 3)));
    }
}
