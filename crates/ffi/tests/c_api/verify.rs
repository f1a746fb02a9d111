use std::ptr::{null, null_mut};

use pqmote::hash::{Bits192, Hash, Sha256, Shake256};
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87, SeedKey};
use pqmote::sig::{Context, KeyPair};
use pqmote::{falcon, slhdsa};
use pqmote_ffi::*;
use pqmote_testkit::SeededRng;
use pqmote_testkit::lms::{TestKey, params};
use proptest::prelude::*;

use crate::key;

const MESSAGE: &[u8] = b"a firmware image";

fn whole(key: *const Key, message: &[u8], signature: &[u8]) -> u32 {
    let (m, s) = (message, signature);
    // SAFETY: the lengths are true.
    unsafe { pqmote_verify(key, m.as_ptr(), m.len(), s.as_ptr(), s.len()).code }
}

struct Stream(Box<Verification>);

impl Stream {
    fn filled_with(word: u64) -> Self {
        Self(Box::new(Verification { opaque: [word; _] }))
    }

    fn begin(&mut self, key: &Key, signature: &[u8], context: &[u8]) -> u32 {
        let (s, c) = (signature, context);
        // SAFETY: the lengths are true, and each test keeps its key and its signature to the end.
        unsafe {
            pqmote_verify_begin(&mut *self.0, key, s.as_ptr(), s.len(), c.as_ptr(), c.len()).code
        }
    }

    fn update(&mut self, chunk: &[u8]) -> u32 {
        // SAFETY: the length is true.
        unsafe { pqmote_verify_update(&mut *self.0, chunk.as_ptr(), chunk.len()).code }
    }

    fn finish(&mut self) -> u32 {
        // SAFETY: it is a whole verification.
        unsafe { pqmote_verify_finish(&mut *self.0).code }
    }
}

fn streamed(key: &Key, message: &[u8], signature: &[u8], context: &[u8]) -> u32 {
    let mut stream = Stream::filled_with(0xA5A5);
    let begun = stream.begin(key, signature, context);
    message.chunks(5).for_each(|chunk| _ = stream.update(chunk));
    let verdict = stream.finish();
    if begun == PQMOTE_OK { verdict } else { begun }
}

fn signed<K: KeyPair + pqmote::sig::Signer>(context: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let (rng, mut out) = (&mut SeededRng::new(1), vec![0; 50_000]);
    let mut key = K::generate(rng).unwrap();
    let signature = key.sign_with_context(MESSAGE, Context::new(context).unwrap(), rng, &mut out);
    (key.public_key().as_ref().into(), signature.unwrap().into())
}

pub fn lms<H: Hash + Clone + Send + Sync>(hash: H, message: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let mut key = TestKey::new(hash, params(&[(5, 2)]), 1);
    (key.public_key(), key.sign_at(0, message))
}

#[track_caller]
fn verifies_only_its_own(scheme: &'static Scheme, (public, signature): &(Vec<u8>, Vec<u8>)) {
    for is_whole in [true, false] {
        let verify = |key: &Key, message: &[u8], signature: &[u8]| match is_whole {
            true => whole(key, message, signature),
            false => streamed(key, message, signature, &[]),
        };
        let good = key(scheme, public);
        assert_eq!(verify(&good, MESSAGE, signature), PQMOTE_OK);
        assert_eq!(verify(&good, &MESSAGE[1..], signature), PQMOTE_ERROR_MISMATCH);
        assert_eq!(verify(&good, MESSAGE, &signature[..20]), PQMOTE_ERROR_MALFORMED);
        assert_eq!(verify(&key(scheme, &public[1..]), MESSAGE, signature), PQMOTE_ERROR_KEY);
        for filling in [0, 0xFF] {
            let (public, blank) = (vec![filling; public.len()], vec![filling; signature.len()]);
            assert_ne!(verify(&key(scheme, &public), MESSAGE, &blank), PQMOTE_OK);
        }
    }
}

