//! ML-KEM-768 on one core of the host, beside `ml-kem` and `libcrux-ml-kem`.
//!
//! Encapsulation starts from the encoded key and checks it. Decapsulation starts from each crate's
//! own private key: `ml-kem` keeps that decoded, and the others read the encoded one.

use std::hint::black_box;

use criterion::Criterion;
use libcrux_ml_kem::mlkem768 as libcrux;
use ml_kem::kem::{Decapsulate, Encapsulate, FromSeed, KeyExport};
use pqmote::Secret;
use pqmote::mlkem::{EncapsulationKey, ExpandedKey, MlKem768, ParameterSet};
use pqmote_testkit::SeededRng;

const SEED: [u8; 64] = [1; 64];

type Storage = Secret<{ MlKem768::EXPANDED_KEY_LEN }>;

fn key_generation(criterion: &mut Criterion) {
    let (mut group, mut storage) =
        (criterion.benchmark_group("mlkem768-keygen"), Storage::zeroed());
    group.bench_function("pqmote", |b| {
        b.iter(|| _ = black_box(ExpandedKey::<MlKem768>::from_seed(black_box(&SEED), &mut storage)))
    });
    group.bench_function("ml-kem", |b| {
        b.iter(|| ml_kem::MlKem768::from_seed(&black_box(SEED).into()).1.to_bytes())
    });
    group.bench_function("libcrux", |b| b.iter(|| libcrux::generate_key_pair(black_box(SEED))));
    group.finish();
}

fn encapsulation(criterion: &mut Criterion) {
    let (public, mut rng) = (*libcrux::generate_key_pair(SEED).pk(), SeededRng::new(0));
    let mut group = criterion.benchmark_group("mlkem768-encaps");
    group.bench_function("pqmote", |b| {
        let mut out = [0; MlKem768::CIPHERTEXT_LEN];
        b.iter(|| {
            let key = EncapsulationKey::<MlKem768>::new(black_box(&public)).unwrap();
            black_box(key.encapsulate(&mut rng, &mut out).unwrap()).0
        })
    });
    group.bench_function("ml-kem", |b| {
        b.iter(|| {
            let key = ml_kem::EncapsulationKey::<ml_kem::MlKem768>::new(black_box(&public).into());
            key.unwrap().encapsulate_with_rng(&mut rng)
        })
    });
    group.bench_function("libcrux", |b| {
        b.iter(|| {
            let key = black_box(&public).into();
            assert!(libcrux::validate_public_key(&key));
            libcrux::encapsulate(&key, rng.bytes(32).try_into().unwrap())
        })
    });
    group.finish();
}

fn decapsulation(criterion: &mut Criterion) {
    let mut storage = Storage::zeroed();
    let ours = ExpandedKey::<MlKem768>::from_seed(&SEED, &mut storage);
    let (peer, pair) =
        (ml_kem::MlKem768::from_seed(&SEED.into()).0, libcrux::generate_key_pair(SEED));
    let (ciphertext, shared) = libcrux::encapsulate(pair.public_key(), [2; 32]);
    let bytes = ciphertext.as_slice();
    assert_eq!(ours.decapsulate(bytes).unwrap().expose(), shared);

    let mut group = criterion.benchmark_group("mlkem768-decaps");
    group.bench_function("pqmote", |b| b.iter(|| ours.decapsulate(black_box(bytes))));
    group.bench_function("ml-kem", |b| b.iter(|| peer.decapsulate(black_box(bytes).into())));
    group.bench_function("libcrux", |b| {
        b.iter(|| libcrux::decapsulate(pair.private_key(), black_box(&ciphertext)))
    });
    group.finish();
}

pub fn all(criterion: &mut Criterion) {
    key_generation(criterion);
    encapsulation(criterion);
    decapsulation(criterion);
}
