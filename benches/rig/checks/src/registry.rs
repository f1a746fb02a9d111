//! Looking through every scheme.

use anyhow::{Context, Result, ensure};
use pqmote_runner::{OptLevel, Program};

use crate::bench::{ALL, Case, Comparison, EMULATED, M4, TUNED};
use crate::{Scheme, Standing};

/// Each scheme, with the name of its folder.
#[derive(Clone, Copy)]
pub struct Registry(pub &'static [(&'static str, &'static Scheme)]);

impl Registry {
    pub fn schemes(self) -> impl Iterator<Item = &'static Scheme> {
        self.0.iter().map(|(_, scheme)| *scheme)
    }

    pub fn schemes_of(self, standing: Standing) -> impl Iterator<Item = &'static Scheme> {
        self.schemes().filter(move |scheme| scheme.standing == standing)
    }

    pub fn comparisons(self) -> impl Iterator<Item = &'static Comparison> {
        self.schemes().flat_map(|scheme| &scheme.comparison)
    }

    pub fn cases_of(self, standing: Standing) -> impl Iterator<Item = &'static Case> {
        self.schemes_of(standing).flat_map(|scheme| scheme.cases)
    }

    pub fn peer_cases(self) -> impl Iterator<Item = &'static Case> {
        self.comparisons().flat_map(|comparison| comparison.peers).map(|peer| &peer.case)
    }

    pub fn cases(self) -> impl Iterator<Item = &'static Case> {
        self.schemes().flat_map(|scheme| scheme.cases).chain(self.peer_cases())
    }

    /// The cases with `part` in their name, of which there must be one.
    pub fn cases_matching(self, part: &str) -> Result<Vec<&'static Case>> {
        let found: Vec<_> = self.cases().filter(|case| case.name.contains(part)).collect();
        ensure!(!found.is_empty(), "no case has `{part}` in its name; there are {}", self.names());
        Ok(found)
    }

    /// The first profile of a case.
    pub fn case(self, name: &str) -> Result<&'static Case> {
        let found = self.cases().find(|case| case.name == name);
        found.with_context(|| format!("no case is named `{name}`; there are {}", self.names()))
    }

    fn names(self) -> String {
        let mut names: Vec<_> = self.cases().map(|case| case.name).collect();
        names.dedup();
        names.join(", ")
    }

    /// The boards for which the docs have a case's figures.
    pub fn reported_on(self, case: &Case) -> &'static [&'static str] {
        let is_it = |other: &Case| other.name == case.name;
        match () {
            () if !matches!(case.opt, OptLevel::Speed | OptLevel::Size) => M4,
            () if self.peer_cases().any(is_it) => TUNED,
            () if self.cases_of(Standing::Research).any(is_it) => ALL,
            () => EMULATED,
        }
    }

    /// Every program for a chip that a scheme declares. Some come more than once.
    pub fn programs(self) -> impl Iterator<Item = Program> {
        let others = self.schemes().flat_map(|it| it.timing.programs().chain(it.programs.to_vec()));
        self.cases().map(|case| case.program).chain(others)
    }
}
