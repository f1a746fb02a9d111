//! Tests of the public API. They are one program, so that the generic code is built once.

mod emul;
mod field;
mod group;
mod keys;
mod signing;
mod suite;
mod verifying;

use pqmote_braid::group::{Letter, PackedWord};
use proptest::collection::vec;
use proptest::prelude::*;

/// Words of up to `most` letters.
fn words<const N: usize>(most: usize) -> impl Strategy<Value = Vec<Letter<N>>> {
    let letter =
        |(k, is_positive): (i8, bool)| Letter::new(if is_positive { k } else { -k }).unwrap();
    vec((1..=(N - 1) as i8, any::<bool>()).prop_map(letter), 0..=most)
}

fn spelt<const N: usize>(letters: &[i8]) -> Vec<Letter<N>> {
    letters.iter().map(|letter| Letter::new(*letter).unwrap()).collect()
}

/// Every defining relation of the group, as a word for the trivial braid.
fn relators<const N: usize>() -> Vec<Vec<Letter<N>>> {
    let mut relators = Vec::new();
    for i in 1..=(N - 1) as i8 {
        relators.extend([spelt(&[i, -i]), spelt(&[-i, i])]);
        relators.extend((1..i).map(|j| match i - j {
            1 => spelt(&[i, j, i, -j, -i, -j]),
            _ => spelt(&[i, j, -i, -j]),
        }));
    }
    relators
}

/// Two words for one braid: the second has relators put into it, also into each other.
fn two_spellings<const N: usize>(most: usize) -> impl Strategy<Value = [Vec<Letter<N>>; 2]> {
    let insertions = vec((any::<prop::sample::Index>(), prop::sample::select(relators())), 1..12);
    (words(most), insertions).prop_map(|(word, insertions)| {
        let mut other = word.clone();
        for (place, relator) in insertions {
            let place = place.index(other.len() + 1);
            other.splice(place..place, relator);
        }
        [word, other]
    })
}

fn pack<const N: usize>(letters: &[Letter<N>]) -> Vec<u8> {
    PackedWord::encode(letters, &mut vec![0; 2 + letters.len()]).unwrap().to_vec()
}

fn unpack(bytes: &[u8]) -> Vec<Letter<8>> {
    PackedWord::parse(bytes, usize::MAX).unwrap().letters().collect()
}

/// Makes a test of each generic function for each version.
macro_rules! for_each_version {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use pqmote_braid::walnut::{Nist128, Nist256, SingleBraid};

            #[test]
            fn single_braid() {
                super::$test::<SingleBraid>();
            }

            #[test]
            fn nist_128() {
                super::$test::<Nist128>();
            }

            #[test]
            fn nist_256() {
                super::$test::<Nist256>();
            }
        }
    )*};
}
use for_each_version;
