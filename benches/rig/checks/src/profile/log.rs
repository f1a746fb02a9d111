//! Counts the blocks in QEMU's log. It may have gigabytes, so it is read a line at a time.

use std::collections::HashMap;
use std::io::BufRead;
use std::mem::take;

use anyhow::{Context, Result, ensure};
use pqmote_cycles::Model;

use pqmote_runner::METER;

/// A straight run of code, as QEMU translated it.
pub struct Block {
    pub pc: u32,
    /// Its mangled name.
    pub function: String,
    /// A line of disassembly for each instruction.
    pub code: Vec<String>,
    pub runs: u64,
    /// Modelled, in all its runs, with the jumps to it. 0 on a core that has no model.
    pub cycles: u64,
}

impl Block {
    pub fn instructions(&self) -> u64 {
        self.runs * self.code.len() as u64
    }

    fn extent(&self) -> pqmote_cycles::Block {
        pqmote_cycles::Block { address: self.pc, instructions: self.code.len() }
    }
}

/// The blocks of the longest call that the meter made.
pub fn blocks_of_operation(
    log: impl BufRead,
    mut model: Option<&mut Model<'_>>,
) -> Result<Vec<Block>> {
    let (mut blocks, mut by_host_address) = (Vec::<Block>::new(), HashMap::new());
    let mut code = Vec::new();
    // Steps from one block to the next, by index into `blocks`. No call is open before the meter first runs.
    let (mut open_call, mut longest) = (None::<HashMap<[usize; 2], u64>>, (0, HashMap::new()));
    let mut latest = [0; 2];

    for line in log.lines() {
        let line = line?;
        if line.starts_with("0x") {
            code.push(line);
        } else if line.starts_with("Trace ") {
            let (host, pc, function) = step(&line).context("QEMU's log has an unknown format")?;
            // A block is disassembled just before its first run.
            if !code.is_empty() {
                by_host_address.insert(host, blocks.len());
                blocks.push(Block {
                    pc,
                    function: function.into(),
                    code: take(&mut code),
                    runs: 0,
                    cycles: 0,
                });
            }
            latest =
                [latest[1], *by_host_address.get(&host).context("this QEMU does not disassemble")?];
            if function.contains(METER) {
                let call = open_call.replace(HashMap::new()).unwrap_or_default();
                let len =
                    call.iter().map(|(&[_, at], runs)| runs * blocks[at].code.len() as u64).sum();
                if len > longest.0 {
                    longest = (len, call);
                }
            } else if let Some(call) = &mut open_call {
                *call.entry(latest).or_default() += 1;
            }
        } else if line.starts_with("Stopped execution") {
            // QEMU stopped for an event of its own before running the block, and will log it again.
            if let Some(runs) = open_call.as_mut().and_then(|call| call.get_mut(&latest)) {
                *runs -= 1;
            }
            latest[1] = latest[0];
        }
    }
    ensure!(longest.0 > 0, "no operation ran");
    for ([from, to], runs) in longest.1 {
        let step =
            model.as_mut().map(|model| model.step(blocks[from].extent(), blocks[to].extent()));
        blocks[to].cycles += runs * step.transpose()?.unwrap_or_default().cycles;
        blocks[to].runs += runs;
    }
    blocks.retain(|block| block.runs > 0);
    Ok(blocks)
}

/// Reads `Trace 0: 0x<host> [<base>/<pc>/<flags>/<flags>] <function>`.
fn step(line: &str) -> Option<(u64, u32, &str)> {
    let host = u64::from_str_radix(line.split(' ').nth(2)?.trim_start_matches("0x"), 16).ok()?;
    let pc = u32::from_str_radix(line.split('/').nth(1)?, 16).ok()?;
    Some((host, pc, line.split_once(']')?.1.trim()))
}
