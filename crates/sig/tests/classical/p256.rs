use pqmote_sig::p256::{SigningKey, VerifyingKey};
use pqmote_sig::{Context, FormatError, NoRng, NoRngError, VerifyError};
use pqmote_testkit::ReplayRng;
use pqmote_testkit::sig::{Habits, Keys, check_streaming, sign, verdict};
use sha2::{Digest, Sha256};

use crate::bytes;

const ORDER: &str = "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551";

// Appendix A.2.5 of RFC 6979, with SHA-256 and the message "sample".
const PRIVATE: &str = "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721";
const X: &str = "60fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb6";
const Y: &str = "7903fe1008b8bc99a41ae9e95628bc64f2f1b20c2d7e9f5177a3c294d4462299";
const R: &str = "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716";
const S: &str = "f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8";

fn joined(parts: &[&str]) -> Vec<u8> {
    bytes(&parts.concat())
}

fn judge(key: &[&str], signature: &[&str]) -> Result<(), VerifyError> {
    verdict(&VerifyingKey::new(&joined(key))?, b"sample", &joined(signature))
}

#[test]
fn it_passes_the_suite() {
    check_streaming(&Keys::<SigningKey>::new(Habits::DETERMINISTIC));
}

#[test]
fn it_reproduces_rfc_6979() {
    let mut key = SigningKey::from_bytes(&bytes(PRIVATE)).unwrap();
    assert_eq!(key.to_bytes().expose()[..], bytes(PRIVATE));
    assert_eq!(key.public_key()[..], joined(&["04", X, Y]));
    assert_eq!(sign(&mut key, b"sample", Context::EMPTY, 0).unwrap(), joined(&[R, S]));
    assert_eq!(judge(&["04", X, Y], &[R, S]), Ok(()));
    assert_eq!(judge(&["03", X], &[R, S]), Ok(()));
    assert_eq!(judge(&["02", X], &[R, S]), Err(VerifyError::Mismatch));
}

#[test]
fn a_digest_gives_the_verdict_of_its_message() {
    let key = VerifyingKey::new(&joined(&["04", X, Y])).unwrap();
    let judge = |message| key.verify_digest(&Sha256::digest(message).into(), &joined(&[R, S]));
    assert_eq!(["sample", "simple"].map(judge), [Ok(()), Err(VerifyError::Mismatch)]);
}

#[test]
fn a_negated_s_verifies_too() {
    let negated = "0834e36ad29a83bf2bc9385e491d6099c8fdf9d1ed67aa7ea5f51f93782857a9";
    assert_eq!(judge(&["04", X, Y], &[R, negated]), Ok(()));
}

#[test]
fn scalars_and_points_out_of_range_are_refused() {
    let zero = &"00".repeat(32);
    for signature in [[zero, S], [R, zero], [ORDER, S], [R, ORDER]] {
        assert_eq!(judge(&["04", X, Y], &signature), Err(FormatError::ValueOutOfRange.into()));
    }
    assert_eq!(judge(&["04", X, X], &[R, S]), Err(FormatError::InvalidKey.into()));
    for key in [&["00"][..], &["05", X], &["07", X, Y]] {
        assert_eq!(judge(key, &[R, S]), Err(FormatError::UnknownType.into()));
    }
    for private in [zero, ORDER] {
        let outcome = SigningKey::from_bytes(&bytes(private));
        assert_eq!(outcome.err(), Some(FormatError::ValueOutOfRange));
    }
}

#[test]
fn key_generation_ends_whatever_the_generator_does() {
    assert_eq!(SigningKey::generate(&mut NoRng).err(), Some(NoRngError));
    let key = SigningKey::generate(&mut ReplayRng(&[0xFF; 32])).unwrap();
    assert_eq!(key.to_bytes().expose()[..], Sha256::digest([0xFF; 32])[..]);
    assert_eq!(format!("{key:?}"), "SigningKey(..)");
}
