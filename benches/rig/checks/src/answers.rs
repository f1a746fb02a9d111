//! Known answers on the emulated boards.

use anyhow::{Result, ensure};
use pqmote_boards::Board;
use pqmote_runner::{Firmware, OptLevel, Program, Sample};
use pqmote_runtime::input::Input;

/// An input, and the verdict that a chip must give on it.
#[derive(Clone)]
pub struct Answer {
    pub sample: Sample,
    /// How the reason starts, if it must be refused.
    pub refusal: Option<&'static str>,
    /// The published case that it comes from.
    origin: Option<String>,
}

impl Answer {
    pub fn new<'a>(input: impl Input<'a>, refusal: Option<&'static str>) -> Self {
        Self { sample: Sample::of(input), refusal, origin: None }
    }

    pub fn of_case(self, name: &str) -> Self {
        Self { origin: Some(name.into()), ..self }
    }
}

impl From<Sample> for Answer {
    /// One that must be accepted.
    fn from(sample: Sample) -> Self {
        Self { sample, refusal: None, origin: None }
    }
}

/// Fails unless `program` gives each of these answers on `board`.
pub fn check(
    board: &'static Board,
    program: Program,
    opt: OptLevel,
    answers: &[Answer],
) -> Result<()> {
    let place = format!("{} on {}", program.name, board.name);
    ensure!(!answers.is_empty(), "{place}: there is no case");
    let samples: Vec<_> = answers.iter().map(|answer| answer.sample.clone()).collect();
    let outcomes = Firmware::build(board, program, opt)?.run(&samples)?;
    for (number, (Answer { refusal, origin, .. }, outcome)) in
        answers.iter().zip(&outcomes).enumerate()
    {
        let agrees = match (refusal, &outcome.refusal) {
            (Some(expected), Some(why)) => why.starts_with(expected),
            (expected, why) => expected.is_none() && why.is_none(),
        };
        let case = origin.clone().unwrap_or_else(|| format!("case {number}"));
        ensure!(agrees, "{place}, {case}: the refusal should be {refusal:?}: {outcome:?}");
    }
    let stack = outcomes.iter().map(|outcome| outcome.stack).max().unwrap_or_default();
    println!("{place}: {} cases agree, in {stack} bytes of stack", answers.len());
    Ok(())
}
