//! Published test vectors, run on the host.

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use pqmote_testkit::vectors::{cases, files_under};
use serde::de::DeserializeOwned;

use crate::Registry;

/// Runs the files in a folder.
pub type Suite = fn(&Path, Effort) -> Result<Tally>;

/// How many of the slow cases to run. Only LMS has such.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// A few of each parameter set that [`Usual`](Self::Usual) covers.
    Brief,
    /// Those that take seconds.
    Usual,
    /// All, which takes days.
    Slow,
}

/// Counts of outcomes.
#[derive(Debug, Default, Clone, Copy)]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
}

impl Tally {
    pub const SKIPPED: Self = Self { passed: 0, failed: 0, skipped: 1 };

    /// One outcome. A failure is printed under `name`.
    pub fn of(name: impl fmt::Display, outcome: Result<()>) -> Self {
        match outcome {
            Ok(()) => Self { passed: 1, ..Self::default() },
            Err(error) => {
                println!("FAILED {name}: {error:#}");
                Self { failed: 1, ..Self::default() }
            }
        }
    }

    pub fn is_success(self) -> bool {
        self.failed == 0 && self.passed > 0
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            passed: a.passed + b.passed,
            failed: a.failed + b.failed,
            skipped: a.skipped + b.skipped,
        })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

/// Tallies each file under `folder`, and prints a line for it. `run_file` gets its path and the name
/// to report it by, and returns `None` for a file that is not its own.
pub fn each_file(
    folder: &Path,
    mut run_file: impl FnMut(&Path, &str) -> Result<Option<Tally>>,
) -> Result<Tally> {
    let mut tallies = Vec::new();
    for path in files_under(folder)? {
        let file = path.strip_prefix(folder)?.display().to_string();
        tallies.extend(run_file(&path, &file)?.inspect(|tally| println!("{file} ({tally})")));
    }
    Ok(tallies.into_iter().sum())
}

/// As [`each_file`], for the files with this extension.
pub fn each_file_ending(
    extension: &str,
    folder: &Path,
    run_file: impl Fn(&Path, &str) -> Result<Tally>,
) -> Result<Tally> {
    each_file(folder, |path, file| {
        (path.extension() == Some(extension.as_ref())).then(|| run_file(path, file)).transpose()
    })
}

/// Tallies the cases that a reader found in a file, if it knew the file. An error is one failure.
pub fn tally_cases<Case>(
    file: &str,
    cases: Result<Option<Vec<Case>>>,
    run_case: impl Fn(&Case) -> Tally,
) -> Option<Tally> {
    Some(match cases.transpose()? {
        Ok(cases) => cases.iter().map(run_case).sum(),
        Err(error) => Tally::of(file, Err(error)),
    })
}

/// Tallies cases that have no names, each under its number. One that is malformed is one failure.
pub fn tally_numbered<Case>(
    file: &str,
    cases: Result<Vec<Result<Case>>>,
    run_case: impl Fn(&str, &Case) -> Tally,
) -> Tally {
    let outcome = |(number, case)| match (format!("{file}, case {number}"), case) {
        (name, Ok(case)) => run_case(&name, &case),
        (name, Err(error)) => Tally::of(name, Err(error)),
    };
    cases.unwrap_or_else(|error| vec![Err(error)]).into_iter().enumerate().map(outcome).sum()
}

/// Runs a case under a name, and tallies its checks.
pub type Runner<Case> = fn(&str, &Case) -> Tally;

/// For a folder with one JSON file for each parameter set, which gives the file its name.
/// A file of a set that has no runner counts as one skipped case.
pub fn by_set<Case: DeserializeOwned>(
    folder: &Path,
    sets: &[(&str, Runner<Case>)],
) -> Result<Tally> {
    each_file_ending("json", folder, |path, file| {
        let set = sets.iter().find(|(set, _)| path.file_stem() == Some(set.as_ref()));
        Ok(set
            .map_or(Tally::SKIPPED, |(_, runner)| tally_numbered(file, cases::read(path), runner)))
    })
}

/// Each folder that has a suite, in the order of their names.
pub fn suites(registry: Registry) -> Vec<(&'static str, Suite)> {
    let mut suites: Vec<_> =
        registry.schemes().flat_map(|scheme| scheme.vectors).copied().collect();
    suites.sort_by_key(|(folder, _)| *folder);
    suites
}

/// Whether some case ran and none failed. With no `folders`, it runs all that it has a suite for.
pub fn run(registry: Registry, vectors: &Path, folders: &[String], effort: Effort) -> Result<bool> {
    let suites = suites(registry);
    let known: Vec<_> = suites.iter().map(|(folder, _)| *folder).collect();
    let folders: Vec<_> = folders.iter().map(|folder| folder.trim_end_matches('/')).collect();
    for folder in &folders {
        ensure!(
            known.contains(folder),
            "there is no suite for `{folder}`, only for {}",
            known.join(", ")
        );
    }

    let mut tallies = Vec::new();
    for (name, suite) in
        suites.iter().filter(|(name, _)| folders.is_empty() || folders.contains(name))
    {
        let folder = vectors.join(name);
        if folder.is_dir() {
            let tally = suite(&folder, effort)?;
            let is_empty = tally.passed + tally.failed + tally.skipped == 0;
            tallies.push(if is_empty { Tally::SKIPPED } else { tally });
        } else {
            println!("Skipped {name}: {} is not a folder", folder.display());
            tallies.push(Tally::SKIPPED);
        }
    }
    let tally: Tally = tallies.into_iter().sum();
    println!("{tally}");
    Ok(tally.is_success())
}
