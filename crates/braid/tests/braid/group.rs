use pqmote_braid::field::Gf256;
use pqmote_braid::group::{
    Letter, NormalForm, Overflow, PackedWord, Permutation, Word, inverse, pure_generator,
};
use pqmote_sig::FormatError;
use pqmote_testkit::seeded;
use proptest::prelude::*;

use crate::emul::acted_on;
use crate::{pack, spelt, two_spellings, words};

fn word<const N: usize>(letters: &[Letter<N>]) -> Word<N, 8192> {
    Word::from_letters(letters.iter().copied()).unwrap()
}

fn form<const N: usize>(letters: &[Letter<N>]) -> NormalForm<N, 256> {
    NormalForm::of(letters.iter().copied()).unwrap()
}

fn without_handles<const N: usize>(letters: &[Letter<N>]) -> Vec<Letter<N>> {
    let mut word = word(letters);
    word.reduce_handles().unwrap();
    word.to_vec()
}

/// E-Multiplication shares no code with either rewriting, and tells nearly all braids apart.
fn act_alike<const N: usize>(a: &[Letter<N>], b: &[Letter<N>]) -> bool {
    acted_on::<Gf256, N>(1, a) == acted_on(1, b)
}

/// Handle reduction as it is defined, starting over after every step.
fn plainly_without_handles<const N: usize>(letters: &[Letter<N>]) -> Vec<Letter<N>> {
    let mut w: Vec<i8> = letters.iter().map(|letter| letter.get()).collect();
    let start_of_handle = |w: &[i8], j: usize| {
        let i = w[..j].iter().rposition(|x| [0, 1].contains(&(w[j].abs() - x.abs())))?;
        (w[i] == -w[j]).then_some((i, j))
    };
    while let Some((i, j)) = (0..w.len()).find_map(|j| start_of_handle(&w, j)) {
        let (k, e) = (w[i].abs(), w[i].signum());
        let replace = |&x: &i8| match x.abs() == k + 1 {
            true => vec![-e * (k + 1), x.signum() * k, e * (k + 1)],
            false => vec![x],
        };
        let inside: Vec<_> = w[i + 1..j].iter().flat_map(replace).collect();
        w.splice(i..=j, inside);
    }
    spelt(&w)
}

macro_rules! rewriting_properties {
    ($($module:ident: $strands:literal),*) => {$(
        mod $module {
            use super::*;

            proptest! {
                #![proptest_config(seeded(64))]

                #[test]
                fn the_normal_form_keeps_the_braid(word in words::<$strands>(60)) {
                    let respelt: Vec<_> = form(&word).letters().collect();
                    prop_assert!(act_alike(&word, &respelt));
                    prop_assert_eq!(form(&respelt), form(&word));
                }

                #[test]
                fn the_normal_form_is_canonical([a, mut b] in two_spellings::<$strands>(60)) {
                    prop_assert_eq!(form(&a), form(&b));
                    prop_assert_eq!(form(&a), form(&without_handles(&b)));
                    b.extend(spelt(&[1, 1]));
                    prop_assert_ne!(form(&a), form(&b));
                }

                #[test]
                fn handle_reduction_keeps_the_braid(word in words::<$strands>(60)) {
                    let reduced = without_handles(&word);
                    prop_assert!(act_alike(&word, &reduced));
                    prop_assert_eq!(reduced, plainly_without_handles(&word));
                }

                #[test]
                fn handle_reduction_empties_a_trivial_braid([a, b] in two_spellings::<$strands>(60)) {
                    let quotient: Vec<_> = a.into_iter().chain(inverse(b)).collect();
                    prop_assert_eq!(without_handles(&quotient), []);
                }
            }
        }
    )*};
}

rewriting_properties!(two_strands: 2, three_strands: 3, eight_strands: 8, thirteen_strands: 13);

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn free_reduction_leaves_no_pair(letters in words::<3>(60)) {
        let (mut in_place, mut appended) = (word(&letters), word(&[]));
        in_place.reduce_freely();
        appended.append_reduced(letters.iter().copied()).unwrap();
        prop_assert!(in_place.windows(2).all(|pair| pair[0] != pair[1].inverse()));
        prop_assert!(act_alike(&in_place, &letters));
        prop_assert_eq!(in_place, appended);
    }

    #[test]
    fn a_tight_buffer_never_changes_the_braid(letters in words::<8>(40)) {
        let mut tight = Word::<8, 40>::from_letters(letters.iter().copied()).unwrap();
        match tight.reduce_handles() {
            Ok(()) => prop_assert_eq!(&tight[..], without_handles(&letters)),
            Err(Overflow) => prop_assert_eq!(form(&tight), form(&letters)),
        }
    }

    #[test]
    fn permutations_follow_words(a in words::<8>(20), b in words::<8>(20)) {
        let of = |word: &[Letter<8>]| Permutation::of(word.iter().copied());
        prop_assert_eq!(of(&[&a[..], &b].concat()), of(&a) * of(&b));
        prop_assert_eq!(of(&a).inverse(), Permutation::of(inverse(a.clone())));
        prop_assert_eq!(Permutation::new(*of(&a).labels()), Some(of(&a)));
    }

    #[test]
    fn packing_round_trips(letters in words::<9>(41)) {
        let bytes = pack(&letters);
        let packed = PackedWord::<9>::parse(&bytes, letters.len()).unwrap();
        prop_assert_eq!(bytes.len(), PackedWord::<9>::encoded_len(packed.len()));
        prop_assert!(inverse(packed.letters()).eq(inverse(letters)));
    }
}

