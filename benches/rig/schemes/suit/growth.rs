//! What an update costs on the chips as its image grows, and what it links.

use anyhow::{Result, ensure};
use object::{Object, ObjectSymbol, SymbolKind};
use pqmote_checks::bench::TUNED;
use pqmote_checks::boards;
use pqmote_checks::text::grouped;
use pqmote_runner::{Firmware, OptLevel, Program, program};

use super::cases::{VERIFY, updates};

pub const STREAM: Program =
    program!("suit-stream", "chip/stream", harness::run(update)).with("protocols");

const LENS: [usize; 3] = [5_000, 250_000, 2_500_000];

/// Installing into flash, and checking in place, each take the same RAM for every image, and the
/// same instructions for every further byte.
pub fn cost_is_linear() -> Result<()> {
    let samples = updates(&LENS);
    for (board, program) in boards::all_of(TUNED).flat_map(|it| [(it, VERIFY), (it, STREAM)]) {
        let firmware = Firmware::build(board, program, OptLevel::Size)?;
        let (name, program) = (board.name, program.name);
        only_lms_is_linked(&firmware)?;
        // Each in a run of its own, so that every image has the same alignment.
        let runs: Result<Vec<_>> = samples.chunks(1).map(|one| firmware.run(one)).collect();
        let outcomes: Vec<_> = runs?.into_iter().flatten().collect();
        for (len, outcome) in LENS.iter().zip(&outcomes) {
            ensure!(outcome.refusal.is_none(), "{program} on {name} refused: {outcome:?}");
            let [len, count, stack] = [*len as u64, outcome.count, outcome.stack].map(grouped);
            println!("{name} {program}: {len} bytes, {count} instructions, {stack} of stack");
        }
        ensure!(outcomes.iter().all(|it| it.stack == outcomes[0].stack), "the stack varies");
        let per_byte = |to: usize| {
            (outcomes[to].count - outcomes[to - 1].count) as f64 / (LENS[to] - LENS[to - 1]) as f64
        };
        // Each image has its own signature, whose cost varies by a hundredth of the first step.
        let (low, high) = (per_byte(1), per_byte(2));
        ensure!((high / low - 1.0).abs() < 0.03, "a byte takes {low:.1} and then {high:.1}");
    }
    Ok(())
}

/// The firmware has the features of every scheme on, and names one.
fn only_lms_is_linked(firmware: &Firmware) -> Result<()> {
    let file = object::File::parse(&*firmware.elf)?;
    let functions = || file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
    let has = |part: &str| functions().any(|it| it.name().is_ok_and(|name| name.contains(part)));
    ensure!(has("pqmote_lms"), "the check missed LMS");
    for other in ["pqmote_mldsa", "pqmote_falcon", "dalek", "p256", "keccak"] {
        ensure!(!has(other), "{other} is linked, and was not named");
    }
    Ok(())
}
