//! `cargo xtask test`: every check that CI runs. A failed step does not stop the others.

mod examples;
mod features;
mod manual;
mod openssl;
mod outside;
mod packages;
mod softhsm;
pub mod source;
mod steps;

use std::sync::RwLock;
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use pqmote_checks::{Skipped, Step, UseOfCommand, published};

use self::steps::{PROBE_RS, QUICK};

#[derive(clap::Args)]
pub struct Options {
    /// Run only the steps whose name contains this
    #[arg(value_name = "SUBSTRING", conflicts_with = "quick")]
    pub only: Option<String>,
    /// Run only a few steps that cover every scheme, the command and each emulated board
    #[arg(long)]
    quick: bool,
    /// Fail if a step is skipped, as one is without the published vectors
    #[arg(long)]
    strict: bool,
}

impl Options {
    fn selects(&self, step: &Step) -> bool {
        match self.only.as_deref() {
            None | Some("") if self.quick => QUICK.contains(&step.name),
            None | Some("") => !step.is_too_slow_for_ci,
            Some(part) => step.name.contains(part),
        }
    }
}

fn step_names() -> impl Iterator<Item = &'static str> {
    steps::all().into_iter().map(|step| step.name)
}

/// Whether the chosen steps all passed.
pub fn run(options: &Options) -> Result<bool> {
    let (strict, chosen) =
        (options.strict, steps::all().into_iter().filter(|it| options.selects(it)));
    let trial = |step: Step| Trial::ignorable_test(step.name, move || run_step(step, strict));
    let trials: Vec<_> = chosen.map(trial).collect();
    ensure!(
        !trials.is_empty(),
        "no step has `{}` in its name; there are {}",
        options.only.as_deref().unwrap_or_default(),
        Vec::from_iter(step_names()).join(", ")
    );
    // Steps wait for each other's builds, and the one more keeps the cores busy meanwhile.
    let test_threads = Some(thread::available_parallelism()?.get().min(4) + 1);
    let conclusion =
        libtest_mimic::run(&Arguments { test_threads, ..Arguments::default() }, trials);
    Ok(conclusion.num_passed > 0 && !conclusion.has_failed())
}

fn run_step(step: Step, strict: bool) -> Result<Completion, Failed> {
    static COMMAND: RwLock<()> = RwLock::new(());
    let _shared = (step.command == UseOfCommand::Shared).then(|| COMMAND.read());
    let _exclusive = (step.command == UseOfCommand::Exclusive).then(|| COMMAND.write());
    println!("== {}", step.name);
    let (start, outcome) = (Instant::now(), (step.run)());
    println!("== {} took {} s", step.name, start.elapsed().as_secs());
    verdict(outcome, &published::take_missed(), strict && step.name != PROBE_RS)
}

/// A step that passed without some of its vectors counts as skipped.
fn verdict(outcome: Result<()>, missed: &[String], strict: bool) -> Result<Completion, Failed> {
    let why = match outcome {
        Err(error) if error.is::<Skipped>() => error.to_string(),
        Err(error) => return Err(format!("{error:#}").into()),
        Ok(()) if missed.is_empty() => return Ok(Completion::Completed),
        Ok(()) => format!("PQMOTE_VECTORS has no {}", missed.join(", ")),
    };
    match strict {
        true => Err(format!("skipped, which --strict does not allow: {why}").into()),
        false => Ok(Completion::ignored_with(format!("skipped: {why}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_vectors_make_a_skip_and_hide_no_failure() {
        assert!(published::find("no such scheme").is_none());
        let missed = published::take_missed();
        assert!(matches!(verdict(Ok(()), &missed, false), Ok(Completion::Ignored { .. })));
        assert!(verdict(Ok(()), &missed, true).is_err());
        assert!(verdict(Err(anyhow::anyhow!("wrong")), &missed, false).is_err());
        assert!(matches!(
            verdict(Ok(()), &published::take_missed(), true),
            Ok(Completion::Completed)
        ));
    }

    #[test]
    fn only_a_strict_run_fails_on_a_missing_tool() {
        let missing = || Err(anyhow::Error::msg(Skipped("no tool")));
        assert!(matches!(verdict(missing(), &[], false), Ok(Completion::Ignored { .. })));
        assert!(verdict(missing(), &[], true).is_err());
    }

    #[test]
    fn every_quick_step_exists() {
        assert!(QUICK.iter().all(|quick| step_names().any(|name| name == *quick)));
    }
}
