//! `cargo xtask glitch`: the boot loader's binary in an emulator, with one instruction skipped.

use anyhow::{Context, Result, ensure};
use pqmote_checks::text::grouped;
use pqmote_runner::{Program, program};
use rayon::prelude::*;

use super::faults::{Loader, MOVES_THE_FLOOR, Tally};
use super::keys::Kind;
use super::scenarios::{self, Scenario};

macro_rules! loader {
    ($name:literal, $loader:expr) => {
        program!($name, "chip/flash chip/loader", whole(const { &$loader })).with("protocols")
    };
}

/// For each scheme, the hardened boot loader and its control.
pub const PROGRAMS: &[Program] = &[
    loader!("glitch-lms", TWO_LMS),
    loader!("glitch-lms-control", TWO_LMS.without_hardening()),
    loader!("glitch-mldsa44", TWO_ML_DSA),
    loader!("glitch-mldsa44-control", TWO_ML_DSA.without_hardening()),
];

const TARGETS: [(&str, Kind, usize); 3] =
    [("qemu-m4", Kind::Lms, 0), ("qemu-m4", Kind::MlDsa, 2), ("qemu-rv32", Kind::Lms, 0)];

/// A quick run takes one in so many of the faults.
const QUICK_SHARE: usize = 64;
/// The control is only a check of the campaign, so two inputs will do: each with the share of its faults
/// to take, and the kind of breach that it is for.
const CONTROLS: [(&str, usize, &str); 2] =
    [("a revoked key, in place", 1, "jumps"), ("a trial that failed", 8, MOVES_THE_FLOOR)];
const MOST_COST: f64 = 2.2;

pub fn run(is_quick: bool) -> Result<()> {
    let (mut faults, mut breaches, mut problems) = (0, 0, Vec::new());
    let mut kinds = Vec::new();
    let link = |&(board, _, first): &(&str, Kind, usize)| {
        anyhow::Ok([
            Loader::link(board, PROGRAMS[first])?,
            Loader::link(board, PROGRAMS[first + 1])?,
        ])
    };
    let loaders: Vec<_> = TARGETS.iter().map(link).collect::<Result<_>>()?;
    for ((board, kind, first), [hardened, control]) in TARGETS.into_iter().zip(loaders) {
        let scenarios = scenarios::all(kind)?;
        println!("\n== {} on {board}", PROGRAMS[first].name);
        let share = if is_quick { QUICK_SHARE } else { 1 };
        let try_one = |(seed, scenario)| hardened.skip_in(scenario, share, seed);
        let tallies: Vec<_> =
            scenarios.par_iter().with_max_len(1).enumerate().map(try_one).collect::<Result<_>>()?;
        println!("{:<42} {:>7} {:>4}", "input", "faults", "bad");
        for (Scenario { name, .. }, tally) in scenarios.iter().zip(&tallies) {
            println!("{name:<42} {:>7} {:>4}", tally.faults, tally.breaches.len());
            tally.breaches.iter().take(5).for_each(|breach| println!("    {breach}"));
            (faults, breaches) = (faults + tally.faults, breaches + tally.breaches.len());
        }
        let sum = |of: fn(&Tally) -> usize| tallies.iter().map(of).sum::<usize>();
        println!(
            "{} faults left the boot state unreadable, {} jumped into RAM or the boot state, and {} ended at an undefined or unknown instruction.",
            sum(|it| it.unreadable),
            sum(|it| it.stray),
            sum(|it| it.unknown)
        );
        if !is_quick {
            show_the_limit(&hardened, kind)?;
        }
        for (scenario, ours) in scenarios.iter().zip(&tallies).take(2) {
            let cost = ours.instructions as f64
                / control.undisturbed(scenario)?.instruction_count() as f64;
            let count = grouped(ours.instructions as u64);
            println!(
                "With {}, it takes {count} instructions: {cost:.2} times the control's.",
                scenario.name
            );
            problems.extend((cost > MOST_COST).then_some("hardening costs too much"));
        }
        let of_control = |(name, share, _): &(&str, usize, &str)| {
            let scenario = scenarios.iter().find(|it| it.name == *name);
            control.skip_in(scenario.context("no input for the control")?, *share, 0)
        };
        let tallies: Vec<_> = CONTROLS.par_iter().map(of_control).collect::<Result<_>>()?;
        for ((name, _, kind), Tally { faults, breaches, .. }) in CONTROLS.into_iter().zip(tallies) {
            println!(
                "Without hardening, {} of {faults} faults got past it, with {name}.",
                breaches.len()
            );
            kinds.extend(breaches.iter().any(|it| it.contains(kind)).then_some(kind));
            problems.extend(
                (kind != MOVES_THE_FLOOR && breaches.is_empty())
                    .then_some("no fault broke a control"),
            );
        }
    }
    println!("\n{faults} faults, {breaches} booted a bad image");
    problems.extend((breaches > 0).then_some("a skipped instruction got past the boot loader"));
    problems
        .extend((!kinds.contains(&MOVES_THE_FLOOR)).then_some("no fault moved a control's floor"));
    ensure!(problems.is_empty(), "{}", problems.join("; "));
    Ok(())
}

/// A measurement, and no check: software alone cannot keep a skip from taking data for a return address.
fn show_the_limit(hardened: &Loader, kind: Kind) -> Result<()> {
    let scenarios = scenarios::luring(kind)?;
    let tallies: Vec<_> =
        scenarios.par_iter().map(|it| hardened.skip_in(it, 1, 0)).collect::<Result<_>>()?;
    for (Scenario { name, .. }, Tally { faults, breaches, .. }) in scenarios.iter().zip(tallies) {
        println!(
            "Beyond the defence: with {name}, {} of {faults} faults took control.",
            breaches.len()
        );
    }
    Ok(())
}
