//! What an operation executed, from QEMU's log of translated blocks.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::decode::{Effect, Slow};
use super::instruction::{Instruction, register};
use super::listing::Listing;
use pqmote_runner::{Firmware, METER, Sample};

/// The start of a block that ran.
struct Step<'a> {
    pc: u32,
    function: &'a str,
    /// What QEMU printed next: the registers, if it was asked to.
    dump: &'a str,
}

/// The path of one sample through the operation.
pub struct Trace {
    public: &'static [&'static str],
    /// The start of each block that ran outside the public functions.
    path: Vec<u32>,
    /// The function and the instructions of every block that ran, public ones too.
    blocks: HashMap<u32, (String, Vec<Instruction>)>,
    /// The blocks around calls into the operation and into public functions.
    landmarks: BTreeSet<u32>,
}

impl Trace {
    pub fn record(
        firmware: &Firmware,
        sample: &Sample,
        public: &'static [&'static str],
    ) -> Result<Self> {
        let log = firmware.trace(sample, &["-d", "in_asm,exec,nochain"])?;
        let (mut code, steps) = (disassembly(&log), steps(&log)?);
        let (mut blocks, mut landmarks) = (HashMap::new(), BTreeSet::new());
        let call = operation(&steps)?;
        for step in &call[1..call.len() - 1] {
            if let Entry::Vacant(block) = blocks.entry(step.pc) {
                let instructions =
                    code.remove(&step.pc).context("this QEMU does not disassemble")?;
                block.insert((step.function.to_string(), instructions));
            }
        }
        let path = without(public, call, &mut landmarks)?.iter().map(|step| step.pc).collect();
        Ok(Self { public, path, blocks, landmarks })
    }

    pub fn instruction_count(&self) -> u64 {
        self.path.iter().map(|pc| self.blocks[pc].1.len() as u64).sum()
    }

    pub fn check_instructions(&self, forbidden: &[Slow]) -> Result<()> {
        for (function, instructions) in self.blocks.values() {
            let own = instructions.iter().filter_map(Instruction::slow);
            let mut all = Slow::of_routine(function).into_iter().chain(own);
            if let Some(slow) = all.find(|slow| forbidden.contains(slow)) {
                bail!("{slow} in {function}");
            }
        }
        Ok(())
    }

    /// The listing must have each instruction that ran, and agree with QEMU on the slow ones.
    pub fn check_listing(&self, listing: &Listing) -> Result<()> {
        for instruction in self.blocks.values().flat_map(|(_, instructions)| instructions) {
            let slow = listing.effect_at(instruction.pc).map(|effect| match effect {
                Effect::Slow(slow) => Some(slow),
                _ => None,
            });
            ensure!(slow == Some(instruction.slow()), "the decoder misreads {instruction:x?}");
        }
        Ok(())
    }

    pub fn check_same_path(&self, other: &Self) -> Result<()> {
        let shared = self.path.iter().zip(&other.path).take_while(|(a, b)| a == b).count();
        let last = self.path[shared.saturating_sub(1)];
        ensure!(
            self.path == other.path,
            "a branch goes another way after the block at {last:#x} in {}",
            self.blocks[&last].0
        );
        Ok(())
    }

    /// Runs two samples of this path again, and compares the registers that their loads and stores
    /// take addresses from. Returns how many values there were.
    pub fn check_same_addresses(
        &self,
        firmware: &Firmware,
        samples: [&Sample; 2],
        unwatched: &[&str],
    ) -> Result<u64> {
        let watched = self.watch_points(unwatched);
        let logged = watched.keys().chain(&self.landmarks).map(|pc| format!("{pc:#x}+1"));
        let filter = logged.collect::<Vec<_>>().join(",");

        let accesses = |sample| -> Result<Vec<(u32, u32)>> {
            let options = ["-singlestep", "-d", "exec,cpu,nochain", "-dfilter", &filter];
            let log = firmware.trace(sample, &options)?;
            let (steps, mut values) = (steps(&log)?, Vec::new());
            for step in without(self.public, operation(&steps)?, &mut BTreeSet::new())? {
                for name in watched.get(&step.pc).iter().flat_map(|(_, registers)| registers) {
                    let value = register(step.dump, name).with_context(|| format!("no {name}"))?;
                    values.push((step.pc, value));
                }
            }
            Ok(values)
        };
        let (first, second) = (accesses(samples[0])?, accesses(samples[1])?);
        ensure!(
            !first.is_empty() && first.len() == second.len(),
            "the register logs are incomplete"
        );
        if let Some(((pc, _), _)) = first.iter().zip(&second).find(|(a, b)| a != b) {
            bail!("an address differs at {pc:#x} in {}", watched[pc].0);
        }
        Ok(first.len() as u64)
    }

    /// Where to dump the registers, and which of them become addresses. Dumps are slow, so one
    /// serves all later accesses of its block whose registers nothing has touched in between.
    fn watch_points(&self, unwatched: &[&str]) -> HashMap<u32, (&str, BTreeSet<&str>)> {
        let mut points = HashMap::new();
        for (function, instructions) in
            BTreeSet::from_iter(&self.path).into_iter().map(|pc| &self.blocks[pc])
        {
            let (mut latest, mut touched) = (None, BTreeSet::new());
            for instruction in instructions.iter().filter(|_| !is_named(function, unwatched)) {
                let registers = instruction.address_registers();
                if registers.iter().any(|register| latest.is_none() || touched.contains(register)) {
                    latest = Some(instruction.pc);
                    touched.clear();
                }
                if let Some(pc) = latest {
                    points
                        .entry(pc)
                        .or_insert((&function[..], BTreeSet::new()))
                        .1
                        .extend(registers);
                }
                touched.extend(instruction.touched_registers());
            }
        }
        points
    }
}

