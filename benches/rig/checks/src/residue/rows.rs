//! What a scheme declares for the check of dead stacks, and the programs that come of it.

use anyhow::{Context, Result};
use pqmote_kex::KeyExchange;
use pqmote_runner::{Code, Program, code};
use pqmote_runtime::residue::MESSAGE;
use pqmote_sig::Signer;
use pqmote_testkit::{ReplayRng, SeededRng};

use crate::Registry;
use crate::exchange::Transcript;

/// Some public operations on secrets.
#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub group: Group,
    /// A `pqmote_runtime::residue::Scenario`. `W` is the machine's `Watch`. All the rows of a
    /// scheme have the same modules.
    pub calls: Code,
    /// Every secret comes from the generator. Lengths and messages do not.
    pub scenario: fn(&mut SeededRng) -> Result<Scenario>,
}

/// The rows that make one program.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    /// Those that fit 16 KB of RAM.
    Small,
    /// With those, each kind of operation once.
    Large,
    /// The other parameter sets, hashes and cipher suites.
    More,
    /// What no chip has, or takes long under an emulator.
    Host,
}

/// A row's input, and the secrets to search for.
#[derive(Clone)]
pub struct Scenario {
    pub seed: Vec<u8>,
    pub random: Vec<u8>,
    pub expected: Vec<u8>,
    pub secrets: Vec<(&'static str, Vec<u8>)>,
}

impl Scenario {
    pub fn new(seed: &[u8], random: &[u8], expected: &[u8]) -> Self {
        let [seed, random, expected] = [seed, random, expected].map(Vec::from);
        Self { seed, random, expected, secrets: Vec::new() }
    }

    /// No piece of these may stay on the stack.
    pub fn hiding(mut self, secrets: &[(&'static str, &[u8])]) -> Self {
        self.secrets.extend(secrets.iter().map(|(name, secret)| (*name, secret.to_vec())));
        self
    }
}

/// Its calls must fail.
pub(super) const CONTROLS: Row =
    Row::new("controls", Group::Small, code!("", residue::controls::<W>), |rng| {
        let secret = rng.bytes(32);
        Ok(Scenario::new(&secret, &[], &[]).hiding(&[("secret", &secret)]))
    });

impl Row {
    pub const fn new(
        name: &'static str,
        group: Group,
        calls: Code,
        scenario: fn(&mut SeededRng) -> Result<Scenario>,
    ) -> Self {
        Self { name, group, calls, scenario }
    }
}

/// The controls, and then each scheme's rows in these groups.
pub(super) fn by_scheme(registry: Registry, groups: &[Group]) -> Vec<Vec<Row>> {
    let chosen =
        |rows: &[Row]| rows.iter().filter(|it| groups.contains(&it.group)).copied().collect();
    let rows = registry.schemes().map(|scheme| chosen(scheme.residue));
    [vec![CONTROLS]].into_iter().chain(rows).filter(|rows| !rows.is_empty()).collect()
}

/// The program that finds each of these rows by its name.
pub(super) fn program(name: &'static str, rows: &[Vec<Row>]) -> Result<Program> {
    let mut find = "None::<Scenario>".to_owned();
    for rows in rows {
        let arm = |row: &Row| {
            format!("b{:?} => Some(({}) as Scenario),\n", row.name, row.calls.expression)
        };
        let arms: String = rows.iter().map(arm).collect();
        find += &format!(
            ".or({})",
            rows[0].calls.source_with(&format!("match name {{\n{arms}_ => None }}"))?
        );
    }
    let main =
        format!("use residue::{{Machine as W, Scenario}};\nresidue::watch_each(|name| {find})");
    Ok(Program::joined(name, main).with("every-scheme,protocols,tls"))
}

/// The scenario for `pqmote_runtime::residue::exchange`.
pub fn exchange<K: KeyExchange>(rng: &mut SeededRng) -> Result<Scenario> {
    let Transcript { initiators_random: first, responders_random: second, shared, .. } =
        Transcript::record::<K>(rng, [128; 2])?;
    Ok(Scenario::new(&first, &second, &shared).hiding(&[
        ("initiator's key", &first),
        ("responder's key", &second),
        ("shared secret", &shared),
    ]))
}

/// The signature that `pqmote_runtime::residue::sign` must make.
pub fn signature(key: &mut impl Signer, random: &[u8]) -> Result<Vec<u8>> {
    let mut out = vec![0; key.max_signature_len()];
    Ok(key.sign(MESSAGE, &mut ReplayRng(random), &mut out).ok().context("no signature")?.into())
}
