//! Private keys: their forms, and each way in which one can be bad.

use pqmote_core::Secret;
use pqmote_mldsa::{
    ExpandedKey, KeyError, MlDsa44, MlDsa65, MlDsa87, ParameterSet, SeedKey, SignError,
};
use pqmote_sig::{FormatError, NoRng, Signer};
use pqmote_testkit::SeededRng;

use crate::{flipped, key};

const LEN: usize = MlDsa44::EXPANDED_KEY_LEN;
/// Where the fields of an ML-DSA-44 key start, after ρ.
const K: usize = 32;
const TR: usize = 64;
const S1: usize = 128;
const T0: usize = S1 + 8 * 96;

#[test]
fn sizes_are_those_of_table_2() {
    fn sizes<P: ParameterSet>() -> [usize; 3] {
        [P::EXPANDED_KEY_LEN, P::PUBLIC_KEY_LEN, P::SIGNATURE_LEN]
    }
    assert_eq!(sizes::<MlDsa44>(), [2560, 1312, 2420]);
    assert_eq!(sizes::<MlDsa65>(), [4032, 1952, 3309]);
    assert_eq!(sizes::<MlDsa87>(), [4896, 2592, 4627]);
}

#[test]
fn both_forms_are_the_same_key() {
    let (seeded, mut storage) = (key::<MlDsa44>(3), Secret::<LEN>::zeroed());
    storage.expose_mut().fill(0xFF);
    let expanded = ExpandedKey::<MlDsa44>::generate(&mut SeededRng::new(3), &mut storage).unwrap();
    assert_eq!(expanded.expose(), seeded.expanded_key().expose());
    assert_eq!(expanded.public_key(&mut [0xFF; 1400]), Ok(seeded.public_key()));
    assert_eq!(expanded.key_hash(), seeded.public_key().key_hash());
    assert_eq!(expanded.check_pair(), Ok(()));
    assert_eq!(expanded.check_seed(seeded.expose_seed()), Ok(()));
    assert_eq!(expanded.check_seed(&[0; 32]), Err(KeyError::WrongSeed));
}

#[test]
fn a_failed_generator_or_a_short_buffer_is_named() {
    assert_eq!(SeedKey::<MlDsa44>::generate(&mut NoRng).err(), Some(pqmote_sig::NoRngError));
    let mut storage = Secret::<LEN>::zeroed();
    let outcome = ExpandedKey::<MlDsa44>::generate(&mut NoRng, &mut storage);
    assert_eq!(outcome.err(), Some(pqmote_sig::NoRngError));

    let (mut key, mut out) = (key::<MlDsa44>(0), [0; 2420]);
    let public = key.expanded_key().public_key(&mut out[..1311]);
    assert_eq!(public, Err(KeyError::BufferTooSmall { needed: 1312 }));
    assert_eq!(key.sign(b"", &mut NoRng, &mut out), Err(SignError::RngFailed));
    let signed = key.sign(b"", &mut SeededRng::new(0), &mut out[1..]);
    assert_eq!(signed, Err(SignError::BufferTooSmall { needed: 2420 }));
}

#[test]
fn a_wrong_length_is_named() {
    for (len, cause) in [
        (0, FormatError::Truncated),
        (LEN - 1, FormatError::Truncated),
        (LEN + 1, FormatError::TrailingBytes),
    ] {
        assert_eq!(ExpandedKey::<MlDsa44>::new(&vec![0; len]).err(), Some(cause.into()));
    }
}

#[test]
fn a_secret_beyond_eta_is_refused() {
    fn check<P: ParameterSet>(eta: u8, bits: usize, polynomials: usize) {
        // The first field of s1, and the last of s2.
        for (at, shift) in [(S1, 0), (S1 + 32 * bits * polynomials - 1, 8 - bits)] {
            for field in 0..1 << bits {
                let mut bytes = vec![0; P::EXPANDED_KEY_LEN];
                bytes[at] = field << shift;
                let expected = (field > 2 * eta).then_some(KeyError::SecretOutOfRange);
                assert_eq!(ExpandedKey::<P>::new(&bytes).err(), expected, "{field} at {at}");
            }
        }
    }
    check::<MlDsa44>(2, 3, 8);
    check::<MlDsa65>(4, 4, 11);
    check::<MlDsa87>(2, 3, 15);
}

#[test]
fn an_inconsistent_field_is_named() {
    use KeyError::{WrongKeyHash, WrongSeed, WrongT0};

    let key = key::<MlDsa44>(0);
    let check = |bytes: &[u8], alone: Option<KeyError>, with_seed: KeyError| {
        let altered = ExpandedKey::<MlDsa44>::new(bytes).unwrap();
        assert_eq!(altered.check_pair().err(), alone);
        assert_eq!(altered.public_key(&mut [0; 1312]).err(), alone);
        assert_eq!(altered.check_seed(key.expose_seed()), Err(with_seed));
    };
    let genuine = key.expanded_key().expose();
    check(&flipped(genuine, 0), Some(WrongT0), WrongSeed);
    // Nothing but the seed determines K, and any K makes valid signatures.
    check(&flipped(genuine, K), None, WrongSeed);
    check(&flipped(genuine, TR + 63), Some(WrongKeyHash), WrongKeyHash);
    for at in [T0, LEN - 1] {
        check(&flipped(genuine, at), Some(WrongT0), WrongT0);
    }
    for at in [S1, T0 - 3] {
        let mut bytes = genuine.to_vec();
        bytes[at..at + 3].fill(0);
        check(&bytes, Some(WrongT0), WrongSeed);
    }
}

#[test]
fn a_key_that_cannot_sign_gives_up_and_writes_nothing() {
    // With every coefficient of t0 at an end of its range, a hint hardly ever has few enough ones.
    let mut bytes = key::<MlDsa44>(0).expanded_key().expose().to_vec();
    let ends = SeededRng::new(1).bytes(1024);
    for bit in 0..13 * 1024 {
        let byte = &mut bytes[T0 + bit / 8];
        *byte = *byte & !(1 << (bit % 8)) | (ends[bit / 13] & 1) << (bit % 8);
    }
    let mut key = ExpandedKey::<MlDsa44>::new(&bytes).unwrap().deterministic();
    let failure = (0..32).find_map(|message| {
        let mut out = [0xA5; 2420];
        key.sign(&[message], &mut NoRng, &mut out).err().map(|error| (error, out))
    });
    assert_eq!(failure, Some((SignError::TooManyRejections, [0xA5; 2420])));
}

#[test]
fn secrets_are_not_printed() {
    let key = key::<MlDsa65>(0);
    let printed = format!("{key:?} {:?}", key.expanded_key());
    assert_eq!(printed, "SeedKey(..) ExpandedKey(..)");
}

#[test]
fn a_blank_public_key_is_refused() {
    use pqmote_mldsa::VerifyingKey;

    let half_written = [0, 0xFF].map(|filling| [&[7; 32][..], &[filling; 1280]].concat());
    for blank in [&[0; 1312][..], &[0xFF; 1312], &half_written[0], &half_written[1]] {
        assert_eq!(VerifyingKey::<MlDsa44>::new(blank), Err(pqmote_sig::FormatError::InvalidKey));
    }
}
