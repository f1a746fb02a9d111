//! SLH-DSA-SHA2-128s on one core of the host, beside the crate `slh-dsa`.

use std::hint::black_box;
use std::time::Duration;

use criterion::Criterion;
use pqmote::sig::{NoRng, Signer, Verifier};
use pqmote::slhdsa::{ParameterSet, Sha2_128s, SigningKey};
use pqmote_testkit::sig::seeded_key;

const MESSAGE: [u8; 32] = [2; 32];

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(4))
        .configure_from_args();
    let ((mut ours, _), mut out) =
        (seeded_key::<SigningKey<Sha2_128s>>(1), [0; Sha2_128s::SIGNATURE_LEN]);
    let theirs = slh_dsa::SigningKey::<slh_dsa::Sha2_128s>::try_from(ours.expose()).unwrap();
    let sign = || theirs.try_sign_with_context(black_box(&MESSAGE), &[], None).unwrap();

    let mut group = criterion.benchmark_group("slhdsa-sha2-128s-sign");
    let key = ours.deterministic();
    group.bench_function("pqmote", |b| {
        b.iter(|| key.sign(black_box(&MESSAGE), &mut NoRng, &mut out).unwrap().len())
    });
    group.bench_function("slh-dsa", |b| b.iter(sign));
    group.finish();

    let (mut group, signature) = (criterion.benchmark_group("slhdsa-sha2-128s-verify"), sign());
    let (bytes, public): (_, &slh_dsa::VerifyingKey<_>) = (signature.to_bytes(), theirs.as_ref());
    group.bench_function("pqmote", |b| {
        b.iter(|| ours.public_key().verify(&MESSAGE, black_box(&bytes)).unwrap())
    });
    group.bench_function("slh-dsa", |b| {
        b.iter(|| public.try_verify_with_context(&MESSAGE, &[], black_box(&signature)).unwrap())
    });
    group.finish();
    criterion.final_summary();
}
