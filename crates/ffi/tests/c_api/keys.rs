//! Signing and ML-KEM, against the Rust API, which the published vectors check.

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};

use pqmote::sig::{Context, Verifier};
use pqmote::{mldsa, mlkem};
use pqmote_ffi::*;
use pqmote_testkit::SeededRng;

unsafe extern "C" fn counting(_: *mut c_void, out: *mut u8, len: usize) -> c_int {
    // SAFETY: the library gives a true length.
    (0..len).for_each(|at| unsafe { out.add(at).write(at as u8) });
    0
}

unsafe extern "C" fn failing(user: *mut c_void, out: *mut u8, len: usize) -> c_int {
    // SAFETY: passed on.
    unsafe { counting(user, out, len) - 1 }
}

extern "C" fn idle(_: *mut c_void, _: *mut u8, _: usize) -> c_int {
    0
}

const GOOD: Random = Random { fill: Some(counting), user: null_mut() };
const BAD: [(Random, u32); 3] = [
    (Random { fill: Some(failing), ..GOOD }, PQMOTE_ERROR_RANDOM),
    (Random { fill: Some(idle), ..GOOD }, PQMOTE_ERROR_RANDOM),
    (Random { fill: None, ..GOOD }, PQMOTE_ERROR_POINTER),
];

type Keygen<T> =
    unsafe extern "C" fn(*const T, *const u8, usize, *mut u8, usize, *mut u8, usize) -> Status;

/// The private and the public key of `seed`, once each misuse has been refused.
fn pair<T>(keygen: Keygen<T>, set: &T, seed: &[u8], lens: [usize; 2]) -> [Vec<u8>; 2] {
    let [mut private, mut public] = lens.map(|len| vec![0; len]);
    let (a, b) = (private.as_mut_ptr(), public.as_mut_ptr());
    // SAFETY: no length is more than its buffer has.
    let call = |set, seed: &[u8], a, a_len, b, b_len| unsafe {
        keygen(set, seed.as_ptr(), seed.len(), a, a_len, b, b_len).code
    };
    let [m, n] = lens;
    assert_eq!(call(null(), seed, a, m, b, n), PQMOTE_ERROR_POINTER);
    assert_eq!(call(set, seed, null_mut(), m, b, n), PQMOTE_ERROR_POINTER);
    assert_eq!(call(set, seed, a, m, a.wrapping_add(9), n), PQMOTE_ERROR_POINTER);
    assert_eq!(call(set, seed, a, m - 1, b, n), PQMOTE_ERROR_SHORT_BUFFER);
    assert_eq!(call(set, seed, a, m, b, n - 1), PQMOTE_ERROR_SHORT_BUFFER);
    for bad in [&seed[1..], &vec![0; seed.len()], &vec![0xFF; seed.len()]] {
        assert_eq!(call(set, bad, a, m, b, n), PQMOTE_ERROR_KEY);
    }
    assert_eq!(call(set, seed, a, m, b, n), PQMOTE_OK);
    [private, public]
}

fn signs<P: mldsa::ParameterSet>(signer: &Signer) {
    let seed = SeededRng::new(2).bytes(PQMOTE_ML_DSA_SEED_LEN);
    let [private, public] =
        pair(pqmote_sign_keygen, signer, &seed, [P::EXPANDED_KEY_LEN, P::PUBLIC_KEY_LEN]);
    let twin = mldsa::SeedKey::<P>::from_bytes(&seed).unwrap();
    assert_eq!([&private, &public], [twin.expanded_key().expose(), twin.public_key().as_bytes()]);

    // SAFETY: the lengths are true.
    let sign = |key: &[u8], random: &Random, out: &mut [u8]| unsafe {
        let (message, context) = (b"report".as_ptr(), b"lamp".as_ptr());
        pqmote_sign(
            signer,
            key.as_ptr(),
            key.len(),
            message,
            6,
            context,
            4,
            random,
            out.as_mut_ptr(),
            out.len(),
        )
        .code
    };
    let out = &mut vec![0; P::SIGNATURE_LEN][..];
    BAD.iter().for_each(|(random, code)| assert_eq!(sign(&private, random, out), *code));
    for bad in [&private[1..], &vec![0; private.len()], &vec![0xFF; private.len()]] {
        assert_eq!(sign(bad, &GOOD, out), PQMOTE_ERROR_KEY);
    }
    assert_eq!(sign(&private, &GOOD, &mut out[1..]), PQMOTE_ERROR_SHORT_BUFFER);
    assert_eq!(sign(&private, &GOOD, out), PQMOTE_OK);
    twin.public_key().verify_with_context(b"report", out, Context::new(b"lamp").unwrap()).unwrap();
}

