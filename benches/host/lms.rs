//! LMS at H10/W4 on one core of the host: beside `hbs-lms`, and with each hash.

use std::hint::black_box;

use criterion::Criterion;
use hbs_lms::{HssParameter, LmotsAlgorithm, LmsAlgorithm, Seed, Sha256_256};
use pqmote::hash::{HashFunction, Sha256};
use pqmote::lms::{Params, VerifyingKey};
use pqmote::prelude::*;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{SeededRng, with_hash};

fn h10w4() -> Params {
    params(&[(10, 4)])
}

/// Messages with their signatures. The work varies with the digest, so benchmarks cycle through 64.
fn signed(mut sign: impl FnMut(u64, &[u8]) -> Vec<u8>) -> Vec<(Vec<u8>, Vec<u8>)> {
    let mut rng = SeededRng::new(1);
    let sample = |index| {
        let message = rng.bytes(32);
        let signature = sign(index, &message);
        (message, signature)
    };
    (0..64).map(sample).collect()
}

fn beside_the_peer(criterion: &mut Criterion) {
    let peer_params =
        [HssParameter::<Sha256_256>::new(LmotsAlgorithm::LmotsW4, LmsAlgorithm::LmsH10)];
    let peer_keygen = |cache| hbs_lms::keygen(&peer_params, &Seed::default(), cache).unwrap();

    let mut group = criterion.benchmark_group("lms-h10w4-keygen");
    group.sample_size(20);
    group.bench_function("pqmote", |b| b.iter(|| TestKey::new(Sha256, h10w4(), 0).public_key()));
    group.bench_function("hbs-lms", |b| {
        b.iter(|| hbs_lms::keygen(&peer_params, &Seed::default(), None))
    });
    group.finish();

    // Each gets room for the whole tree, and loads its key and cache anew for every signature.
    let mut key = TestKey::new(Sha256, h10w4(), 0);
    let public = key.public_key();
    let mut peer_cache = &mut vec![0; 128 * 1024][..];
    let (peer_key, _) = peer_keygen(Some(&mut peer_cache));
    let mut group = criterion.benchmark_group("lms-h10w4-sign");
    group.bench_function("pqmote", |b| b.iter(|| key.sign_at(0, black_box(b"message"))));
    group.bench_function("hbs-lms", |b| {
        b.iter(|| {
            let (key, cache) = (peer_key.as_slice(), Some(&mut peer_cache));
            hbs_lms::sign::<Sha256_256>(black_box(b"message"), key, &mut |_| Ok(()), cache).unwrap()
        });
    });
    group.finish();

    let samples = signed(|index, message| key.sign_at(index, message));
    let mut samples = samples.iter().cycle();
    let mut group = criterion.benchmark_group("lms-h10w4-verify");
    group.bench_function("pqmote", |b| {
        b.iter(|| {
            let (message, signature) = samples.next().unwrap();
            VerifyingKey::hss(Sha256, &public).unwrap().verify(message, signature).unwrap();
        });
    });
    group.bench_function("hbs-lms", |b| {
        b.iter(|| {
            let (message, signature) = samples.next().unwrap();
            hbs_lms::verify::<Sha256_256>(message, signature, &public).unwrap();
        });
    });
}

fn with_other_hashes(criterion: &mut Criterion) {
    use HashFunction::*;
    for (name, function) in [
        ("sha256-192", Sha256_192),
        ("shake256", Shake256),
        ("shake256-192", Shake256_192),
        ("sha3-256", Sha3_256),
        ("ascon-hash256", AsconHash256),
    ] {
        let case = |operation| format!("lms-h10w4-{operation}-{name}");
        with_hash!(function, |hash| {
            criterion.benchmark_group(case("keygen")).sample_size(10).bench_function(
                "pqmote",
                |b| {
                    b.iter(|| TestKey::new(hash, h10w4(), 0).public_key());
                },
            );
            let mut key = TestKey::new(hash, h10w4(), 0);
            let (public, samples) =
                (key.public_key(), signed(|index, message| key.sign_at(index, message)));
            let mut samples = samples.iter().cycle();
            criterion.benchmark_group(case("verify")).bench_function("pqmote", |b| {
                b.iter(|| {
                    let (message, signature) = samples.next().unwrap();
                    VerifyingKey::hss(hash, &public).unwrap().verify(message, signature).unwrap();
                });
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    beside_the_peer(&mut criterion);
    with_other_hashes(&mut criterion);
    criterion.final_summary();
}
