//! Which instructions of one boot are skipped, and what counts as getting past the boot loader.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;
use pqmote_checks::boards;
use pqmote_emulator::{Architecture, Machine, Memory, Reference, Region, Stop};
use pqmote_runner::{Footprint, OptLevel, Program, entry_and_stack, flash_image};
use pqmote_testkit::SeededRng;
use rand_core::Rng;

use super::device::Floor;
use super::inputs::LAYOUT;
use super::scenarios::Scenario;

/// So many faults of each scenario also run with no replays, and must end in the same state.
const CROSS_CHECKS: usize = 3;

pub const MOVES_THE_FLOOR: &str = "moves the floor";

#[derive(Default)]
pub struct Tally {
    pub faults: usize,
    /// Each fault that lowered the floor, or jumped anywhere in `RUN` or the banks but into a good image.
    pub breaches: Vec<String>,
    /// Those that left a boot state that cannot be read, and those that met an unknown instruction.
    pub unreadable: usize,
    pub unknown: usize,
    /// Those that jumped into RAM or the boot state.
    pub stray: usize,
    pub instructions: usize,
}

pub struct Loader {
    board: &'static Board,
    image: Vec<u8>,
    entry_and_stack: [u32; 2],
}

impl Loader {
    pub fn link(board: &str, program: Program) -> Result<Self> {
        let board = boards::named(board)?;
        let elf = Footprint::link(board, program, OptLevel::Smallest)?;
        // A stray read of the erased rest does not stop a chip.
        let mut image = flash_image(&elf, board)?;
        image.resize(board.flash.len as usize, 0xFF);
        Ok(Self { board, image, entry_and_stack: entry_and_stack(&elf)? })
    }

    pub fn undisturbed(&self, scenario: &Scenario) -> Result<Reference> {
        let Board { target, flash, ram, .. } = self.board;
        let architecture =
            if target.starts_with("riscv") { Architecture::Rv32 } else { Architecture::Thumb };
        let memory = Memory::new(
            Region { start: flash.start, bytes: &self.image },
            Region { start: ram.start, bytes: &vec![0; ram.len as usize] },
            Region { start: LAYOUT.flash_base, bytes: &scenario.flash },
        );
        let reference = Reference::run(Machine::new(architecture, memory, self.entry_and_stack));
        let (end, stop) = (reference.end.memory.data(), reference.stop);
        let is_right = match (stop, scenario.good.first()) {
            (Stop::Entered(address), Some(image)) => is_within(end, address, image),
            (_, image) => stop == Stop::Halted && image.is_none(),
        };
        let last = reference.address_of(reference.instruction_count() - 1);
        ensure!(
            is_right,
            "with {} and no fault, it should not end as {stop:x?}, at {last:#x}",
            scenario.name
        );
        Ok(reference)
    }

    /// Skips each address at its first and last execution, and at one between. It takes one in `share` of those.
    pub fn skip_in(&self, scenario: &Scenario, share: usize, seed: usize) -> Result<Tally> {
        let (reference, mut rng) = (self.undisturbed(scenario)?, SeededRng::new(seed as u64));
        let mut below = |count: usize| rng.next_u32() as usize % count;
        let mut numbers = Vec::new();
        for all in reference.executions().into_values() {
            numbers.extend([all[0], all[below(all.len())], all[all.len() - 1]]);
        }
        numbers.sort_unstable();
        numbers.dedup();
        numbers.retain(|_| below(share) == 0);
        let mut checked = Vec::from_iter((0..CROSS_CHECKS).map(|_| numbers[below(numbers.len())]));
        checked.sort_unstable();
        let mut in_full = HashMap::new();
        reference.skip_each(&checked, false, |number, end, stop| {
            _ = in_full.insert(number, (end.clone(), stop))
        });

        let before = Floor::of(&scenario.flash).context("it should have a boot state")?;
        let mut tally = Tally {
            faults: numbers.len(),
            instructions: reference.instruction_count(),
            ..Tally::default()
        };
        let (mut floors, mut replays_agree) = (HashMap::new(), true);
        reference.skip_each(&numbers, true, |number, end, stop| {
            replays_agree &= in_full
                .get(&number)
                .is_none_or(|it| it.1 == Stop::Hung || (&it.0, it.1) == (end, stop));
            let flash = end.memory.data();
            let is_good =
                |address| scenario.good.iter().any(|image| is_within(flash, address, image));
            let state = flash[..LAYOUT.state.end as usize].to_vec();
            let after = *floors.entry(state).or_insert_with(|| Floor::of(flash));
            let ram = self.board.ram.start..self.board.ram.start + self.board.ram.len;
            let is_state = |to: u32| LAYOUT.state.contains(&to.wrapping_sub(LAYOUT.flash_base));
            let is_stray = matches!(stop, Stop::Entered(to) if ram.contains(&to) || is_state(to));
            let stop = if is_stray { Stop::Crashed } else { stop };
            let breach = match stop {
                Stop::Entered(address) if !is_good(address) => {
                    Some(format!("jumps to {address:#x}"))
                }
                _ if after.is_none_or(|it| it.holds(&before, matches!(stop, Stop::Entered(_)))) => {
                    None
                }
                _ => Some(MOVES_THE_FLOOR.into()),
            };
            let address = reference.address_of(number);
            tally.breaches.extend(
                breach.map(|it| format!("skipping instruction {number}, at {address:#x}, {it}")),
            );
            tally.unreadable += usize::from(after.is_none());
            tally.stray += usize::from(is_stray);
            tally.unknown += usize::from(stop == Stop::Unknown);
        });
        ensure!(replays_agree, "the emulator's replays changed how a run ends");
        Ok(tally)
    }
}

/// Whether an address lies in a copy of `image` that starts a slot.
fn is_within(flash: &[u8], address: u32, image: &[u8]) -> bool {
    let offset = address.wrapping_sub(LAYOUT.flash_base) as usize;
    let mut starts = LAYOUT
        .run
        .into_iter()
        .chain(LAYOUT.images.into_iter().flatten())
        .map(|it| it.start as usize);
    starts.any(|start| {
        (start..start + image.len()).contains(&offset) && flash[start..].starts_with(image)
    })
}