fn is_named(function: &str, names: &[&str]) -> bool {
    names.iter().any(|name| function.contains(name))
}

/// The instructions of each block, by its start.
fn disassembly(log: &str) -> HashMap<u32, Vec<Instruction>> {
    let block = |text: &str| {
        let lines = text.lines().skip(1).take_while(|line| !line.is_empty());
        let instructions: Vec<_> = lines.filter_map(Instruction::parse).collect();
        Some((instructions.first()?.pc, instructions))
    };
    log.split("\nIN:").skip(1).filter_map(block).collect()
}

/// Reads the lines `Trace 0: <host> [<base>/<pc>/<flags>/<flags>] <function>`.
fn steps(log: &str) -> Result<Vec<Step<'_>>> {
    fn step(text: &str) -> Option<Step<'_>> {
        let (line, dump) = text.split_once('\n').unwrap_or((text, ""));
        let pc = u32::from_str_radix(line.split('/').nth(1)?, 16).ok()?;
        Some(Step { pc, function: line.split_once(']')?.1.trim(), dump })
    }
    // QEMU may log a block, stop for an event of its own before running it, and log it again.
    let ran = log.split("Trace ").skip(1).filter(|text| !text.contains("Stopped execution"));
    ran.map(|text| step(text).context("QEMU's log has an unknown format")).collect()
}

/// The longest call that the meter made, with the meter's step on each side.
fn operation<'s, 'a>(steps: &'s [Step<'a>]) -> Result<&'s [Step<'a>]> {
    let in_meter: Vec<_> =
        (0..steps.len()).filter(|&at| steps[at].function.contains(METER)).collect();
    let calls = in_meter.windows(2).map(|ends| &steps[ends[0]..=ends[1]]);
    calls.filter(|call| call.len() > 2).max_by_key(|call| call.len()).context("no operation ran")
}

/// The steps of an operation outside the `public` functions. Notes the steps that show where it and
/// they start and end.
fn without<'s, 'a>(
    public: &[&str],
    call: &'s [Step<'a>],
    landmarks: &mut BTreeSet<u32>,
) -> Result<Vec<&'s Step<'a>>> {
    let (mut kept, mut at, end) = (Vec::new(), 1, call.len() - 1);
    landmarks.extend([call[0].pc, call[end].pc]);
    while at < end {
        let (caller, step) = (&call[at - 1], &call[at]);
        if is_named(step.function, public) {
            at += (call[at..].iter().position(|later| later.function == caller.function))
                .with_context(|| format!("{} did not return to its caller", step.function))?;
            landmarks.extend([caller.pc, step.pc, call[at].pc]);
        } else {
            kept.push(step);
            at += 1;
        }
    }
    Ok(kept)
}
