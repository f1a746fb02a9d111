//! Firmware that verifies and decapsulates unknown input links without the panic handler.

use anyhow::{Result, ensure};
use pqmote_boards::Board;

use crate::Registry;
use crate::boards::named;
use pqmote_runner::OptLevel::{self, Size, Speed};
use pqmote_runner::{Code, Footprint, Program, panics, program};

/// Thumb-1, Thumb-2 with DSP, and RV32. The emulated Cortex-M0 has too little flash.
const IN_CI: [(&str, OptLevel); 3] = [("pico", Size), ("qemu-m4", Size), ("qemu-rv32", Size)];

const OTHERS: [(&str, OptLevel); 5] = [
    ("pico", Speed),
    ("qemu-m3", Size),
    ("qemu-m3", Speed),
    ("qemu-m4", Speed),
    ("qemu-rv32", Speed),
];

const FEATURES: &str = "panic-places,protocols";

/// It reads a byte that the signature may not have.
const CONTROL: Program = program!(
    "panicking",
    "",
    unknown::link_all(&[&[|| Some(unknown::keep(unknown::any::<&[u8]>()[0]))]])
)
.with(FEATURES);

/// A scheme's verifiers, decapsulations and receivers, on input that the compiler cannot see.
pub struct NoPanic {
    /// A slice of `pqmote_runtime::unknown::Calls`.
    pub calls: Code,
    /// The crates that these must link. If the optimiser removed one, it would pass for no reason.
    pub crates: &'static [&'static str],
}

fn declared(registry: Registry) -> impl Iterator<Item = &'static NoPanic> {
    registry.schemes().flat_map(|scheme| &scheme.no_panic)
}

/// The calls of every scheme. It is linked, and never run.
pub fn program(registry: Registry) -> Result<Program> {
    let parts: Vec<_> = declared(registry).map(|it| it.calls.source()).collect::<Result<_>>()?;
    let main = format!("unknown::link_all(&[{}])", parts.join(",\n"));
    Ok(Program::joined("no-panic", main).with(FEATURES))
}

pub fn check(registry: Registry) -> Result<()> {
    IN_CI.into_iter().try_for_each(|build| check_build(registry, build))
}

pub fn check_other_builds(registry: Registry) -> Result<()> {
    OTHERS.into_iter().try_for_each(|build| check_build(registry, build))
}

fn check_build(registry: Registry, (board, opt): (&str, OptLevel)) -> Result<()> {
    let board = named(board)?;
    let build = format!("{} at opt-level {}", board.target, opt.name());

    let control = panics(&Footprint::link(board, CONTROL, opt)?)?;
    let names_it = control.places.iter().any(|place| place.contains("panicking.rs"));
    ensure!(!control.symbols.is_empty() && names_it, "{build}: missed the control: {control:?}");

    let elf = Footprint::link(board, program(registry)?, opt)?;
    for name in declared(registry).flat_map(|it| it.crates) {
        let is_linked = elf.windows(name.len()).any(|bytes| bytes == name.as_bytes());
        ensure!(is_linked, "{build}: nothing of {name} is linked");
    }
    require_none(&elf, &build)?;
    println!("{build}: the panic handler is not linked, and it is in the control");
    Ok(())
}

/// The same for each benchmark of ours that verifies or decapsulates, as it is measured. After the
/// step `figures`, these are linked already.
pub fn check_benchmarks(registry: Registry) -> Result<()> {
    let mut count = 0;
    for case in registry.cases() {
        let has = |words: &[&str]| words.iter().any(|word| case.program.name.contains(word));
        // Without LTO, the handler stays whether or not anything calls it.
        let has_lto = !matches!(case.opt, OptLevel::SpeedWithoutLto | OptLevel::Debug);
        if has_lto && has(&["verify", "decaps", "x25519", "ntru"]) {
            for board in case.boards.iter().filter_map(|board| Board::named(board)) {
                let build = format!("{} on {}", case.program.name, board.name);
                require_none(&Footprint::link(board, case.program, case.opt)?, &build)?;
                count += 1;
            }
        }
    }
    ensure!(count > 0, "no benchmark was checked");
    println!("{count} figures are of firmware without the panic handler");
    Ok(())
}

fn require_none(elf: &[u8], build: &str) -> Result<()> {
    let found = panics(elf)?;
    ensure!(found.symbols.is_empty(), "{build} can panic: {found:#?}");
    Ok(())
}
