//! What each public operation on secrets leaves on the stack, with no wrapper around it.
//!
//! Each [`Row`] makes its calls with two different sets of secrets. Three things are checked:
//!
//! - No piece of a secret is there.
//! - The two stacks are the same. A byte that differs depends on the secrets, in whatever form.
//! - The deepest bytes are the wipe's zeros. So a wipe that is too short fails even if what it missed
//!   happens to be harmless in this build.

mod rows;

use std::collections::HashSet;
use std::io::{Seek, Write};

use anyhow::{Context, Result, bail, ensure};
use pqmote_boards::Board;
use pqmote_runner::{Firmware, OptLevel, Program, Sample, package};
use pqmote_runtime::residue::{Secrets, Watched};
use pqmote_testkit::SeededRng;
use rayon::prelude::*;

use self::rows::CONTROLS;
pub use self::rows::{Group, Row, Scenario, exchange, signature};
use crate::boards::{emulated, named};
use crate::{Registry, Skipped};

/// A row's name, and its scenario for one seed.
type Run = (&'static str, Scenario);

const EVERY_GROUP: [Group; 4] = [Group::Small, Group::Large, Group::More, Group::Host];
const CI_BOARD: &str = "qemu-m4";
const CI_LEVELS: [OptLevel; 2] = [OptLevel::Size, OptLevel::Speed];
const CI_GROUPS: [Group; 2] = [Group::Small, Group::Large];

/// This many bytes in a row count as a copy of a secret.
const PIECE_LEN: usize = 16;

/// The shortest wipe.
const ZEROS_LEN: usize = 32;

/// On other hosts than x86-64, the wipe calls `memset`, whose frame lies beneath the zeros.
const MEMSET_FRAME: usize = if cfg!(target_arch = "x86_64") { 0 } else { 128 };

pub fn check(registry: Registry) -> Result<()> {
    let board = named(CI_BOARD)?;
    all_of(CI_LEVELS.map(|opt| on_chip(registry, board, opt, &CI_GROUPS)))
}

pub fn check_other_builds(registry: Registry) -> Result<()> {
    let levels = [OptLevel::Size, OptLevel::Speed, OptLevel::Smallest, OptLevel::SpeedWithoutLto];
    let builds = emulated().flat_map(|board| levels.map(|opt| (board, opt)));
    all_of(builds.map(|(board, opt)| {
        let groups: &[_] = match board.name {
            _ if board.ram.len <= 16 << 10 => &[Group::Small],
            CI_BOARD if CI_LEVELS.contains(&opt) => &[Group::More],
            _ => &[Group::Small, Group::Large, Group::More],
        };
        on_chip(registry, board, opt, groups)
    }))
}

/// The program with every row, which only a host can run.
pub fn host_program(registry: Registry) -> Result<Program> {
    rows::program("stack-residue", &rows::by_scheme(registry, &EVERY_GROUP))
}

fn all_of(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let errors: Vec<_> =
        outcomes.into_iter().filter_map(|it| Some(format!("{:#}", it.err()?))).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(())
}

fn on_chip(
    registry: Registry,
    board: &'static Board,
    opt: OptLevel,
    groups: &[Group],
) -> Result<()> {
    let program = |&group| {
        let name = match group {
            Group::Small => "stack-residue-small",
            Group::Large => "stack-residue-large",
            Group::More | Group::Host => "stack-residue-more",
        };
        rows::program(name, &rows::by_scheme(registry, &[group]))
    };
    let programs: Vec<_> = groups.iter().map(program).collect::<Result<_>>()?;
    let built = Firmware::build_all(board, &programs, opt)?;
    all_of(groups.iter().zip(programs).zip(built).map(|((&group, program), firmware)| {
        let title = format!("{} on {} at opt-level {}", program.name, board.name, opt.name());
        let runs = [runs(registry, &[group], 1)?, runs(registry, &[group], 2)?];
        // A boot for each, so that the addresses on the stack are the same.
        let logs = runs.par_iter().map(|it| firmware.log(&samples(it)));
        judge(&title, &runs.concat(), &logs.collect::<Result<Vec<_>>>()?.concat(), 0)
    }))
}

/// Falcon's signer runs nowhere else. `profile` is one of `benches/rig/programs`.
pub fn check_host(registry: Registry, profile: &str) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), Skipped("only Linux shows a process its dead stack"));
    let all = [runs(registry, &EVERY_GROUP, 1)?, runs(registry, &EVERY_GROUP, 2)?].concat();
    let mut input = tempfile::tempfile()?;
    samples(&all).iter().try_for_each(|sample| input.write_all(sample.as_bytes()))?;
    input.rewind()?;
    let mut run = package::for_host(host_program(registry)?, &format!("run --profile {profile}"))?;
    let output = run.stdin(input).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let log: Vec<_> = String::from_utf8(output.stdout)?.lines().map(String::from).collect();
    judge(&format!("this host, in the {profile} profile"), &all, &log, MEMSET_FRAME)
}

fn runs(registry: Registry, groups: &[Group], seed: u64) -> Result<Vec<Run>> {
    let (rows, rng) = (rows::by_scheme(registry, groups).concat(), &mut SeededRng::new(seed));
    rows.iter().map(|row| Ok((row.name, (row.scenario)(rng)?))).collect()
}

