//! What one call of the undisturbed run did, so that it can be done again in one step.
//!
//! This is exact. A call that starts with the same registers, and finds the same bytes wherever it
//! reads before it has written, runs the same instructions with the same results.

use crate::memory::Access;
use crate::{Cpu, Machine};

/// Bytes of writable memory, each run with its offset.
type Runs = Vec<(usize, Vec<u8>)>;

pub(crate) struct Replay {
    read: Runs,
    written: Runs,
    end: Cpu,
}

impl Replay {
    /// `seen` has a zero for each byte of writable memory, before and after.
    pub fn new(accesses: &[Access], end: Cpu, seen: &mut [u8]) -> Self {
        let read = first_values(accesses.iter(), false, seen);
        let written = first_values(accesses.iter().rev().filter(|it| it.is_store), true, seen);
        Self { read, written, end }
    }

    /// Does the call, if memory is as it was. The caller has compared the registers.
    pub fn apply(&self, machine: &mut Machine) -> bool {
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
