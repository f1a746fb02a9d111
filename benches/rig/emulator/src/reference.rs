//! The undisturbed run, and the runs that leave it at one instruction.

use std::collections::{BTreeMap, HashMap};

use crate::memory::Access;
use crate::replay::Replay;
use crate::{Cpu, Machine, Stop};

/// A shorter call is run again faster than it is looked up.
const SHORTEST_REPLAY: usize = 300;
const LONGEST_RUN: usize = 100_000_000;

pub struct Reference {
    start: Machine,
    /// The address of each instruction that ran.
    trace: Vec<u32>,
    /// By the registers at the start of the call.
    replays: HashMap<Cpu, Vec<Replay>>,
    /// Where those calls start, in order.
    entries: Vec<u32>,
    pub end: Machine,
    pub stop: Stop,
}

impl Reference {
    pub fn run(start: Machine) -> Self {
        let (mut machine, mut trace, mut accesses) =
            (start.clone(), Vec::new(), Vec::<Access>::new());
        let (mut open, mut replays) =
            (Vec::<(Cpu, usize, usize)>::new(), HashMap::<_, Vec<_>>::new());
        let (seen, (stack, link)) =
            (&mut vec![0; start.memory.writable.len()], start.stack_and_link());
        let stop = loop {
            let at = machine.cpu.pc;
            let outcome = machine.step(&mut accesses);
            if !matches!(outcome, Err(Stop::Entered(_))) {
                trace.push(at);
            }
            let cpu = &machine.cpu;
            let has_returned = |(entry, ..): &mut (Cpu, _, _)| {
                cpu.pc == entry.registers[link] & !1
                    && cpu.registers[stack] == entry.registers[stack]
            };
            match outcome {
                Err(stop) => break stop,
                Ok(_) if trace.len() > LONGEST_RUN => break Stop::Hung,
                Ok(true) => open.push((cpu.clone(), trace.len(), accesses.len())),
                Ok(false) => {
                    if let Some((entry, first, first_access)) = open.pop_if(has_returned)
                        && trace.len() - first >= SHORTEST_REPLAY
                    {
                        let replay = Replay::new(&accesses[first_access..], cpu.clone(), seen);
                        replays.entry(entry).or_default().push(replay);
                    }
                }
            }
        };
        let mut entries = Vec::from_iter(replays.keys().map(|cpu| cpu.pc));
        entries.sort_unstable();
        entries.dedup();
        Self { start, trace, replays, entries, end: machine, stop }
    }

    pub fn instruction_count(&self) -> usize {
        self.trace.len()
    }

    /// For each address that ran, the numbers of the instructions at which it did.
    pub fn executions(&self) -> BTreeMap<u32, Vec<usize>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        self.trace
            .iter()
            .enumerate()
            .for_each(|(number, at)| all.entry(*at).or_default().push(number));
        all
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
        for &number in numbers {
            (done..number).for_each(|_| _ = undisturbed.step(&mut ()));
            done = number;
            machine.cpu.clone_from(&undisturbed.cpu);
            machine.memory.writable.copy_from_slice(&undisturbed.memory.writable);
            let Err(stop) = self.run_on(&mut machine, replays);
            judge(number, &machine, stop);
        }
    }

    fn run_on(
        &self,
        machine: &mut Machine,
        replays: bool,
    ) -> Result<std::convert::Infallible, Stop> {
        machine.skip()?;
        // A boot that fails its first check may try every bank, and then check twice.
        for _ in 0..3 * self.trace.len() + 1_000_000 {
            if machine.step(&mut ())?
                && replays
                && self.entries.binary_search(&machine.cpu.pc).is_ok()
            {
                let known = self.replays.get(&machine.cpu).into_iter().flatten();
                _ = { known }.any(|replay| replay.apply(machine));
            }
        }
        Err(Stop::Hung)
    }
}