fn samples(runs: &[Run]) -> Vec<Sample> {
    let sample = |(name, Scenario { seed, random, expected, .. }): &Run| {
        Sample::of(Watched { name: name.as_bytes(), secrets: Secrets { seed, random, expected } })
    };
    runs.iter().map(sample).collect()
}

/// `scenarios` are those of one seed and then those of another, and so is `log`.
fn judge(title: &str, scenarios: &[Run], log: &[String], wipes_frame: usize) -> Result<()> {
    let logs = log.split_inclusive(|line| line == "end");
    let runs: Vec<_> = scenarios.iter().zip(logs.map(calls)).collect();
    ensure!(runs.len() == scenarios.len(), "{title}: the log is short");
    let (first, second) = runs.split_at(runs.len() / 2);

    let (mut count, mut problems) = (0, Vec::new());
    for (((name, a), a_calls), ((_, b), b_calls)) in first.iter().zip(second) {
        let (Ok(a_calls), Ok(b_calls)) = (a_calls, b_calls) else { bail!("{title}: a bad log") };
        ensure!(a_calls.len() == b_calls.len(), "{title}: {name} made other calls");
        for (number, (one, other)) in a_calls.iter().zip(b_calls).enumerate() {
            let faults = faults([(a, one), (b, other)], wipes_frame);
            let place = format!("{title}: {name}, call {number}, {}", one.name);
            if *name == CONTROLS.name {
                let is_caught = faults.iter().all(Option::is_some);
                problems.extend((!is_caught).then(|| format!("{place}: the check missed it")));
            } else {
                count += 1;
                problems.extend(faults.iter().flatten().map(|fault| format!("{place}: {fault}")));
            }
        }
    }
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    println!("{title}: {count} calls leave nothing, and the controls are caught.");
    Ok(())
}

/// The outcome of each of the three checks.
fn faults(runs: [(&Scenario, &Call); 2], wipes_frame: usize) -> [Option<String>; 3] {
    let [(_, one), (_, other)] = runs;
    let copy = runs.iter().find_map(|(scenario, call)| call.copy_of(&scenario.secrets));
    let pairs = one.stack.iter().rev().zip(other.stack.iter().rev());
    let differing: Vec<_> = (1..).zip(pairs).filter(|(_, (a, b))| a != b).collect();
    let unwiped = one.beneath_the_wipe().max(other.beneath_the_wipe());
    [
        copy.map(|name| format!("it leaves a copy of the {name}")),
        differing.last().filter(|_| ["wiped", "same"].contains(&&*one.claim)).map(
            |(depth, both)| {
                let count = differing.len();
                format!("{count} bytes depend on the secrets, down to {both:02x?} at depth {depth}")
            },
        ),
        (unwiped > wipes_frame && ["wiped", "beneath"].contains(&&*one.claim)).then(|| {
            let used = one.stack.len();
            format!("at least {} of its {used} bytes are not wiped", unwiped.min(used))
        }),
    ]
}

/// The stack after a call, from the deepest byte that it changed up to the top of its caller's frame.
struct Call {
    name: String,
    claim: String,
    stack: Vec<u8>,
}

/// Reads what `pqmote_runtime::residue::Watch` describes.
fn calls(log: &[String]) -> Result<Vec<Call>> {
    let mut calls = Vec::<Call>::new();
    for line in log {
        match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
            ["call", claim @ ("wiped" | "beneath" | "same" | "public"), used, name] => {
                let stack = vec![0; used.parse()?];
                calls.push(Call { name: name.into(), claim: claim.into(), stack });
            }
            [depth, word] => {
                let stack = &mut calls.last_mut().context("a word of no call")?.stack;
                let at = stack.len() - depth.parse::<usize>()?;
                stack[at..at + 4].copy_from_slice(&word.parse::<u32>()?.to_le_bytes());
            }
            ["end"] => {}
            _ => bail!("unexpected log line: {line}"),
        }
    }
    ensure!(!calls.is_empty(), "a scenario made no call");
    Ok(calls)
}

impl Call {
    /// A secret of which the stack has a piece: as bytes, or as words of the other byte order.
    fn copy_of(&self, secrets: &[(&'static str, Vec<u8>)]) -> Option<&'static str> {
        let swapped = [1, 4, 8].map(|width| {
            let mut swapped = self.stack.clone();
            swapped.rchunks_mut(width).for_each(<[u8]>::reverse);
            swapped
        });
        let pieces: HashSet<_> = swapped
            .iter()
            .flat_map(|stack| stack.windows(PIECE_LEN))
            .filter(|piece| **piece != [0; PIECE_LEN])
            .collect();
        let is_there = |secret: &[u8]| secret.windows(PIECE_LEN).any(|it| pieces.contains(it));
        secrets.iter().find(|(_, secret)| is_there(secret)).map(|(name, _)| *name)
    }

    /// How many bytes lie beneath the deepest run of zeros, or `usize::MAX` if there is none.
    fn beneath_the_wipe(&self) -> usize {
        let zeros = self.stack.windows(ZEROS_LEN).position(|run| run == [0; ZEROS_LEN]);
        zeros.unwrap_or(usize::MAX)
    }
}
