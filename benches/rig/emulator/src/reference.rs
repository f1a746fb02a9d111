//! The undisturbed run, and the runs that leave it at one instruction.

use std::collections::BTreeMap;

use crate::replay::Replays;
use crate::{Machine, Stop};

const LONGEST_RUN: usize = 100_000_000;
/// A disturbed run that takes so many steps has made calls that are not known yet.
const SLOW_RUN: usize = 500_000;

pub struct Reference {
    start: Machine,
    /// The address of each instruction that ran.
    trace: Vec<u32>,
    replays: Replays,
    pub end: Machine,
    pub stop: Stop,
}

impl Reference {
    pub fn run(start: Machine) -> Self {
        let (mut end, mut replays) = (start.clone(), Replays::default());
        let (trace, stop) = replays.record(&mut end, LONGEST_RUN);
        Self { start, trace, replays, end, stop }
    }

    pub fn instruction_count(&self) -> usize {
        self.trace.len()
    }

    /// For each address that ran, the numbers of the instructions at which it did.
    pub fn executions(&self) -> BTreeMap<u32, Vec<usize>> {
        let first = self.trace.iter().min().copied().unwrap_or_default();
        let last = self.trace.iter().max().copied().unwrap_or_default();
        let mut all = vec![Vec::new(); (last - first) as usize + 1];
        self.trace
            .iter()
            .enumerate()
            .for_each(|(number, at)| all[(at - first) as usize].push(number));
        (first..).zip(all).filter(|(_, numbers)| !numbers.is_empty()).collect()
    }

    pub fn address_of(&self, number: usize) -> u32 {
        self.trace[number]
    }

    /// Skips each of the instructions with these rising `numbers`, each in a run of its own, and shows
    /// `judge` how that run ends. Without `replays`, every instruction of it is run.
    pub fn skip_each(
        &self,
        numbers: &[usize],
        replays: bool,
        mut judge: impl FnMut(usize, &Machine, Stop),
    ) {
        let (mut undisturbed, mut done, mut machine) = (self.start.clone(), 0, self.start.clone());
        let mut known = if replays { self.replays.clone() } else { Replays::default() };
        // A boot that fails its first check may try every bank, and then check twice.
        let (limit, mut slow_runs) = (3 * self.trace.len() + 1_000_000, 0_usize);
        for &number in numbers {
            (done..number).for_each(|_| _ = undisturbed.step(&mut ()));
            done = number;
            let disturb = |machine: &mut Machine| {
                machine.cpu.clone_from(&undisturbed.cpu);
                machine.memory.writable.copy_from_slice(&undisturbed.memory.writable);
                machine.skip();
            };
            disturb(&mut machine);
            let (steps, stop) = run_on(&mut machine, &known, limit);
            judge(number, &machine, stop);

            // Many skips lead down one other path, such as to the other bank. Ever fewer are recorded.
            if replays && steps > SLOW_RUN && stop != Stop::Hung {
                slow_runs += 1;
                if slow_runs >= 8 && slow_runs.is_power_of_two() {
                    disturb(&mut machine);
                    known.record(&mut machine, limit);
                }
            }
        }
    }
}

/// Also returns the number of steps, in which a replayed call counts as one.
fn run_on(machine: &mut Machine, known: &Replays, limit: usize) -> (usize, Stop) {
    for steps in 0..limit {
        match machine.step(&mut ()) {
            Ok(true) => known.apply(machine),
            Ok(false) => {}
            Err(stop) => return (steps, stop),
        }
    }
    (limit, Stop::Hung)
}
