//! ML-DSA on the emulated boards, against the host and the published vectors.

use anyhow::{Context, Result, bail};
use pqmote::mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet, SeedKey, VerifyingKey};
use pqmote_checks::answers::{self, Answer};
use pqmote_checks::boards::with_m33;
use pqmote_runner::{OptLevel, Program, program};
use pqmote_runtime::inputs::{KeyGeneration, Signing, Verification};
use pqmote_testkit::sig::seeded_key;
use pqmote_testkit::vectors::files_under;
use pqmote_testkit::vectors::mldsa::{self, Case, Input, Randomness, Signed};

use super::cases::{Hedged, expanded_key};
use super::inputs::{KnownAnswer, Set, Task};
use super::vectors::mu;

pub const PROGRAM: Program = program!("mldsa-known-answers", "chip/answers", harness::run(check));

/// ML-DSA-87's keys and signatures do not fit in this much RAM beside the stack that makes them.
const SMALL_RAM: u32 = 16 * 1024;

/// Every key and every verdict. Signing is slow, so Cortex-M4 makes every
/// fifth signature, and the others every nineteenth.
pub fn known_answers() -> Result<()> {
    check(|board, number| number.is_multiple_of(if board == "qemu-m4" { 5 } else { 19 }))
}

pub fn every_signature() -> Result<()> {
    check(|_, _| true)
}

fn check(signs: fn(&str, usize) -> bool) -> Result<()> {
    let all = answers()?;
    for board in with_m33() {
        let mut signatures = 0..;
        let runs = |answer: &&Answer| match answer.sample.read() {
            Some(KnownAnswer {
                set: Set::MlDsa87,
                task: Task::Generate { .. } | Task::SignMu { .. },
            }) if board.ram.len <= SMALL_RAM => false,
            Some(KnownAnswer { task: Task::SignMu { .. }, .. }) => {
                signatures.next().is_some_and(|number| signs(board.name, number))
            }
            _ => true,
        };
        let chosen: Vec<_> = all.iter().filter(runs).cloned().collect();
        answers::check(board, PROGRAM, OptLevel::Size, &chosen)?;
    }
    Ok(())
}

fn answers() -> Result<Vec<Answer>> {
    let mut cases = vec![on_host::<MlDsa44>()?, on_host::<MlDsa65>()?, on_host::<MlDsa87>()?];
    if let Some(folder) = pqmote_checks::published::find("ml-dsa") {
        for path in files_under(&folder)? {
            cases.extend(mldsa::read(&path)?.into_iter().flatten());
        }
    }
    let mut answers = Vec::new();
    for case in &cases {
        answers.extend(match case.set.as_str() {
            MlDsa44::NAME => answers_of::<MlDsa44>(Set::MlDsa44, case)?,
            MlDsa65::NAME => answers_of::<MlDsa65>(Set::MlDsa65, case)?,
            MlDsa87::NAME => answers_of::<MlDsa87>(Set::MlDsa87, case)?,
            other => bail!("{other} is not a set of ML-DSA"),
        });
    }
    Ok(answers)
}

/// A case for machines that have no vectors.
fn on_host<P: ParameterSet>() -> Result<Case> {
    let (key, public) = seeded_key::<SeedKey<P>>(0);
    let Hedged { key: expanded, message, random, signature } =
        Hedged::new::<P>(expanded_key::<P>(0), 0)?;
    let input = Input::Pure { message, context: Vec::new() };
    Ok(Case {
        name: format!("the host's {}", P::NAME),
        set: P::NAME.into(),
        seed: Some(key.expose_seed().into()),
        expanded: Some(expanded),
        public_key: Some(public),
        signed: Some(Signed { input, signature, randomness: Some(Randomness::Hedged(random)) }),
        is_bad: false,
    })
}

fn answers_of<P: ParameterSet>(set: Set, case: &Case) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    let mut add = |task: Task<'_>, refusal| {
        answers.push(Answer::new(KnownAnswer { set, task }, refusal).of_case(&case.name))
    };
    if let (Some(random), Some(key)) = (&case.seed, &case.expanded) {
        let input = KeyGeneration { random, key };
        add(Task::Generate { input }, case.is_bad.then_some("OtherResult"));
    }
    let Some(Signed { input, signature, randomness }) = &case.signed else { return Ok(answers) };

    if let Some(randomness) = randomness {
        let key = &match &case.expanded {
            Some(expanded) => expanded.clone(),
            None => {
                let seed = case.seed.as_deref().context("a case has no private key")?;
                SeedKey::<P>::from_seed(seed.try_into()?).expanded_key().expose().into()
            }
        };
        let mu = mu(&ExpandedKey::<P>::new(key)?.key_hash(), input)?;
        let random = if let Randomness::Hedged(bytes) = randomness { &bytes[..] } else { &[] };
        add(
            Task::SignMu { input: Signing { key, message: mu.as_bytes(), random, signature } },
            None,
        );
    }
    if let Some(key) = &case.public_key {
        let refusal = case.is_bad.then_some("Verify");
        if let Input::Pure { message, context } = input {
            add(Task::Verify { context, input: Verification { key, message, signature } }, refusal);
        } else {
            let mu = mu(&VerifyingKey::<P>::new(key)?.key_hash(), input)?;
            let input = Verification { key, message: mu.as_bytes(), signature };
            add(Task::VerifyMu { input }, refusal);
        }
    }
    Ok(answers)
}
