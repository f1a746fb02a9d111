//! Cloaks: braids that are not trivial, and that E-Multiplication does not see.

use super::dice::Dice;
use crate::group::{Overflow, Word, inverse, pure_generator};
use crate::walnut::{Letter, Permutation, STRANDS};

/// Appends `w, k, k, w^-1`, which leaves any matrix alone when the strands stand as in `start`.
///
/// `w` brings the two labels in `ones`, whose T-values are 1, to where `k` crosses them, and ends in
/// `generators` random pure generators.
pub(super) fn append_cloak<const CAPACITY: usize>(
    word: &mut Word<STRANDS, CAPACITY>,
    start: Permutation,
    ones: [usize; 2],
    generators: usize,
    dice: &mut Dice,
) -> Result<(), Overflow> {
    let (k, w_start) = (dice.between(2, STRANDS - 1), word.len());

    let goals = goals(ones, k, dice);
    let mut goals = start.labels().map(|label| goals[usize::from(label)]);
    while let Some(left) = goals.windows(2).position(|pair| pair[0] > pair[1]) {
        goals.swap(left, left + 1);
        word.push(Letter::with_sign(left + 1, dice.coin()))?;
    }
    for _ in 0..generators {
        let [i, j] = dice.pair(1, STRANDS);
        let generator = pure_generator(i, j).into_iter().flatten();
        if dice.coin() { word.append(generator) } else { word.append(inverse(generator)) }?;
    }

    let w = w_start..word.len();
    word.append([Letter::with_sign(k, true); 2])?;
    w.rev().try_for_each(|position| word.push(word[position].inverse()))
}

/// A random position for each label, with those of `ones` at `k - 1` and `k`.
fn goals(ones: [usize; 2], k: usize, dice: &mut Dice) -> [u8; STRANDS] {
    let mut goals = *Permutation::IDENTITY.labels();
    for last in 1..STRANDS {
        goals.swap(last, dice.between(0, last));
    }
    for (label, goal) in ones.into_iter().zip([k - 1, k]) {
        if let Some(holder) = goals.iter().position(|other| usize::from(*other) == goal) {
            goals.swap(label, holder);
        }
    }
    goals
}

#[cfg(test)]
mod tests {
    use pqmote_testkit::{SeededRng, seeded};
    use proptest::prelude::*;

    use super::*;
    use crate::emul::{Matrix, State, TValues};
    use crate::field::{Field, Gf256};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_cloak_vanishes_and_is_not_trivial(seed: u64, generators in 0..=30_usize) {
            let Ok(mut dice) = Dice::new(&mut SeededRng::new(seed));
            let ones = dice.pair(0, STRANDS - 1);
            let permutation = Permutation::of((0..41).map(|_| dice.letter()));
            let mut cloak = Word::<STRANDS, 8192>::new();
            append_cloak(&mut cloak, permutation, ones, generators, &mut dice).unwrap();

            let mut element = |least| Gf256::new(dice.between(least, 255) as u8).unwrap();
            let before = State { matrix: Matrix::from_fn(|_, _| element(0)), permutation };
            let mut t = [(); STRANDS].map(|()| element(2));
            let after = |t| {
                let mut state = before;
                state.e_multiply(&TValues::new(t).unwrap(), cloak.letters());
                state
            };
            prop_assert_ne!(after(t), before);
            ones.into_iter().for_each(|label| t[label] = Gf256::ONE);
            prop_assert_eq!(after(t), before);
        }
    }
}
