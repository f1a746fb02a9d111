use pqmote_braid::emul::{State, TValues};
use pqmote_braid::field::Field;
use pqmote_braid::walnut::{
    KeyError, Nist128, Nist256, ParameterSet, PrivateKey, SingleBraid, VerifyingKey, encode,
};
use pqmote_sig::{FormatError, NoRng, NoRngError};
use pqmote_testkit::SeededRng;

use crate::{for_each_version, pack, spelt};

for_each_version!(
    keys_round_trip,
    a_failing_generator_gives_no_key,
    a_generated_key_tells_all_nibbles_apart,
    a_stored_key_that_ignores_digest_bits_still_opens,
    a_key_of_another_length_is_refused,
    a_damaged_private_key_never_panics,
);

pub fn private<V: ParameterSet>(seed: u64) -> PrivateKey<V> {
    PrivateKey::generate(&mut SeededRng::new(seed)).unwrap()
}

/// `bytes` with the field of `width` bits at `offset` set to `value`.
fn with_bits(bytes: &[u8], offset: usize, width: usize, value: u8) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (k, bit) in (offset..offset + width).rev().enumerate() {
        bytes[bit / 8] &= !(0x80 >> (bit % 8));
        bytes[bit / 8] |= (value >> k & 1) << (7 - bit % 8);
    }
    bytes
}

fn braid_bytes<V: ParameterSet>(key: &PrivateKey<V>) -> &[u8] {
    &key.expose()[V::Field::BITS..]
}

fn keys_round_trip<V: ParameterSet>() {
    for seed in 0..50 {
        let (key, other) = (private::<V>(seed), private::<V>(seed + 1).public_key());
        assert!(key.expose().len() <= V::MAX_PRIVATE_KEY_LEN);
        let public = PrivateKey::<V>::from_bytes(key.expose()).unwrap().public_key();
        assert_eq!(public.as_bytes(), key.public_key().as_bytes());

        let join =
            |public| PrivateKey::<V>::from_braids(braid_bytes(&key), &VerifyingKey::new(public)?);
        assert_eq!(join(public.as_bytes()).unwrap().expose(), key.expose());
        assert_eq!(join(other.as_bytes()).err(), Some(KeyError::OtherPublicKey));
    }
}

fn a_failing_generator_gives_no_key<V: ParameterSet>() {
    assert_eq!(PrivateKey::<V>::generate(&mut NoRng).err(), Some(NoRngError));
}

/// Whether two nibbles of a digest act alike under `key`.
fn confuses_nibbles<V: ParameterSet>(key: &PrivateKey<V>) -> bool {
    let bits = V::Field::BITS;
    let packed = key.expose()[..bits].iter().fold(0, |all, &byte| all << 8 | u64::from(byte));
    let value = |label| (packed >> (bits * (7 - label)) & ((1 << bits) - 1)) as u8;
    let t = TValues::new(std::array::from_fn(|label| V::Field::new(value(label)).unwrap()));
    let states = Vec::from_iter((0..16).map(|nibble| State::of(&t.unwrap(), encode(&[nibble]))));
    (0..16).any(|nibble| states[..nibble].contains(&states[nibble]))
}

fn a_generated_key_tells_all_nibbles_apart<V: ParameterSet>() {
    for seed in 0..1000 {
        assert!(!confuses_nibbles(&private::<V>(seed)), "seed {seed}");
    }
}

fn a_stored_key_that_ignores_digest_bits_still_opens<V: ParameterSet>() {
    let (key, bits) = (private::<V>(1), V::Field::BITS);
    let opened = (2..1_u16 << bits).map(|last| {
        PrivateKey::<V>::from_bytes(&with_bits(key.expose(), 7 * bits, bits, last as u8)).unwrap()
    });
    let weak: Vec<_> = opened.filter(confuses_nibbles).collect();
    assert!(!weak.is_empty());
    assert!(weak.iter().all(|key| VerifyingKey::<V>::new(key.public_key().as_bytes()).is_ok()));
}

fn a_key_of_another_length_is_refused<V: ParameterSet>() {
    let key = private::<V>(1);
    let longer = [key.public_key().as_bytes(), &[0]].concat();
    assert_eq!(VerifyingKey::<V>::new(&longer).err(), Some(FormatError::TrailingBytes));
    for len in 0..V::PUBLIC_KEY_LEN {
        assert_eq!(VerifyingKey::<V>::new(&longer[..len]).err(), Some(FormatError::Truncated));
    }
    let longer = [key.expose(), &[0]].concat();
    for len in (0..=longer.len()).filter(|len| *len != key.expose().len()) {
        assert!(matches!(PrivateKey::<V>::from_bytes(&longer[..len]), Err(KeyError::Malformed(_))));
    }
}

fn a_damaged_private_key_never_panics<V: ParameterSet>() {
    let key = private::<V>(1);
    for bit in 0..8 * key.expose().len() {
        let mut bytes = key.expose().to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        if let Ok(damaged) = PrivateKey::<V>::from_bytes(&bytes) {
            assert_eq!(damaged.expose(), bytes);
        }
    }
}