#[test]
fn each_name_is_its_scheme() {
    verifies_only_its_own(&PQMOTE_LMS, &lms(Sha256, MESSAGE));
    verifies_only_its_own(&PQMOTE_LMS_SHA256_192, &lms(Bits192(Sha256), MESSAGE));
    verifies_only_its_own(&PQMOTE_LMS_SHAKE256, &lms(Shake256, MESSAGE));
    verifies_only_its_own(&PQMOTE_LMS_SHAKE256_192, &lms(Bits192(Shake256), MESSAGE));
    for (schemes, pair) in [
        ([&PQMOTE_ML_DSA_44, &PQMOTE_ML_DSA_44_SMALL], signed::<SeedKey<MlDsa44>>(&[])),
        ([&PQMOTE_ML_DSA_65, &PQMOTE_ML_DSA_65_SMALL], signed::<SeedKey<MlDsa65>>(&[])),
        ([&PQMOTE_ML_DSA_87, &PQMOTE_ML_DSA_87_SMALL], signed::<SeedKey<MlDsa87>>(&[])),
    ] {
        schemes.into_iter().for_each(|scheme| verifies_only_its_own(scheme, &pair));
    }
    verifies_only_its_own(
        &PQMOTE_FALCON_512,
        &signed::<falcon::SigningKey<falcon::Falcon512>>(&[]),
    );
    verifies_only_its_own(
        &PQMOTE_FALCON_1024,
        &signed::<falcon::SigningKey<falcon::Falcon1024>>(&[]),
    );
}

/// The slow sets are known by a signature of zeros, which only a key of their own lengths judges.
#[test]
fn each_name_is_its_set_of_slh_dsa() {
    use slhdsa::*;
    for (scheme, pair) in [
        (&PQMOTE_SLH_DSA_SHA2_128S, signed::<SigningKey<Sha2_128s>>(&[])),
        (&PQMOTE_SLH_DSA_SHA2_128F, signed::<SigningKey<Sha2_128f>>(&[])),
        (&PQMOTE_SLH_DSA_SHA2_192F, signed::<SigningKey<Sha2_192f>>(&[])),
        (&PQMOTE_SLH_DSA_SHA2_256F, signed::<SigningKey<Sha2_256f>>(&[])),
        (&PQMOTE_SLH_DSA_SHAKE_128F, signed::<SigningKey<Shake128f>>(&[])),
        (&PQMOTE_SLH_DSA_SHAKE_192F, signed::<SigningKey<Shake192f>>(&[])),
        (&PQMOTE_SLH_DSA_SHAKE_256F, signed::<SigningKey<Shake256f>>(&[])),
    ] {
        verifies_only_its_own(scheme, &pair);
    }
    for (scheme, key_len, len) in [
        (&PQMOTE_SLH_DSA_SHA2_192S, 48, 16_224),
        (&PQMOTE_SLH_DSA_SHA2_256S, 64, 29_792),
        (&PQMOTE_SLH_DSA_SHAKE_128S, 32, 7_856),
        (&PQMOTE_SLH_DSA_SHAKE_192S, 48, 16_224),
        (&PQMOTE_SLH_DSA_SHAKE_256S, 64, 29_792),
    ] {
        let verdict = whole(&key(scheme, &vec![1; key_len]), MESSAGE, &vec![0; len]);
        assert_eq!(verdict, PQMOTE_ERROR_MISMATCH);
    }
}

#[test]
fn a_bare_lms_key_takes_only_bare_signatures() {
    let (public, signature) = lms(Sha256, MESSAGE);
    let bare = key(&PQMOTE_LMS, &public[4..]);
    assert_eq!(whole(&bare, MESSAGE, &signature[4..]), PQMOTE_OK);
    assert_eq!(whole(&bare, MESSAGE, &signature), PQMOTE_ERROR_MALFORMED);
}

