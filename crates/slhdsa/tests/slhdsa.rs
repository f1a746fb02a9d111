//! The shared suite, the crate `slh-dsa`, and what is particular to SLH-DSA.

use pqmote_core::hash::{Offload, Sha256, Sha256Small};
use pqmote_sig::{
    Context, FormatError, NoRng, ReadError, SignatureReader, Signer, Verification, Verifier,
    VerifyError,
};
use pqmote_slhdsa::*;
use pqmote_testkit::sig::{Habits, Keys, check, seeded_key, sign};
use pqmote_testkit::{ReplayRng, SeededRng, flipped};
use proptest::prelude::*;

const RAYON: Join = |a, b| _ = rayon::join(a, b);

#[test]
fn a_set_of_each_family_passes_the_shared_suite() {
    let habits = Habits { has_context: true, ..Habits::RANDOMISED };
    check(&Keys::<SigningKey<Sha2_128f>>::new(habits));
    check(&Keys::<SigningKey<Sha2_192f>>::new(habits));
    check(&Keys::<SigningKey<Shake128f>>::new(habits));
}

/// The same key, and the same signature of a digest, hedged and deterministic.
fn agrees<P: ParameterSet, Peer: slh_dsa::ParameterSet>(seed: u64, message: &[u8], context: &[u8]) {
    let ((mut key, _), n) = (seeded_key::<SigningKey<P>>(seed), P::PUBLIC_KEY_LEN / 2);
    let seeds: Vec<_> = key.expose().chunks(n).collect();
    let peer = slh_dsa::SigningKey::<Peer>::slh_keygen_internal(seeds[0], seeds[1], seeds[2]);
    assert_eq!(peer.to_bytes()[..], *key.expose());

    let (random, mut out, ours) =
        (SeededRng::new(!seed).bytes(n), vec![0; P::SIGNATURE_LEN], Context::new(context).unwrap());
    let theirs = peer.try_sign_with_context(message, context, Some(&random)).unwrap().to_bytes();
    assert_eq!(
        key.sign_with_context(message, ours, &mut ReplayRng(&random), &mut out).unwrap(),
        &theirs[..]
    );
    assert_eq!(key.public_key().verify_with_context(message, &theirs, ours), Ok(()));

    // Algorithm 23, with SHA-512.
    let formatted = [
        &[1, context.len() as u8],
        context,
        b"\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x03",
        &[7; 64],
    ];
    let (theirs, digest) = (
        peer.slh_sign_internal(&formatted, None).to_bytes(),
        PreHashed::new(PreHash::Sha512, &[7; 64]).unwrap(),
    );
    let key = key.deterministic().in_parallel(RAYON);
    assert_eq!(key.sign_pre_hashed(digest, ours, &mut NoRng, &mut out).unwrap(), &theirs[..]);
    assert_eq!(key.public_key().verify_pre_hashed(digest, &theirs, ours), Ok(()));
    assert_eq!(
        key.public_key().verify_with_context(&[7; 64], &theirs, ours),
        Err(VerifyError::Mismatch)
    );
}

proptest! {
    #![proptest_config(pqmote_testkit::seeded(2))]

    #[test]
    fn the_crate_slh_dsa_agrees(seed: u64, message: Vec<u8>, context: Vec<u8>) {
        agrees::<Sha2_128f, slh_dsa::Sha2_128f>(seed, &message, &context);
        agrees::<Sha2_192f, slh_dsa::Sha2_192f>(seed, &message, &context);
        agrees::<Sha2_256f, slh_dsa::Sha2_256f>(seed, &message, &context);
        agrees::<Shake192f, slh_dsa::Shake192f>(seed, &message, &context);
    }
}

