//! What each public operation on secrets leaves on the stack, with no wrapper around it.
//!
//! `crates/residue` makes the calls, with two different sets of secrets. Three things are checked:
//!
//! - No piece of a secret is there.
//! - The two stacks are the same. A byte that differs depends on the secrets, in whatever form.
//! - The deepest bytes are the wipe's zeros. So a wipe that is too short fails even if what it missed
//!   happens to be harmless in this build.

mod scenarios;

use std::collections::HashSet;
use std::io::{Seek, Write};

use anyhow::{Context, Result, bail, ensure};
use pqmote_boards::Board;
use rayon::prelude::*;

use self::scenarios::{Group, Scenario};
use super::{Skipped, emulated};
use crate::firmware::{Firmware, OptLevel, Sample};
use crate::project::cargo;

const CI_BOARD: &str = "qemu-m4";
const CI_LEVELS: [OptLevel; 2] = [OptLevel::Size, OptLevel::Speed];
const CI_GROUPS: [Group; 2] = [Group::Small, Group::Large];

/// This many bytes in a row count as a copy of a secret.
const PIECE_LEN: usize = 16;

/// The shortest wipe.
const ZEROS_LEN: usize = 32;

/// On a host, the wipe calls `memset`, whose frame lies beneath the zeros.
const MEMSET_FRAME: usize = 128;

pub fn check() -> Result<()> {
    let board = Board::named(CI_BOARD).context("no such board")?;
    all_of(CI_LEVELS.map(|opt| on_chip(board, opt, &CI_GROUPS)))
}

/// Falcon's signer runs nowhere else.
pub fn check_host() -> Result<()> {
    on_host("dev")
}

pub fn check_host_release() -> Result<()> {
    on_host("release")
}

pub fn check_other_builds() -> Result<()> {
    let levels = [OptLevel::Size, OptLevel::Speed, OptLevel::Smallest, OptLevel::SpeedWithoutLto];
    let builds = emulated().flat_map(|board| levels.map(|opt| (board, opt)));
    all_of(builds.map(|(board, opt)| match board.name {
        _ if board.ram.len <= 16 << 10 => on_chip(board, opt, &[Group::Small]),
        CI_BOARD if CI_LEVELS.contains(&opt) => on_chip(board, opt, &[Group::More]),
        _ => on_chip(board, opt, &[Group::Small, Group::Large, Group::More]),
    }))
}

fn all_of(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let errors: Vec<_> =
        outcomes.into_iter().filter_map(|it| Some(format!("{:#}", it.err()?))).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(())
}

fn on_chip(board: &'static Board, opt: OptLevel, groups: &[Group]) -> Result<()> {
    let programs: Vec<_> = groups.iter().map(|group| group.program()).collect();
    let built = Firmware::build_all(board, &programs, opt)?;
    all_of(groups.iter().zip(built).map(|(group, firmware)| {
        let title = format!("{} on {} at opt-level {}", group.program(), board.name, opt.name());
        let scenarios = [group.scenarios(1)?, group.scenarios(2)?];
        // A boot for each, so that the addresses on the stack are the same.
        let logs = scenarios.par_iter().map(|it| firmware.log(&samples(it)));
        judge(&title, &scenarios.concat(), &logs.collect::<Result<Vec<_>>>()?.concat(), 0)
    }))
}

fn on_host(profile: &str) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), Skipped("only Linux shows a process its dead stack"));
    let mut all = Vec::new();
    for seed in [1, 2] {
        for group in [Group::Small, Group::Large, Group::More, Group::Host] {
            all.extend(group.scenarios(seed)?);
        }
    }
    let mut input = tempfile::tempfile()?;
    for Scenario { name, fields, .. } in &all {
        writeln!(input, "{name} {}", fields.each_ref().map(hex::encode).join(" "))?;
    }
    input.rewind()?;
    let run = format!("run --quiet --locked --package pqmote-residue --profile {profile}");
    let output = cargo(&run).stdin(input).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let log: Vec<_> = String::from_utf8(output.stdout)?.lines().map(String::from).collect();
    judge(&format!("this host, in the {profile} profile"), &all, &log, MEMSET_FRAME)
}

fn samples(scenarios: &[Scenario]) -> Vec<Sample> {
    scenarios.iter().map(|it| [&[it.name.into()], &it.fields[..]].concat()).collect()
}

/// `scenarios` are those of one seed and then those of another, and so is `log`.
fn judge(title: &str, scenarios: &[Scenario], log: &[String], wipes_frame: usize) -> Result<()> {
    let logs = log.split_inclusive(|line| line == "end");
    let runs: Vec<_> = scenarios.iter().zip(logs.map(calls)).collect();
    ensure!(runs.len() == scenarios.len(), "{title}: the log is short");
    let (first, second) = runs.split_at(runs.len() / 2);

    let (mut count, mut problems) = (0, Vec::new());
    for ((a, a_calls), (b, b_calls)) in first.iter().zip(second) {
        let (Ok(a_calls), Ok(b_calls)) = (a_calls, b_calls) else { bail!("{title}: a bad log") };
        ensure!(a_calls.len() == b_calls.len(), "{title}: {} made other calls", a.name);
        for (number, (one, other)) in a_calls.iter().zip(b_calls).enumerate() {
            let faults = faults([(a, one), (b, other)], wipes_frame);
            let place = format!("{title}: {}, call {number}, {}", a.name, one.name);
            if a.name == scenarios::CONTROLS {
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
        differing.last().filter(|_| ["wiped", "same"].contains(&&*one.claim)).map(|(depth, _)| {
            format!("{} bytes depend on the secrets, down to depth {depth}", differing.len())
        }),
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

/// Reads what `pqmote_residue::Watch` describes.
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
