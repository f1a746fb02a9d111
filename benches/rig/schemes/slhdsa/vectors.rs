//! NIST's ACVP cases, of the internal interface.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pqmote::slhdsa::{ParameterSet, SigningKey, VerifyingKey};
use pqmote_checks::vectors::{Effort, Tally, each_file_ending};
use pqmote_runner::project::read;
use pqmote_testkit::ReplayRng;
use rayon::prelude::*;
use serde_json::Value;

use super::for_each_set;

type Check = fn(&Value) -> Result<()>;

pub fn run(folder: &Path, _: Effort) -> Result<Tally> {
    let sets: [(&str, Check); 12] = for_each_set!((P::NAME, check::<P>));
    each_file_ending("json", folder, |path, file| {
        let (document, mut cases): (Value, _) = (serde_json::from_slice(&read(path)?)?, Vec::new());
        for group in document["testGroups"].as_array().context("it has no groups")? {
            let set = sets
                .iter()
                .find(|(name, _)| group["parameterSet"] == *name)
                .context("an unknown set")?;
            let is_internal = group.get("signatureInterface").is_none_or(|it| it == "internal");
            cases.extend(
                group["tests"]
                    .as_array()
                    .context("a group has no cases")?
                    .iter()
                    .map(|it| (set, is_internal, it)),
            );
        }
        let tally = |((name, check), is_internal, case): (&(&str, Check), bool, &Value)| {
            match is_internal {
                true => Tally::of(format!("{file}, {name}, {}", case["tcId"]), check(case)),
                false => Tally::SKIPPED,
            }
        };
        Ok(cases.into_par_iter().map(tally).collect::<Vec<_>>().into_iter().sum())
    })
}

fn check<P: ParameterSet>(case: &Value) -> Result<()> {
    let field = |name: &str| {
        anyhow::Ok(hex::decode(case[name].as_str().with_context(|| format!("it has no {name}"))?)?)
    };
    if let Some(is_valid) = case["testPassed"].as_bool() {
        let verdict = VerifyingKey::<P>::new(&field("pk")?)?
            .verify_internal(&field("message")?, &field("signature")?);
        ensure!(verdict.is_ok() == is_valid, "the verdict is {verdict:?}");
    } else if let Ok(signature) = field("signature") {
        let (mut key, random) = (
            SigningKey::<P>::from_bytes(&field("sk")?)?,
            field("additionalRandomness").unwrap_or_default(),
        );
        if random.is_empty() {
            key.deterministic();
        }
        let (message, out) = (field("message")?, &mut vec![0; P::SIGNATURE_LEN]);
        ensure!(
            key.sign_internal(&message, &mut ReplayRng(&random), out)? == signature,
            "another signature"
        );
        key.public_key().verify_internal(&message, &signature)?;
    } else {
        let seeds = [field("skSeed")?, field("skPrf")?, field("pkSeed")?].concat();
        let key = SigningKey::<P>::generate(&mut ReplayRng(&seeds))?;
        ensure!(
            key.expose() == field("sk")? && key.public_key().as_bytes() == field("pk")?,
            "another key"
        );
    }
    Ok(())
}
