//! The exchanges with reconciliation.
//!
//! The Ding-style vectors hold coefficients. They are turned into messages here, straight from the
//! definition in `docs/ring-lwe.md`, so the library's transform and encoding are checked too.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use pqmote::kex::KeyExchange;
use pqmote_rlwe::hazmat::{DingSamples, replay_ding};
use pqmote_rlwe::research::{Ding, NewHopeUsenix};
use pqmote_testkit::ReplayRng;
use pqmote_testkit::vectors::rlwe::{self, Case};
use rayon::prelude::*;

use pqmote_checks::vectors::{Effort, Tally, each_file_ending, tally_numbered};

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    each_file_ending("json", folder, |path, file| {
        Ok(tally_numbered(file, rlwe::read(path), run_case))
    })
}

fn run_case(name: &str, case: &Case) -> Tally {
    let outcome = match case {
        Case::Usenix(case) => usenix(case),
        Case::Ding(case) => match (case.a.len(), case.q) {
            (1024, 915_641_436_161) => ding::<1024>(case),
            (2048, 3_845_762_179_574_480_897) => ding::<2048>(case),
            _ => return Tally::SKIPPED,
        },
    };
    Tally::of(name, outcome)
}

fn usenix(case: &rlwe::Usenix) -> Result<()> {
    let (mut offer, mut reply) = ([0; NewHopeUsenix::OFFER_LEN], [0; NewHopeUsenix::REPLY_LEN]);
    let (secret, offer) = NewHopeUsenix::offer(&mut ReplayRng(&case.rand_a), &mut offer)?;
    ensure!(offer == case.msg_a, "another offer");
    let (shared, reply) = NewHopeUsenix::reply(offer, &mut ReplayRng(&case.rand_b), &mut reply)?;
    ensure!(reply == case.msg_b, "another reply");
    ensure!(shared.expose() == case.key, "the responder has another key");
    ensure!(NewHopeUsenix::finish(secret, reply)? == shared, "the initiator has another key");
    Ok(())
}

fn ding<const N: usize>(case: &rlwe::Ding) -> Result<()> {
    let a = values(&case.a, case.q).try_into().map_err(|_| anyhow!("`a` has another length"))?;
    let sides = case.sides.each_ref().map(|side| {
        let [s, e, r, f, g, challenge] = side.small.each_ref().map(Vec::as_slice);
        DingSamples { s_e: [s, e], r_f: [r, f], g, challenge }
    });
    let [initiator, responder] = case.sides.each_ref().map(|side| {
        side.published.iter().flat_map(|poly| encode(poly, case.q)).collect::<Vec<_>>()
    });

    let (mut offer, mut reply) = (vec![0; initiator.len()], vec![0; Ding::<N>::REPLY_LEN]);
    let mut bits = [vec![0; N / 8], vec![0; N / 8]];
    replay_ding::<N>(&a, &sides, [&mut offer, &mut reply], bits.each_mut().map(Vec::as_mut_slice));
    ensure!(offer == initiator, "another `x` or `p_a`");
    ensure!(reply.starts_with(&responder), "another `y` or `p_b`");
    ensure!(reply[responder.len()..] == case.hints, "other hints");
    ensure!(bits.iter().all(|bits| *bits == case.key_bits), "other key bits");
    Ok(())
}

/// The polynomial at psi^(2k + 1), for each k.
fn values(coefficients: &[u64], q: u64) -> Vec<u64> {
    let multiply_add =
        |a, b, c| ((u128::from(a) * u128::from(b) + u128::from(c)) % u128::from(q)) as u64;
    let power = |base: u64, exponent: u64| {
        (0..64).rev().fold(1, |result: u64, bit| {
            let factor = if exponent >> bit & 1 == 1 { base } else { 1 };
            multiply_add(multiply_add(result, result, 0), factor, 0)
        })
    };
    let n = coefficients.len() as u64;
    let psi = power(3, (q - 1) / (2 * n));
    let value_at =
        |point| coefficients.iter().rfold(0, |sum, next| multiply_add(sum, point, *next));
    (0..n).into_par_iter().map(|k| value_at(power(psi, 2 * k + 1))).collect()
}

fn encode(coefficients: &[u64], q: u64) -> Vec<u8> {
    let bits_of = |value: u64| (0..=q.ilog2()).map(move |bit| (value >> bit & 1) as u8);
    let bits: Vec<_> = values(coefficients, q).into_iter().flat_map(bits_of).collect();
    bits.chunks(8).map(|eight| eight.iter().rfold(0, |byte, bit| byte << 1 | bit)).collect()
}
