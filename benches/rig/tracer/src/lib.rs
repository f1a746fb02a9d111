//! A QEMU plugin that counts the steps between blocks of code in each measured call. QEMU's own log
//! shows the same, but takes minutes for a billion instructions.
//!
//! Its arguments are `out=FILE`, and `meter=START-END` in decimal for each function that measures.
//! Each time that one runs, FILE gets a line for the longest call that it made. A line has five
//! numbers for each step: the address of one block and its number of instructions, those of the
//! next, and a count.

mod arch;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::mem::take;
use std::ops::Range;

/// A straight run of code.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Block {
    address: u32,
    /// The address of its last instruction. QEMU 7.2 gives a wrong size at the end of a page.
    last: u32,
    instructions: u32,
}

#[derive(Default)]
struct Call {
    steps: HashMap<[Block; 2], u64>,
    instructions: u64,
}

struct Tracer {
    meters: Vec<Range<u32>>,
    out: File,
    previous: Block,
    /// What has run since the meter last did, and the address of the meter's last instruction.
    away: Option<(Call, u32)>,
    longest: Call,
}

impl Tracer {
    fn new<'a>(arguments: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (mut meters, mut out) = (Vec::new(), None);
        for argument in arguments {
            match argument.split_once('=')? {
                ("out", path) => out = File::create(path).ok(),
                ("meter", range) => {
                    let (start, end) = range.split_once('-')?;
                    meters.push(start.parse().ok()?..end.parse().ok()?);
                }
                _ => return None,
            }
        }
        let (previous, longest) = Default::default();
        Some(Self { meters, out: out?, previous, away: None, longest })
    }

    fn enter(&mut self, block: Block) -> io::Result<()> {
        let previous = std::mem::replace(&mut self.previous, block);
        let is_meter = |block: Block| self.meters.iter().any(|it| it.contains(&block.address));
        if is_meter(block) {
            match self.away.take() {
                // After a call it goes on at the next instruction. Otherwise it had returned.
                Some((_, last)) if ![last + 2, last + 4].contains(&block.address) => {
                    self.end_measurement()?
                }
                Some((call, _)) if call.instructions > self.longest.instructions => {
                    self.longest = call
                }
                _ => {}
            }
            return Ok(());
        }
        if is_meter(previous) {
            self.away = Some((Call::default(), previous.last));
        }
        if let Some((call, _)) = &mut self.away {
            *call.steps.entry([previous, block]).or_default() += 1;
            call.instructions += u64::from(block.instructions);
        }
        Ok(())
    }

    fn end_measurement(&mut self) -> io::Result<()> {
        let step = |([from, to], count): ([Block; 2], u64)| {
            format!(
                "{} {} {} {} {count} ",
                from.address, from.instructions, to.address, to.instructions
            )
        };
        let line: String = take(&mut self.longest).steps.into_iter().map(step).collect();
        if line.is_empty() { Ok(()) } else { self.out.write_all((line + "\n").as_bytes()) }
    }
}