#[test]
fn threads_and_a_hash_unit_change_no_result() {
    let (mut key, public) = seeded_key::<SigningKey<Sha2_128s>>(1);
    let alone = sign(&mut key, b"image", Context::EMPTY, 0).unwrap();
    assert_eq!(sign(key.in_parallel(RAYON), b"image", Context::EMPTY, 0).unwrap(), alone);
    assert_eq!(
        sign(key.in_parallel(|a, _| a()), b"image", Context::EMPTY, 0),
        Err(SignError::TaskNotRun)
    );

    let on_a_unit = VerifyingKey::<Sha2_128s>::new(&public)
        .unwrap()
        .with_hash(Offload { short: Sha256Small, long: Sha256 });
    assert_eq!(
        [b"image", b"other"].map(|it| on_a_unit.verify(it, &alone)),
        [Ok(()), Err(VerifyError::Mismatch)]
    );
    let (mut key, _) = seeded_key::<SigningKey<Sha2_256f>>(1);
    let signature = sign(&mut key, b"image", Context::EMPTY, 0).unwrap();
    assert_eq!(key.public_key().with_hash(Sha256Small).verify(b"image", &signature), Ok(()));
}

/// It gives each byte once and in order, and then fails.
struct Line<'a>(&'a [u8], usize);

impl SignatureReader for Line<'_> {
    type Error = ();

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), ()> {
        assert_eq!(offset, self.1);
        self.1 += buffer.len();
        self.0.get(offset..self.1).map(|bytes| buffer.copy_from_slice(bytes)).ok_or(())
    }
}

#[test]
fn a_signature_comes_from_a_reader_in_order() {
    let (mut key, _) = seeded_key::<SigningKey<Sha2_128f>>(1);
    let (signature, len) =
        (sign(&mut key, b"image", Context::EMPTY, 0).unwrap(), Sha2_128f::SIGNATURE_LEN);
    let verdict = |bytes, len| {
        let key = key.public_key();
        let mut verification = key.begin_from_reader(Line(bytes, 0), len, Context::EMPTY)?;
        verification.update(b"image");
        verification.finish()
    };
    let altered = flipped(&signature, 8 * len - 1);
    assert_eq!(verdict(&signature, len), Ok(()));
    assert_eq!(verdict(&altered, len), Err(VerifyError::Mismatch.into()));
    assert_eq!(verdict(&signature[..len - 1], len), Err(ReadError::Reader(())));
    assert_eq!(verdict(&signature, len + 1), Err(FormatError::TrailingBytes.into()));
}

#[test]
fn a_message_that_changes_or_cannot_be_read_is_not_signed() {
    let (mut key, _) = seeded_key::<SigningKey<Shake128f>>(1);
    let whole = sign(&mut key, b"image", Context::EMPTY, 0).unwrap();
    let from = |readings: [Option<&[u8]>; 2]| {
        let (mut readings, mut out) = (readings.into_iter(), vec![1; whole.len()]);
        let read =
            |feed: Pieces| readings.next().unwrap().map(|it| it.chunks(2).for_each(feed)).is_some();
        let verdict =
            key.sign_from(read, Context::EMPTY, &mut SeededRng::new(0), &mut out).map(drop);
        assert!(if verdict.is_ok() { out == whole } else { out.iter().all(|byte| *byte == 0) });
        verdict
    };
    assert_eq!(from([Some(b"image"); 2]), Ok(()));
    assert_eq!(from([Some(b"image"), Some(b"imagE")]), Err(SignError::MessageChanged));
    assert_eq!(from([Some(b"image"), None]), Err(SignError::Unreadable));
}

#[test]
fn a_damaged_key_is_named_and_signs_nothing() {
    let (sound, _) = seeded_key::<SigningKey<Sha2_128f>>(1);
    assert_eq!(sound.check(), Ok(()));
    // The secret seed, the public seed and the root.
    for bit in [0, 256, 511] {
        let mut key = SigningKey::<Sha2_128f>::from_bytes(&flipped(sound.expose(), bit)).unwrap();
        assert_eq!(
            (key.check(), sign(&mut key, b"", Context::EMPTY, 0)),
            (Err(KeyError::Inconsistent), Err(SignError::InconsistentKey))
        );
    }
    assert_eq!(
        SigningKey::<Sha2_128f>::from_bytes(&[0; 63]).err(),
        Some(KeyError::Malformed(FormatError::Truncated))
    );
    assert_eq!(PreHashed::new(PreHash::Sha256, &[0; 31]).map_err(|it| it.expected), Err(32));
}
