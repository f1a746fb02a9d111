//! Folders with one JSON file for each parameter set, which gives the file its name.

use std::path::Path;

use anyhow::Result;
use pqmote_testkit::vectors::{cases, files_under};
use serde::de::DeserializeOwned;

use super::Tally;

/// Runs a case under a name, and tallies its checks.
pub(super) type Runner<Case> = fn(&str, &Case) -> Tally;

/// A file of a set that has no runner counts as one skipped case.
pub(super) fn run<Case: DeserializeOwned>(
    folder: &Path,
    sets: &[(&str, Runner<Case>)],
) -> Result<Tally> {
    let run_file = |path: &Path| {
        let file = path.strip_prefix(folder)?.display();
        let tally = match sets.iter().find(|(set, _)| path.file_stem() == Some(set.as_ref())) {
            Some((_, runner)) => {
                let cases = cases::read(path).unwrap_or_else(|error| vec![Err(error)]);
                let outcome = |(number, case)| match (format!("{file}, case {number}"), case) {
                    (name, Ok(case)) => runner(&name, &case),
                    (name, Err(error)) => Tally::of(name, Err(error)),
                };
                cases.into_iter().enumerate().map(outcome).sum()
            }
            None => Tally::SKIPPED,
        };
        println!("{file} ({tally})");
        Ok(tally)
    };
    let files = files_under(folder)?;
    let is_json = |path: &&std::path::PathBuf| path.extension() == Some("json".as_ref());
    files.iter().filter(is_json).map(|path| run_file(path)).sum()
}