#[test]
fn a_context_string_counts() {
    let (public, signature) = signed::<SeedKey<MlDsa44>>(b"lamp");
    let ml_dsa = key(&PQMOTE_ML_DSA_44, &public);
    assert_eq!(streamed(&ml_dsa, MESSAGE, &signature, b"lamp"), PQMOTE_OK);
    assert_eq!(whole(&ml_dsa, MESSAGE, &signature), PQMOTE_ERROR_MISMATCH);
    assert_eq!(streamed(&ml_dsa, MESSAGE, &signature, &[0; 256]), PQMOTE_ERROR_CONTEXT);
    let (public, signature) = lms(Sha256, MESSAGE);
    assert_eq!(
        streamed(&key(&PQMOTE_LMS, &public), MESSAGE, &signature, b"a"),
        PQMOTE_ERROR_CONTEXT
    );
}

#[test]
fn null_pointers_are_errors() {
    let (public, signature) = lms(Sha256, &[]);
    let (good, s, len) = (key(&PQMOTE_LMS, &public), signature.as_ptr(), signature.len());
    let mut stream = Stream::filled_with(0);
    let misaligned = (&raw mut *stream.0).wrapping_byte_add(1);
    // SAFETY: each pointer is NULL, misaligned or true, and the huge length is refused unread.
    let statuses = unsafe {
        assert_eq!(pqmote_verify(&good, null(), 0, s, len).code, PQMOTE_OK);
        [
            pqmote_verify(null(), s, 1, s, len),
            pqmote_verify(&Key { scheme: null(), ..good }, s, 1, s, len),
            pqmote_verify(&Key { bytes: null(), ..good }, s, 1, s, len),
            pqmote_verify(&good, null(), 1, s, len),
            pqmote_verify(&good, s, usize::MAX, s, len),
            pqmote_verify(&good, s, 1, null(), len),
            pqmote_verify_begin(null_mut(), &good, s, len, null(), 0),
            pqmote_verify_begin(misaligned, &good, s, len, null(), 0),
            pqmote_verify_begin(&mut *stream.0, &good, s, len, null(), 1),
            pqmote_verify_update(null_mut(), s, 1),
            pqmote_verify_finish(null_mut()),
        ]
    };
    assert_eq!(statuses.map(|it| it.code), [PQMOTE_ERROR_POINTER; 11]);
}

#[test]
fn a_verification_that_was_copied_or_lost_a_chunk_is_over() {
    let (public, signature) = lms(Sha256, &[]);
    let (key, mut stream) = (key(&PQMOTE_LMS, &public), Stream::filled_with(0));
    assert_eq!(stream.begin(&key, &signature, &[]), PQMOTE_OK);
    assert_eq!(Stream(Box::new(Verification { ..*stream.0 })).finish(), PQMOTE_ERROR_ORDER);
    // SAFETY: NULL is refused unread.
    let status = unsafe { pqmote_verify_update(&mut *stream.0, null(), 1) };
    assert_eq!(status.code, PQMOTE_ERROR_POINTER);
    assert_eq!(stream.finish(), PQMOTE_ERROR_ORDER);
}

#[test]
fn in_any_order_of_calls_only_the_signed_message_is_valid() {
    let (public, signature) = lms(Sha256, b"aa");
    let key = key(&PQMOTE_LMS, &public);
    let fillings = prop::sample::select(vec![0, u64::MAX]);
    proptest!(pqmote_testkit::seeded(200), |(filling in fillings, calls in prop::collection::vec(0..5, 0..16))| {
        // The model is the length of the message so far, while a verification is under way.
        let (mut stream, mut model) = (Stream::filled_with(filling), None);
        for call in calls {
            let (code, expected);
            (code, expected, model) = match (call, model) {
                (0, _) => (stream.begin(&key, &signature, &[]), PQMOTE_OK, Some(0)),
                (1, _) => (stream.begin(&key, &signature, b"a"), PQMOTE_ERROR_CONTEXT, None),
                (2, Some(2)) => (stream.finish(), PQMOTE_OK, None),
                (2, Some(_)) => (stream.finish(), PQMOTE_ERROR_MISMATCH, None),
                (2, None) => (stream.finish(), PQMOTE_ERROR_ORDER, None),
                (_, Some(len)) => (stream.update(b"a"), PQMOTE_OK, Some(len + 1)),
                (_, None) => (stream.update(b"a"), PQMOTE_ERROR_ORDER, None),
            };
            prop_assert_eq!(code, expected);
        }
    });
}