#[test]
fn a_full_buffer_is_an_error() {
    let growing = spelt::<3>(&[1, 2, 2, -1]);
    assert_eq!(Word::<3, 3>::from_letters(growing.clone()), Err(Overflow));
    let mut full = Word::<3, 4>::from_letters(growing.clone()).unwrap();
    assert_eq!((full.reduce_handles(), &full[..]), (Err(Overflow), &growing[..]));
    assert_eq!(PackedWord::encode(&growing, &mut [0; 3]), Err(Overflow));
    assert_eq!(PackedWord::encode(&growing.repeat(1 << 14), &mut [0; 1 << 16]), Err(Overflow));

    let mut form = NormalForm::<3, 2>::of(spelt(&[1, 1])).unwrap();
    let before = form.clone();
    assert_eq!((form.push(Letter::new(-2).unwrap()), form), (Err(Overflow), before));
}

#[test]
fn powers_of_delta_have_no_factors() {
    for (letters, power) in [(&[3, 2, 1, 3, 2, 1][..], 2), (&[-1, -2, -3], -1), (&[], 0)] {
        let form = form::<4>(&spelt(letters));
        assert_eq!((form.delta_power(), form.factors().len()), (power, 0));
        assert!(form.letters().eq(spelt(letters)));
    }
}

#[test]
fn the_most_strands_work() {
    let letters = spelt::<128>(&[127, -126, 1, -127, 64]);
    let quotient: Vec<_> = form(&letters).letters().chain(inverse(letters)).collect();
    assert_eq!(without_handles(&quotient), []);
}

#[test]
fn only_members_of_the_group_can_be_made() {
    let letters = (i8::MIN..=i8::MAX).filter_map(Letter::<3>::new).map(Letter::get);
    assert!(letters.eq([-2, -1, 1, 2]));
    assert_eq!(Letter::<128>::new(i8::MIN), None);
    assert_eq!([[0, 1, 1], [0, 1, 3]].map(Permutation::new), [None, None]);

    assert!(pure_generator::<8>(2, 5).unwrap().eq(spelt(&[4, 3, 2, 2, -3, -4])));
    for (i, j) in (0..10).flat_map(|i| (0..10).map(move |j| (i, j))) {
        let expected = (1 <= i && i < j && j <= 8).then_some(Permutation::<8>::IDENTITY);
        assert_eq!(pure_generator(i, j).map(Permutation::of), expected);
    }
}

#[test]
fn a_packed_word_has_one_encoding() {
    assert_eq!(pack::<8>(&spelt(&[1, -7, 4])), [0, 3, 0x0E, 0x30]);
    for (bytes, cause) in [
        (&[0][..], FormatError::Truncated),
        (&[0, 3, 0x0E], FormatError::WrongLetterCount),
        (&[0, 3, 0x0E, 0x30, 0], FormatError::WrongLetterCount),
        (&[0, 3, 0x0E, 0x31], FormatError::NonZeroPadding),
        (&[0, 4, 0x0E, 0x31], FormatError::TooManyLetters),
    ] {
        assert_eq!(PackedWord::<8>::parse(bytes, 3), Err(cause));
    }
}

#[test]
fn an_invalid_letter_is_found_at_every_place() {
    fn check<const N: usize>() {
        for (place, nibble) in (0..23).flat_map(|place| (0..16).map(move |nibble| (place, nibble)))
        {
            let mut bytes = pack::<N>(&spelt(&[1; 23]));
            bytes[2 + place / 2] = nibble << (4 - place % 2 * 4);
            let expected = (usize::from(nibble % 8) + 1 >= N).then_some(FormatError::InvalidLetter);
            assert_eq!(PackedWord::<N>::parse(&bytes, 23).err(), expected);
        }
    }
    check::<2>();
    check::<8>();
    check::<9>();
}
