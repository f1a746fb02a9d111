//! The Birman-Ko-Lee left normal form.
//!
//! A factor is a non-crossing partition of the labels, held as the permutation that sends each label
//! to the next smaller one in its block, and the smallest to the largest.

use core::array;

use zeroize::Zeroize;

use super::letter::half_twists;
use super::{Letter, Overflow, Permutation};

/// A braid as `delta^u` times at most `CAPACITY` canonical factors of `N` bytes each, where `delta`
/// is `N-1, ..., 2, 1`. Two forms are equal exactly if their braids are.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NormalForm<const N: usize, const CAPACITY: usize> {
    delta_power: i64,
    /// The factors as they are with `delta^u` on their right, where a change of `u` leaves them be.
    factors: heapless::Vec<Permutation<N>, CAPACITY>,
}

impl<const N: usize, const CAPACITY: usize> NormalForm<N, CAPACITY> {
    /// The trivial braid.
    pub const fn new() -> Self {
        Self { delta_power: 0, factors: heapless::Vec::new() }
    }

    /// The normal form of a word. One factor for each letter is always enough room.
    pub fn of(word: impl IntoIterator<Item = Letter<N>>) -> Result<Self, Overflow> {
        let mut form = Self::new();
        word.into_iter().try_for_each(|letter| form.push(letter))?;
        Ok(form)
    }

    /// Multiplies by `letter` on the right. This takes a free factor; without one, nothing changes.
    pub fn push(&mut self, letter: Letter<N>) -> Result<(), Overflow> {
        let (mut factor, power) = match letter.is_positive() {
            true => (Permutation::IDENTITY, self.delta_power),
            false => (delta(), self.delta_power - 1),
        };
        factor.cross(letter);
        self.factors.push(conjugate(factor, power)).map_err(|_| Overflow)?;
        self.delta_power = power;

        self.shift_weight_left();
        while self.factors.last() == Some(&Permutation::IDENTITY) {
            self.factors.pop();
        }
        Ok(())
    }

    /// `u`.
    pub fn delta_power(&self) -> i64 {
        self.delta_power
    }

    /// The permutations of the factors that follow `delta^u`. Their cycles are the blocks.
    pub fn factors(&self) -> impl ExactSizeIterator<Item = Permutation<N>> {
        self.factors.iter().map(|factor| conjugate(*factor, -self.delta_power))
    }

    /// The braid in Artin generators, not freely reduced: `delta^u`, then each factor's blocks by
    /// decreasing smallest label, each as the bands between its labels from the largest down.
    pub fn letters(&self) -> impl Iterator<Item = Letter<N>> {
        let is_positive = self.delta_power > 0;
        let letter = move |k| Letter::with_sign(if is_positive { N - k } else { k }, is_positive);
        let deltas = (0..self.delta_power.unsigned_abs()).flat_map(move |_| (1..N).map(letter));
        deltas.chain(self.factors().flat_map(bands).flat_map(|(t, s)| half_twists(s + 1, t + 1, 1)))
    }

    /// Makes every pair of neighbours left-weighted again, after a factor was appended.
    fn shift_weight_left(&mut self) {
        let delta = delta();
        for right in (0..self.factors.len()).rev() {
            if self.factors[right] == delta {
                // It joins `delta^u` by the short way, past the few factors on its right.
                self.factors.remove(right);
                self.factors[right..].iter_mut().for_each(|factor| *factor = conjugate(*factor, 1));
                self.delta_power += 1;
                return;
            }
            let [.., x, y] = &mut self.factors[..=right] else { return };
            let shifted = meet(x.inverse() * delta, *y);
            if shifted == Permutation::IDENTITY {
                return;
            }
            (*x, *y) = (*x * shifted, shifted.inverse() * *y);
        }
    }
}

/// Leaves the trivial braid, and also overwrites the factors that were removed earlier.
impl<const N: usize, const CAPACITY: usize> Zeroize for NormalForm<N, CAPACITY> {
    fn zeroize(&mut self) {
        self.delta_power.zeroize();
        super::wipe(&mut self.factors);
    }
}

/// The factor with a single block.
fn delta<const N: usize>() -> Permutation<N> {
    Permutation(array::from_fn(|label| ((label + N - 1) % N) as u8))
}

/// `delta^power * factor * delta^-power`, which turns the labels round by `power`.
fn conjugate<const N: usize>(factor: Permutation<N>, power: i64) -> Permutation<N> {
    let turn = power.rem_euclid(N as i64) as usize;
    Permutation(array::from_fn(|label| ((factor.at((label + turn) % N) + N - turn) % N) as u8))
}

/// The factor whose blocks are the intersections of those of `x` and `y`.
fn meet<const N: usize>(x: Permutation<N>, y: Permutation<N>) -> Permutation<N> {
    let mut smallest_in_y_block = [0; N];
    for label in 0..N {
        smallest_in_y_block[label] =
            if y.at(label) < label { smallest_in_y_block[y.at(label)] } else { label as u8 };
    }
    Permutation(array::from_fn(|label| {
        // The cycle leads back to `label` at the latest.
        let mut next = x.at(label);
        while smallest_in_y_block[next] != smallest_in_y_block[label] {
            next = x.at(next);
        }
        next as u8
    }))
}

/// The labels `(t, s)` of each band generator in `factor`, with `t > s`.
fn bands<const N: usize>(factor: Permutation<N>) -> impl Iterator<Item = (usize, usize)> {
    let largest_labels = (0..N).rev().filter_map(move |label| {
        let image = factor.at(label);
        (image > label).then_some(image)
    });
    largest_labels.flat_map(move |largest| {
        let band_from = move |t: usize| Some((t, factor.at(t))).filter(|(t, s)| s < t);
        core::iter::successors(band_from(largest), move |(_, s)| band_from(*s))
    })
}
