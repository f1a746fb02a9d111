//! What calls have done, so that each can be done again in one step.
//!
//! This is exact. A call that starts with the same registers, and finds the same bytes wherever it
//! reads before it has written, runs the same instructions with the same results.

use std::collections::HashMap;

use crate::memory::Access;
use crate::{Cpu, Machine, Stop};

/// A shorter call is run again faster than it is looked up.
const SHORTEST_REPLAY: usize = 300;

#[derive(Clone, Default)]
pub(crate) struct Replays {
    /// By the registers at the start of the call.
    calls: HashMap<Cpu, Vec<Replay>>,
    /// Where those calls start, in order.
    entries: Vec<u32>,
}

impl Replays {
    /// Runs at most `limit` instructions, and keeps their calls. Returns the address of each that ran.
    pub fn record(&mut self, machine: &mut Machine, limit: usize) -> (Vec<u32>, Stop) {
        let (mut trace, mut accesses) = (Vec::new(), Vec::<Access>::new());
        let mut open = Vec::<(Cpu, usize, usize)>::new();
        let (seen, (stack, link)) =
            (&mut vec![0; machine.memory.writable.len()], machine.stack_and_link());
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
                Ok(_) if trace.len() > limit => break Stop::Hung,
                Ok(true) => open.push((cpu.clone(), trace.len(), accesses.len())),
                Ok(false) => {
                    if let Some((entry, first, first_access)) = open.pop_if(has_returned)
                        && trace.len() - first >= SHORTEST_REPLAY
                    {
                        let replay = Replay::new(&accesses[first_access..], cpu.clone(), seen);
                        let known = self.calls.entry(entry).or_default();
                        if !known.contains(&replay) {
                            known.push(replay);
                        }
                    }
                }
            }
        };
        self.entries = self.calls.keys().map(|cpu| cpu.pc).collect();
        self.entries.sort_unstable();
        self.entries.dedup();
        (trace, stop)
    }

    /// Does the call that has just begun, if it is known.
    #[inline(always)]
    pub fn apply(&self, machine: &mut Machine) {
        if self.entries.binary_search(&machine.cpu.pc).is_ok() {
            let known = self.calls.get(&machine.cpu).into_iter().flatten();
            _ = { known }.any(|replay| replay.apply(machine));
        }
    }
}

/// Bytes of writable memory, each run with its offset.
type Runs = Vec<(usize, Vec<u8>)>;

#[derive(Clone, PartialEq)]
struct Replay {
    read: Runs,
    written: Runs,
    end: Cpu,
}

impl Replay {
    /// `seen` has a zero for each byte of writable memory, before and after.
    fn new(accesses: &[Access], end: Cpu, seen: &mut [u8]) -> Self {
        let read = first_values(accesses.iter(), false, seen);
        let written = first_values(accesses.iter().rev().filter(|it| it.is_store), true, seen);
        Self { read, written, end }
    }

    /// Does the call, if memory is as it was. The caller has compared the registers.
    fn apply(&self, machine: &mut Machine) -> bool {
        let memory = &mut machine.memory.writable;
        let is_same = self.read.iter().all(|(at, bytes)| memory[*at..].starts_with(bytes));
        if is_same {
            for (at, bytes) in &self.written {
                memory[*at..][..bytes.len()].copy_from_slice(bytes);
            }
            machine.cpu.clone_from(&self.end);
        }
        is_same
    }
}

/// The value of each byte whose first access is of this kind.
fn first_values<'a>(
    accesses: impl Iterator<Item = &'a Access>,
    is_store: bool,
    seen: &mut [u8],
) -> Runs {
    let mut firsts = Vec::new();
    for access in accesses {
        let bytes = access.value.to_le_bytes().into_iter().take(access.len.into());
        for (at, byte) in (access.offset as usize..).zip(bytes) {
            if std::mem::replace(&mut seen[at], 1) == 0 {
                firsts.push((at, byte, access.is_store));
            }
        }
    }
    firsts.iter().for_each(|(at, ..)| seen[*at] = 0);
    firsts.retain(|first| first.2 == is_store);
    firsts.sort_unstable();
    let runs = firsts.chunk_by(|a, b| a.0 + 1 == b.0);
    runs.map(|run| (run[0].0, run.iter().map(|first| first.1).collect())).collect()
}
