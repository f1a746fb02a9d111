//! The prepared key's format.

use pqmote_core::keccak::{Shake128, Shake256};
use pqmote_mldsa::{KeyError, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreparedKey};
use pqmote_sig::{FormatError, Verifier, VerifyError};
use pqmote_testkit::fixture;

use crate::{MESSAGE, flipped, key, prepared_bytes, signature};

const Q: u64 = 8_380_417;

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

/// Keys in the field must stay readable, so this rebuilds version 1 from the manual's words.
#[test]
fn the_format_is_the_documented_one() {
    let key = key::<MlDsa65>(0);
    let (rho, t1) = key.public_key().as_bytes().split_at(32);
    let mut expected = [&b"MLDSA\x01\x06\x05"[..], key.public_key().key_hash().as_bytes()].concat();
    for (row, t1) in (0..).zip(t1.chunks(320)) {
        let mut coefficients = Vec::new();
        for column in 0..5 {
            let mut stream = [0; 840];
            Shake128::new().absorb(rho).absorb(&[column, row]).finish(&mut stream);
            let candidates = stream.chunks(3).map(|three| number(three) & 0x7F_FFFF);
            coefficients.extend(candidates.filter(|x| *x < Q).take(256));
        }
        let t1 = t1.chunks(5).flat_map(|five| [0, 10, 20, 30].map(|at| number(five) >> at & 0x3FF));
        coefficients.extend((0..=u8::MAX).map(|i| {
            let point = (0..2 * u32::from(i.reverse_bits()) + 1).fold(1, |x, _| x * 1753 % Q);
            t1.clone().rev().fold(0, |sum, t1| (sum * point + Q - (t1 << 13)) % Q)
        }));
        expected.extend(coefficients.iter().flat_map(|x| x.to_le_bytes().into_iter().take(3)));
    }
    let mut checksum = [0; 32];
    Shake256::new().absorb(&expected).finish(&mut checksum);
    assert!(prepared_bytes(&key) == [&expected[..], &checksum].concat());

    let sizes = [MlDsa44::PREPARED_KEY_LEN, MlDsa65::PREPARED_KEY_LEN, MlDsa87::PREPARED_KEY_LEN];
    assert_eq!(sizes, [15_464, 27_752, 49_256]);
}

#[test]
fn a_stored_key_of_version_1_verifies() {
    let bytes = fixture::read("v1/ml-dsa-44.prepared");
    let (key, signature) =
        (PreparedKey::<MlDsa44>::new(&bytes).unwrap(), fixture::read("v1/command/ml-dsa-44.sig"));
    assert_eq!(key.check_integrity(), Ok(()));
    assert_eq!(key.verify(&fixture::message(), &signature), Ok(()));
}

#[test]
fn it_is_read_at_any_alignment() {
    let key = key::<MlDsa44>(0);
    for offset in 0..8 {
        let flash = [vec![0; offset], prepared_bytes(&key)].concat();
        let prepared = PreparedKey::<MlDsa44>::new(&flash[offset..]).unwrap();
        assert_eq!(prepared.verify(MESSAGE, &signature(&key)), Ok(()));
    }
}

#[test]
fn a_bad_header_or_length_is_named() {
    let key = key::<MlDsa44>(0);
    let bytes = prepared_bytes(&key);
    for (bad, cause) in [
        (bytes[..7].to_vec(), FormatError::Truncated),
        (bytes[..bytes.len() - 1].to_vec(), FormatError::Truncated),
        ([&bytes[..72], &[0x00; 15_392]].concat(), FormatError::Truncated),
        ([&bytes[..72], &[0xFF; 15_392]].concat(), FormatError::Truncated),
        ([&bytes[..], &[0]].concat(), FormatError::TrailingBytes),
        (key.public_key().as_bytes().into(), FormatError::NotPrepared),
        (flipped(&bytes, 4), FormatError::NotPrepared),
        (flipped(&bytes, 5), FormatError::UnsupportedVersion),
        (flipped(&bytes, 7), FormatError::OtherParameterSet),
        (prepared_bytes(&crate::key::<MlDsa65>(0)), FormatError::OtherParameterSet),
    ] {
        assert_eq!(PreparedKey::<MlDsa44>::new(&bad).err(), Some(cause));
    }
    let mut short = vec![0; 15_463];
    let refusal = PreparedKey::prepare(key.public_key(), &mut short).err();
    assert_eq!(refusal, Some(KeyError::BufferTooSmall { needed: 15_464 }));
}

#[test]
fn a_key_with_blank_entries_accepts_no_forgery() {
    let key = key::<MlDsa44>(0);
    let mut bytes = prepared_bytes(&key);
    let end = bytes.len() - 32;
    bytes[72..end].fill(0);
    // With a matrix and a t1 of zeros, any z and no hints give a w1 of zeros.
    let (mut forged, mut mu) = (signature(&key), [0; 64]);
    Shake256::new().absorb(&bytes[8..72]).absorb(&[0, 0]).absorb(b"forged").finish(&mut mu);
    Shake256::new().absorb(&mu).absorb(&[0; 768]).finish(&mut forged[..32]);
    forged[MlDsa44::SIGNATURE_LEN - 84..].fill(0);
    let verdict = |bytes: &[u8]| PreparedKey::<MlDsa44>::new(bytes)?.verify(b"forged", &forged);
    assert_eq!(verdict(&bytes), Err(VerifyError::Mismatch));

    // Under a checksum that fits, the zeros are the key, which shows that the forgery is one.
    let (body, checksum) = bytes.split_at_mut(end);
    Shake256::new().absorb(body).finish(checksum);
    assert_eq!(verdict(&bytes), Ok(()));
}

#[test]
fn a_damaged_key_fails_its_checksum_and_does_not_panic() {
    let key = key::<MlDsa87>(0);
    let (bytes, signature) = (prepared_bytes(&key), signature(&key));
    let mut erased = bytes.clone();
    erased[72..bytes.len() - 32].fill(0xFF);
    for damaged in [flipped(&bytes, 8), flipped(&bytes, 72), flipped(&bytes, 49_223), erased] {
        let prepared = PreparedKey::<MlDsa87>::new(&damaged).unwrap();
        assert_eq!(prepared.check_integrity(), Err(KeyError::WrongChecksum));
        assert_eq!(prepared.verify(MESSAGE, &signature), Err(VerifyError::Mismatch));
    }
}
