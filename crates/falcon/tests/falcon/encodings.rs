//! Each value has one accepted encoding, and every other is refused with its cause.

use pqmote_falcon::{Falcon512, Falcon1024, Form, ParameterSet, VerifyingKey};
use pqmote_sig::FormatError::{self, *};
use pqmote_sig::{StreamingVerifier, VerifyError};
use pqmote_testkit::falcon::{encode_public_key, encode_signature, solve_for_key};
use proptest::prelude::*;

use crate::support::{MESSAGE, padded, verdict};

/// The verdict on a valid signature after `change`. Its s2 is 128 and then zeros, so it takes one
/// bit of its last byte.
fn after(form: Form, change: impl FnOnce(&mut Vec<u8>)) -> Result<(), VerifyError> {
    let (key, mut signature) = solve_for_key(MESSAGE, &[0; 512], 128);
    if form == Form::Padded {
        signature = padded::<Falcon512>(&signature);
    }
    change(&mut signature);
    verdict::<Falcon512>(&key, form, MESSAGE, &signature)
}

/// The length of that signature when it is compressed.
const LEN: usize = 41 + 512 * 9 / 8 + 1;

fn malformed(cause: FormatError) -> Result<(), VerifyError> {
    Err(cause.into())
}

#[test]
fn a_key_accepts_only_its_own_form() {
    assert_eq!(after(Form::Padded, |_| ()), Ok(()));
    assert_eq!(after(Form::Compressed, |_| ()), Ok(()));
    assert_eq!(after(Form::Padded, |bytes| bytes.truncate(LEN)), malformed(Truncated));
    assert_eq!(after(Form::Padded, |bytes| bytes.push(0)), malformed(TrailingBytes));
    for len in [LEN + 1, 666] {
        assert_eq!(after(Form::Compressed, |bytes| bytes.resize(len, 0)), malformed(TrailingBytes));
    }
}

#[test]
fn every_cut_is_named() {
    for len in 0..LEN {
        assert_eq!(after(Form::Compressed, |bytes| bytes.truncate(len)), malformed(Truncated));
    }
}

#[test]
fn every_bit_of_padding_must_be_zero() {
    for (form, len) in [(Form::Compressed, LEN), (Form::Padded, 666)] {
        for bit in 8 * LEN - 7..8 * len {
            let outcome = after(form, |bytes| bytes[bit / 8] |= 0x80 >> (bit % 8));
            assert_eq!(outcome, malformed(NonZeroPadding), "bit {bit}");
        }
    }
}

#[test]
fn minus_zero_is_refused() {
    for coefficient in [1, 2, 256, 511] {
        let sign = 8 * 41 + 9 * coefficient + 1;
        let outcome = after(Form::Padded, |bytes| bytes[sign / 8] |= 0x80 >> (sign % 8));
        assert_eq!(outcome, malformed(NotCanonical));
    }
}

#[test]
fn a_coefficient_above_2047_is_refused() {
    for s2 in [2048, -2048, 5000] {
        let (key, signature) = solve_for_key(MESSAGE, &[0; 512], s2);
        let outcome = verdict::<Falcon512>(&key, Form::Compressed, MESSAGE, &signature);
        assert_eq!(outcome, malformed(ValueOutOfRange));
    }
}

#[test]
fn only_one_header_is_accepted() {
    let mut key = encode_public_key(&[1; 512]);
    for header in 0..=255 {
        let expected = match header {
            0x39 => Ok(()),
            0x3A => malformed(TypeDiffersFromKey),
            _ => malformed(UnknownType),
        };
        assert_eq!(after(Form::Padded, |bytes| bytes[0] = header), expected);

        key[0] = header;
        let expected = match header {
            0x09 => None,
            0x0A => Some(OtherParameterSet),
            _ => Some(UnknownType),
        };
        assert_eq!(VerifyingKey::<Falcon512>::new(&key, Form::Padded).err(), expected);
    }
}

#[test]
fn every_coefficient_of_a_key_must_be_below_q() {
    let load =
        |h: &[i16]| VerifyingKey::<Falcon512>::new(&encode_public_key(h), Form::Padded).err();
    assert_eq!(load(&[12288; 512]), None);
    for at in 0..512 {
        let mut h = [0; 512];
        h[at] = if at % 3 == 0 { 16383 } else { 12289 };
        assert_eq!(load(&h), Some(ValueOutOfRange), "coefficient {at}");
    }
}

#[test]
fn sizes_are_those_of_the_specification() {
    fn sizes<P: ParameterSet>() -> [usize; 4] {
        [P::PUBLIC_KEY_LEN, P::PRIVATE_KEY_LEN, P::PADDED_SIGNATURE_LEN, P::MAX_SIGNATURE_LEN]
    }
    assert_eq!(sizes::<Falcon512>(), [897, 1281, 666, 746]);
    assert_eq!(sizes::<Falcon1024>(), [1793, 2305, 1280, 1455]);
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(64))]

    #[test]
    fn every_polynomial_in_range_is_well_formed(s2 in prop::collection::vec(-2047..=2047_i16, 512)) {
        let key = encode_public_key(&[1; 512]);
        let key = VerifyingKey::<Falcon512>::new(&key, Form::Compressed).unwrap();
        prop_assert_eq!(key.begin(&encode_signature(&[0; 40], &s2)).err(), None);
    }
}