#[test]
fn each_set_of_ml_dsa_signs() {
    signs::<mldsa::MlDsa44>(&PQMOTE_ML_DSA_44_SIGNER);
    signs::<mldsa::MlDsa65>(&PQMOTE_ML_DSA_65_SIGNER);
    signs::<mldsa::MlDsa87>(&PQMOTE_ML_DSA_87_SIGNER);
}

fn agrees<P: mlkem::ParameterSet>(kem: &Kem) {
    let seed = SeededRng::new(3).bytes(PQMOTE_ML_KEM_SEED_LEN);
    let [private, public] =
        pair(pqmote_kem_keygen, kem, &seed, [P::EXPANDED_KEY_LEN, P::ENCAPSULATION_KEY_LEN]);
    let twin = mlkem::SeedKey::<P>::from_bytes(&seed).unwrap();
    assert_eq!(public, twin.public_key().as_bytes());

    // SAFETY: the lengths are true.
    let encapsulate = |key: &[u8], random: &Random, out: &mut [u8], secret: &mut [u8]| unsafe {
        pqmote_kem_encapsulate(
            kem,
            key.as_ptr(),
            key.len(),
            random,
            out.as_mut_ptr(),
            out.len(),
            secret.as_mut_ptr(),
            secret.len(),
        )
        .code
    };
    let (out, sent) = (&mut vec![0; P::CIPHERTEXT_LEN][..], &mut [0; 32]);
    BAD.iter()
        .for_each(|(random, code)| assert_eq!(encapsulate(&public, random, out, sent), *code));
    let zeros_and_seed = [&vec![0; public.len() - 32], &seed[..32]].concat();
    for bad in [&public[1..], &zeros_and_seed, &vec![0xFF; public.len()]] {
        assert_eq!(encapsulate(bad, &GOOD, out, sent), PQMOTE_ERROR_KEY);
    }
    assert_eq!(encapsulate(&public, &GOOD, &mut out[1..], sent), PQMOTE_ERROR_SHORT_BUFFER);
    assert_eq!(encapsulate(&public, &GOOD, out, &mut sent[1..]), PQMOTE_ERROR_SHORT_BUFFER);
    assert_eq!(encapsulate(&public, &GOOD, out, sent), PQMOTE_OK);
    assert_eq!(twin.decapsulate(out).unwrap().expose(), sent);

    // SAFETY: the lengths are true.
    let decapsulate = |key: &[u8], ciphertext: &[u8], secret: &mut [u8]| unsafe {
        pqmote_kem_decapsulate(
            kem,
            key.as_ptr(),
            key.len(),
            ciphertext.as_ptr(),
            ciphertext.len(),
            secret.as_mut_ptr(),
            secret.len(),
        )
        .code
    };
    let received = &mut [0; 32];
    assert_eq!(decapsulate(&vec![0; private.len()], out, received), PQMOTE_ERROR_KEY);
    assert_eq!(decapsulate(&private, &out[1..], received), PQMOTE_ERROR_MALFORMED);
    assert_eq!(decapsulate(&private, out, received), PQMOTE_OK);
    assert_eq!(received, sent);
}

#[test]
fn each_set_of_ml_kem_agrees() {
    agrees::<mlkem::MlKem512>(&PQMOTE_ML_KEM_512);
    agrees::<mlkem::MlKem768>(&PQMOTE_ML_KEM_768);
    agrees::<mlkem::MlKem1024>(&PQMOTE_ML_KEM_1024);
}
