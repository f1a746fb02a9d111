//! SLH-DSA's verifiers agree with each other and with `slh-dsa`. A signature is too long for a fuzzer to
//! find, so the input is a list of changes to a valid key, message and signature, of three bytes each:
//! where, and which bits. A last byte alone shortens the signature.

use std::sync::LazyLock;

use pqmote::hash::Sha256Small;
use pqmote::sig::{Context, StreamingVerifier, Verification, Verifier};
use pqmote::slhdsa::{Sha2_128s, SigningKey, VerifyingKey};
use pqmote_testkit::sig::{seeded_key, sign};

const MESSAGE: [u8; 32] = [7; 32];

static VALID: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut key, public) = seeded_key::<SigningKey<Sha2_128s>>(0);
    [public, MESSAGE.into(), sign(&mut key, &MESSAGE, Context::EMPTY, 0).unwrap()].concat()
});

pub fn check(input: &[u8]) {
    assert_eq!(SigningKey::<Sha2_128s>::from_bytes(input).is_ok(), input.len() == 64);
    assert_eq!(VerifyingKey::<Sha2_128s>::new(input).is_ok(), input.len() == 32);

    let (mut bytes, (changes, rest)) = (VALID.clone(), input.as_chunks());
    for &[low, high, bits] in changes {
        bytes[usize::from(u16::from_le_bytes([low, high])) % VALID.len()] ^= bits;
    }
    bytes.truncate(VALID.len() - rest.first().map_or(0, |cut| usize::from(*cut)));
    let (public, message, signature) = (&bytes[..32], &bytes[32..64], &bytes[64..]);
    let key = VerifyingKey::<Sha2_128s>::new(public).unwrap();
    let verdict = key.verify(message, signature);
    assert_eq!(verdict.is_ok(), bytes == *VALID);

    let on_a_unit = key.with_hash(Sha256Small);
    let streamed = on_a_unit.begin(signature).and_then(|mut verification| {
        message.chunks(5).for_each(|chunk| verification.update(chunk));
        verification.finish()
    });
    let peer = slh_dsa::VerifyingKey::<slh_dsa::Sha2_128s>::try_from(public).unwrap();
    let theirs = signature
        .try_into()
        .and_then(|signature| peer.try_verify_with_context(message, &[], &signature));
    assert_eq!((streamed, theirs.is_ok()), (verdict, verdict.is_ok()));
}

pub fn seeds() -> Vec<Vec<u8>> {
    vec![Vec::new(), vec![1], vec![70, 0, 1], vec![0, 30, 128, 3, 0, 1], vec![9; 32], vec![9; 64]]
}
