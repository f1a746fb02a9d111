use pqmote_braid::emul::{Matrix, State, TValues};
use pqmote_braid::field::{Field, Gf32, Gf256};
use pqmote_braid::group::{Letter, Permutation};
use pqmote_testkit::{SeededRng, seeded};
use proptest::prelude::*;

use crate::{relators, spelt, two_spellings, words};

/// T-values other than 1, and a state whose matrix has no special form.
pub fn random_start<F: Field, const N: usize>(seed: u64) -> (TValues<F, N>, State<F, N>) {
    let mut rng = SeededRng::new(seed);
    let mut elements = std::iter::repeat_with(|| rng.bytes(1)[0]).filter_map(F::new);
    let matrix = Matrix::from_fn(|_, _| elements.next().unwrap());
    let t = [(); N].map(|()| elements.find(|t| t.bits() > 1).unwrap());
    let shuffle = rng.bytes(5 * N).into_iter().map(|byte| (byte as usize % (N - 1) + 1) as i8);
    let permutation = Permutation::of(shuffle.filter_map(Letter::new));
    (TValues::new(t).unwrap(), State { matrix, permutation })
}

pub fn acted_on<F: Field, const N: usize>(seed: u64, word: &[Letter<N>]) -> State<F, N> {
    let (t, mut state) = random_start(seed);
    state.e_multiply(&t, word.iter().copied());
    state
}

fn every_relation_holds<F: Field, const N: usize>(seed: u64) -> bool {
    relators().iter().all(|relator| acted_on::<F, N>(seed, relator) == acted_on(seed, &[]))
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn it_respects_the_braid_relations(seed: u64, [word, other] in two_spellings::<8>(100)) {
        prop_assert!(every_relation_holds::<Gf32, 8>(seed));
        prop_assert!(every_relation_holds::<Gf256, 8>(seed));
        prop_assert!(every_relation_holds::<Gf32, 3>(seed));
        prop_assert_eq!(acted_on::<Gf32, 8>(seed, &word), acted_on(seed, &other));
    }

    #[test]
    fn it_multiplies_on_the_right(seed: u64, word in words::<8>(100)) {
        let (t, start) = random_start::<Gf256, 8>(seed);
        let mut alone = State { matrix: Matrix::identity(), ..start };
        alone.e_multiply(&t, word.iter().copied());
        let expected = State {
            matrix: start.matrix * alone.matrix,
            permutation: start.permutation * Permutation::of(word.iter().copied()),
        };
        prop_assert_eq!(acted_on(seed, &word), expected);
    }
}

#[test]
fn a_letter_is_its_coloured_burau_matrix() {
    // 2 * 18 = 1 in GF(32).
    let t = TValues::new([7, 9, 2].map(|bits| Gf32::new(bits).unwrap())).unwrap();
    let rows = |letter| State::of(&t, spelt(&[letter])).matrix.0.map(|row| row.map(Field::bits));
    assert_eq!(rows(1), [[7, 1, 0], [0, 1, 0], [0, 0, 1]]);
    assert_eq!(rows(2), [[1, 0, 0], [9, 9, 1], [0, 0, 1]]);
    assert_eq!(rows(-2), [[1, 0, 0], [1, 18, 18], [0, 0, 1]]);
}

#[test]
fn a_zero_t_value_is_refused() {
    assert_eq!(TValues::new([Gf32::ONE, Gf32::ZERO]), None);
}
