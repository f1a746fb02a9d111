//! ML-DSA-44 beside `ml-dsa` and `libcrux-ml-dsa`, and Falcon-512 beside `fn-dsa`.
//!
//! Verifying starts from the encoded key and signature. Signing starts from each crate's own private
//! key: `ml-dsa` keeps that decoded, with its matrix, and the others read the encoded one.

use std::hint::black_box;

use criterion::Criterion;
use fn_dsa::{DOMAIN_NONE, HASH_ID_ORIGINAL_FALCON, VerifyingKey as _, VerifyingKeyStandard};
use libcrux_ml_dsa::ml_dsa_44 as libcrux;
use pqmote::falcon::{self, Falcon512, Form};
use pqmote::mldsa::{MlDsa44, ParameterSet, SeedKey, VerifyingKey};
use pqmote::sig::{Context, NoRng, Signer, Verifier};
use pqmote_testkit::SeededRng;
use pqmote_testkit::sig::sign;

const SEED: [u8; 32] = [1; 32];
const MESSAGE: [u8; 32] = [2; 32];

type PeerKey = ml_dsa::ExpandedSigningKey<ml_dsa::MlDsa44>;

fn key_generation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("mldsa44-keygen");
    group.bench_function("pqmote", |b| b.iter(|| SeedKey::<MlDsa44>::from_seed(black_box(&SEED))));
    group.bench_function("ml-dsa", |b| b.iter(|| PeerKey::from_seed(&black_box(SEED).into())));
    group.bench_function("libcrux", |b| b.iter(|| libcrux::generate_key_pair(black_box(SEED))));
    group.finish();
}

/// The number of attempts varies, so all three sign the same messages in turn, deterministically.
fn signing(criterion: &mut Criterion) {
    let messages = || (0..64).map(|number| [number; 32]).cycle();
    let mut group = criterion.benchmark_group("mldsa44-sign");
    group.bench_function("pqmote", |b| {
        let (pair, mut messages) = (SeedKey::<MlDsa44>::from_seed(&SEED), messages());
        let (mut key, mut out) = (pair.expanded_key().deterministic(), [0; MlDsa44::SIGNATURE_LEN]);
        b.iter(|| _ = black_box(key.sign(&messages.next().unwrap(), &mut NoRng, &mut out).unwrap()))
    });
    group.bench_function("ml-dsa", |b| {
        let (key, mut messages) = (PeerKey::from_seed(&SEED.into()), messages());
        b.iter(|| key.sign_deterministic(&messages.next().unwrap(), &[]).unwrap().encode())
    });
    group.bench_function("libcrux", |b| {
        let (key, mut messages) = (libcrux::generate_key_pair(SEED).signing_key, messages());
        b.iter(|| libcrux::sign(&key, &messages.next().unwrap(), &[], [0; 32]).unwrap())
    });
    group.finish();
}

fn verification(criterion: &mut Criterion) {
    let pair = libcrux::generate_key_pair(SEED);
    let signed = libcrux::sign(&pair.signing_key, &MESSAGE, &[], [0; 32]).unwrap();
    let (key, signature) = (pair.verification_key.as_slice(), signed.as_slice());
    let mut group = criterion.benchmark_group("mldsa44-verify");
    group.bench_function("pqmote", |b| {
        b.iter(|| {
            let key = VerifyingKey::<MlDsa44>::new(black_box(key)).unwrap();
            key.verify(&MESSAGE, black_box(signature)).unwrap()
        })
    });
    group.bench_function("ml-dsa", |b| {
        b.iter(|| {
            let key =
                ml_dsa::VerifyingKey::<ml_dsa::MlDsa44>::decode(black_box(key).try_into().unwrap());
            let signature = black_box(signature).try_into().unwrap();
            assert!(key.verify_with_context(&MESSAGE, &[], &signature));
        })
    });
    group.bench_function("libcrux", |b| {
        b.iter(|| {
            libcrux::verify(black_box(&pair.verification_key), &MESSAGE, &[], black_box(&signed))
                .unwrap()
        })
    });
    group.finish();
}

fn falcon_verification(criterion: &mut Criterion) {
    let mut signer =
        falcon::SigningKey::<Falcon512>::generate(&mut SeededRng::new(0), Form::Padded).unwrap();
    let signature = sign(&mut signer, &MESSAGE, Context::EMPTY, 0).unwrap();
    let key = signer.public_key();
    let mut group = criterion.benchmark_group("falcon512-verify");
    group.bench_function("pqmote", |b| {
        b.iter(|| {
            let key = falcon::VerifyingKey::<Falcon512>::new(black_box(key), Form::Padded).unwrap();
            key.verify(&MESSAGE, black_box(&signature)).unwrap()
        })
    });
    group.bench_function("fn-dsa", |b| {
        b.iter(|| {
            let key = VerifyingKeyStandard::decode(black_box(key)).unwrap();
            assert!(key.verify(
                black_box(&signature),
                &DOMAIN_NONE,
                &HASH_ID_ORIGINAL_FALCON,
                &MESSAGE
            ));
        })
    });
    group.finish();
}

pub fn all(criterion: &mut Criterion) {
    key_generation(criterion);
    signing(criterion);
    verification(criterion);
    falcon_verification(criterion);
}