#[test]
fn sizes_are_the_published_ones() {
    fn sizes<V: ParameterSet>() -> [usize; 2] {
        [private::<V>(1).public_key().as_bytes().len(), V::MAX_PRIVATE_KEY_LEN]
    }
    assert_eq!(sizes::<SingleBraid>(), [44, 5 + 61]);
    assert_eq!(sizes::<Nist128>(), [83, 5 + 2 * 68]);
    assert_eq!(sizes::<Nist256>(), [128, 8 + 2 * 146]);

    let lengths = (0..500).map(|seed| private::<SingleBraid>(seed).expose_braids()[0].len());
    assert_eq!((lengths.clone().min(), lengths.max()), (Some(64), Some(117)));
}

#[test]
fn a_private_key_is_never_printed() {
    assert_eq!(format!("{:?}", private::<Nist128>(1)), "PrivateKey(..)");
}

/// The offsets are those of the T-values, the permutation, each matrix and each padding bit.
fn each_defect_is_named<V: ParameterSet>(
    [t_values, permutation]: [usize; 2],
    matrices: &[usize],
    padding: &[usize],
) {
    let key = private::<V>(1).public_key();
    let (key, bits) = (key.as_bytes(), V::Field::BITS);
    let cause = |bytes: &[u8]| VerifyingKey::<V>::new(bytes).err();

    for index in 0..8 {
        let zero_t = with_bits(key, t_values + index * bits, bits, 0);
        assert_eq!(cause(&zero_t), Some(FormatError::ZeroTValue));
        let with_label = |label| cause(&with_bits(key, permutation + index * 3, 3, label));
        let refusals: Vec<_> = (0..8).filter_map(with_label).collect();
        assert_eq!(refusals, [FormatError::NotAPermutation; 7]);
    }
    for bit in padding {
        assert_eq!(cause(&with_bits(key, *bit, 1, 1)), Some(FormatError::NonZeroPadding));
    }
    for matrix in matrices {
        let set =
            |key: Vec<u8>, index: usize, value| with_bits(&key, matrix + index * bits, bits, value);
        for last in [0, 3] {
            assert_eq!(cause(&set(key.to_vec(), 56, last)), Some(FormatError::WrongLastRow));
        }
        for line in 0..7 {
            let zero_row = (0..7).fold(key.to_vec(), |key, column| set(key, line * 8 + column, 0));
            let zero_column = (0..7).fold(key.to_vec(), |key, row| set(key, row * 8 + line, 0));
            assert_eq!(
                [cause(&zero_row), cause(&zero_column)],
                [Some(FormatError::SingularMatrix); 2]
            );
        }
        // The determinant is an affine function of one element. For a dense matrix like this one,
        // it is not constant, and so has exactly one root.
        let dense = SeededRng::new(5).bytes(56).into_iter().enumerate();
        let dense = dense.fold(key.to_vec(), |key, (index, value)| set(key, index, value));
        for index in [0, 22, 54] {
            let values = (0..1_u16 << bits).map(|value| set(dense.clone(), index, value as u8));
            let refusals: Vec<_> = values.filter_map(|key| cause(&key)).collect();
            assert_eq!(refusals, [FormatError::SingularMatrix]);
        }
    }
}

#[test]
fn each_defect_of_a_public_key_is_named() {
    each_defect_is_named::<SingleBraid>([0, 325], &[40], &[349, 350, 351]);
    each_defect_is_named::<Nist128>([24, 352], &[64, 376], &[349, 350, 351, 661, 662, 663]);
    each_defect_is_named::<Nist256>([24, 544], &[88, 568], &[]);

    let (small, large) = (private::<Nist128>(1).public_key(), private::<Nist256>(1).public_key());
    assert_eq!(
        VerifyingKey::<Nist256>::new(small.as_bytes()).err(),
        Some(FormatError::UnknownType)
    );
    assert_eq!(
        VerifyingKey::<Nist128>::new(large.as_bytes()).err(),
        Some(FormatError::UnknownType)
    );
}

#[test]
fn each_defect_of_a_private_key_is_named() {
    let cause = |t: [u8; 8], s1: &[i8], s2: &[i8]| {
        let bytes = [t.to_vec(), pack::<8>(&spelt(s1)), pack::<8>(&spelt(s2))].concat();
        PrivateKey::<Nist256>::from_bytes(&bytes).err()
    };
    let t = [1, 1, 2, 3, 4, 5, 6, 7];
    assert_eq!(cause(t, &[1; 287], &[2; 287]), None);
    assert_eq!(cause(t, &[1], &[2; 289]), Some(FormatError::TooManyLetters.into()));
    assert_eq!(cause([1, 1, 2, 3, 4, 5, 6, 0], &[1], &[2]), Some(FormatError::ZeroTValue.into()));
    assert_eq!(cause([1, 2, 1, 3, 4, 5, 6, 7], &[1], &[2]), Some(KeyError::NoCloakingPair));
    for (s1, s2) in [(&[1, 1][..], &[2][..]), (&[2], &[]), (&[2], &[-2])] {
        assert_eq!(cause(t, s1, s2), Some(KeyError::WeakPermutation));
    }
}
