//! The cases, their budgets and their inputs.

use anyhow::Result;
use pqmote::slhdsa::{
    ParameterSet, Sha2_128f, Sha2_128s, Sha2_192s, Sha2_256s, Shake128s, SigningKey,
};
use pqmote_checks::answers::{self, Answer};
use pqmote_checks::bench::{Budget, Case, Samples, TUNED};
use pqmote_checks::boards;
use pqmote_checks::signature::Signed;
use pqmote_runner::{OptLevel, Program, Sample, program};
use pqmote_runtime::inputs::{KeyGeneration, Verification};
use pqmote_testkit::{ReplayRng, SeededRng};
use rayon::prelude::*;

const VERIFY: Case = Case::new(
    program!(
        "slhdsa-sha2-128s-verify",
        "chip/operations",
        harness::run(verify::<slhdsa::Sha2_128s>)
    ),
    || {
        let sample = |seed| Ok(Signed::seeded::<SigningKey<Sha2_128s>>(seed)?.verification());
        (0..16).into_par_iter().map(sample).collect::<Result<_>>().map(Samples::mean_of)
    },
);

pub const GENERATE: Case = Case::new(
    program!("slhdsa-sha2-128f-keygen", "chip/operations", harness::run(generate)),
    || {
        Samples::seeded(2, |seed| {
            let random = &SeededRng::new(seed).bytes(48);
            let key = SigningKey::<Sha2_128f>::generate(&mut ReplayRng(random))?;
            Ok(Sample::of(KeyGeneration { random, key: key.public_key().as_bytes() }))
        })
    },
);

/// It is linked to be disassembled.
pub const SIGN: Program = program!("slhdsa-sha2-128f-sign", "chip/operations", harness::run(sign));

/// One set of each kind of chain and hash, which it tells by the signature's length.
pub const FAMILIES: Program =
    program!("slhdsa-families", "chip/operations", harness::run(verify_any));

pub const CASES: &[Case] = &[
    VERIFY
        .built_for_size()
        .on(&["qemu-m0", "qemu-m4", "qemu-rv32"])
        .within(&[Budget::in_cycles([4_500_000, 1_024, 5_200])]),
    GENERATE,
];

pub fn known_answers() -> Result<()> {
    let all = [
        answers::<Sha2_128s>()?,
        answers::<Sha2_192s>()?,
        answers::<Sha2_256s>()?,
        answers::<Shake128s>()?,
    ]
    .concat();
    boards::all_of(TUNED)
        .try_for_each(|board| answers::check(board, FAMILIES, OptLevel::Size, &all))
}

fn answers<P: ParameterSet>() -> Result<Vec<Answer>> {
    let Signed { key, message, signature } = &Signed::seeded::<SigningKey<P>>(0)?;
    let answer = |message, refusal| Answer::new(Verification { key, message, signature }, refusal);
    Ok(vec![answer(message, None), answer(b"other", Some("Mismatch"))])
}
