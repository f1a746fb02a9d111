//! ML-DSA on the emulated boards, against the host and the published vectors.

use anyhow::{Result, bail, ensure};
use pqmote::mldsa::{ExpandedKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet, SeedKey, VerifyingKey};
use pqmote_testkit::vectors::files_under;
use pqmote_testkit::vectors::mldsa::{self, Case, Input, Randomness, Signed};

use super::emulated;
use crate::bench::mldsa::{key, signing};
use crate::conformance::mldsa::mu;
use crate::firmware::{Firmware, OptLevel, Sample};

/// ML-DSA-87's keys and signatures do not fit in this much RAM beside the stack that makes them.
const SMALL_RAM: u32 = 16 * 1024;

/// A sample for the `mldsa-known-answers` program.
struct Answer {
    name: String,
    sample: Sample,
    refusal: Option<&'static str>,
}

/// Every key and every verdict. Signing is slow, so the core with kernels of its own makes every
/// fifth signature, and the others every nineteenth.
pub fn known_answers() -> Result<()> {
    check(|board, number| number.is_multiple_of(if board == "qemu-m4" { 5 } else { 19 }))
}

pub fn every_signature() -> Result<()> {
    check(|_, _| true)
}

fn check(signs: fn(&str, usize) -> bool) -> Result<()> {
    let answers = answers()?;
    for board in emulated() {
        let mut signatures = 0..;
        let runs = |answer: &&Answer| match answer.sample[0][..] {
            [b'g' | b's', b'8', b'7'] if board.ram.len <= SMALL_RAM => false,
            [b's', ..] => signatures.next().is_some_and(|number| signs(board.name, number)),
            _ => true,
        };
        let chosen: Vec<_> = answers.iter().filter(runs).collect();
        let samples: Vec<_> = chosen.iter().map(|answer| answer.sample.clone()).collect();
        let firmware = Firmware::build(board, "mldsa-known-answers", OptLevel::Size)?;
        for (Answer { name, refusal, .. }, outcome) in chosen.iter().zip(firmware.run(&samples)?) {
            ensure!(outcome.refusal.as_deref() == *refusal, "{}, {name}: {outcome:?}", board.name);
        }
        let count = |tasks: &[u8]| samples.iter().filter(|s| tasks.contains(&s[0][0])).count();
        println!(
            "{}: {} ML-DSA keys, {} signatures and {} verdicts agree",
            board.name,
            count(b"g"),
            count(b"s"),
            count(b"vm")
        );
    }
    Ok(())
}

fn answers() -> Result<Vec<Answer>> {
    let mut cases = vec![on_host::<MlDsa44>()?, on_host::<MlDsa65>()?, on_host::<MlDsa87>()?];
    if let Some(folder) = super::published::find("ml-dsa") {
        for path in files_under(&folder)? {
            let named =
                |case: Case| Case { name: format!("{}, {}", path.display(), case.name), ..case };
            cases.extend(mldsa::read(&path)?.into_iter().flatten().map(named));
        }
    }
    let mut answers = Vec::new();
    for case in &cases {
        answers.extend(match case.set.as_str() {
            MlDsa44::NAME => answers_of::<MlDsa44>(case)?,
            MlDsa65::NAME => answers_of::<MlDsa65>(case)?,
            MlDsa87::NAME => answers_of::<MlDsa87>(case)?,
            other => bail!("{other} is not a set of ML-DSA"),
        });
    }
    Ok(answers)
}

/// A case for machines that have no vectors.
fn on_host<P: ParameterSet>() -> Result<Case> {
    let key = key::<P>(0)?;
    let [expanded, message, random, signature] = signing::<P>(key.expanded_key().expose(), 0)?;
    let input = Input::Pure { message, context: Vec::new() };
    Ok(Case {
        name: format!("the host's {}", P::NAME),
        set: P::NAME.into(),
        seed: Some(key.expose_seed().into()),
        expanded: Some(expanded),
        public_key: Some(key.public_key().as_bytes().into()),
        signed: Some(Signed { input, signature, randomness: Some(Randomness::Hedged(random)) }),
        is_bad: false,
    })
}

/// The chips have none of the hashes of HashML-DSA, so but for plain verifying, they start from μ.
fn answers_of<P: ParameterSet>(case: &Case) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    let mut add = |operation: char, fields: [&[u8]; 4], refusal| {
        let task = format!("{operation}{}", P::NAME.trim_start_matches("ML-DSA-"));
        let sample = [task.as_bytes()].into_iter().chain(fields).map(Vec::from).collect();
        answers.push(Answer { name: format!("{} ({task})", case.name), sample, refusal });
    };
    if let (Some(seed), Some(expanded)) = (&case.seed, &case.expanded) {
        add('g', [seed, expanded, &[], &[]], case.is_bad.then_some("OtherResult"));
    }
    let Some(Signed { input, signature, randomness }) = &case.signed else { return Ok(answers) };

    if let Some(randomness) = randomness {
        let expanded = match (&case.expanded, &case.seed) {
            (Some(expanded), _) => expanded.clone(),
            (_, Some(seed)) => {
                SeedKey::<P>::from_seed(seed[..].try_into()?).expanded_key().expose().into()
            }
            _ => bail!("{} has no private key", case.name),
        };
        let mu = mu(&ExpandedKey::<P>::new(&expanded)?.key_hash(), input)?;
        let random = if let Randomness::Hedged(bytes) = randomness { &bytes[..] } else { &[] };
        add('s', [&expanded, mu.as_bytes(), random, signature], None);
    }
    if let Some(key) = &case.public_key {
        let refusal = case.is_bad.then_some("Verify");
        if let Input::Pure { message, context } = input {
            add('v', [key, message, context, signature], refusal);
        } else {
            let mu = mu(&VerifyingKey::<P>::new(key)?.key_hash(), input)?;
            add('m', [key, mu.as_bytes(), &[], signature], refusal);
        }
    }
    Ok(answers)
}
