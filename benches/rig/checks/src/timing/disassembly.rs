//! Checks that firmware with secret operations holds no division and, on Cortex-M0 and M3, no long
//! multiply, but in the functions that take no secret.
//!
//! It reads all that was linked. That includes whatever an operation can reach, through a pointer too.

use std::iter::zip;

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;

use super::decode::Slow;
use super::inputs::{How, Leak};
use super::listing::Listing;
use super::trace::Trace;
use super::{LEAKY, Levels, forbidden, gather};
use crate::Registry;
use crate::boards::with_m33;
use crate::text::grouped;
use pqmote_runner::{Firmware, OptLevel, Sample};

/// What any firmware may have.
const PUBLIC: &[&str] = &[
    // Prints an index or a length, for the message of a failed bounds check.
    "<usize as core::fmt::Display>::fmt",
    // The same for leaf numbers, which the LMS signer clamps to a range.
    "<u64 as core::fmt::Debug>::fmt",
    // The benchmarks' meter, which turns a timer's ticks into instructions.
    "pqmote_runtime::meter::measure",
];

/// Whether a function takes no secret.
pub fn is_public(registry: Registry, function: &str) -> bool {
    let names = gather(registry, |timing| timing.public);
    PUBLIC.iter().chain(&names).any(|name| function.ends_with(name))
}

pub fn check(registry: Registry, levels: Levels) -> Result<()> {
    let one_set = gather(registry, |it| it.one_set);
    let mut complaints = Vec::new();
    for board in with_m33() {
        // Cortex-M33 has the code of M4, so one set will do.
        let mut every_set = gather(registry, |it| it.every_set);
        every_set.retain(|_| board.name != "qemu-m33");
        sees_what_never_runs(registry, &Firmware::build(board, LEAKY, OptLevel::Size)?)?;
        let mut built = Firmware::build_all(board, &every_set, levels.shared())?;
        built.extend(Firmware::build_all(board, &one_set, levels.of(board))?);
        let mut count = 0;
        for (program, firmware) in zip(every_set.iter().chain(&one_set), built) {
            let (name, listing) =
                (format!("{}: {}", board.name, program.name), Listing::read(&firmware.elf)?);
            let found = findings(registry, &listing, board).context(name.clone())?;
            complaints.extend(found.iter().map(|finding| format!("{name}: {finding}")));
            count += listing.instruction_count();
        }
        let sought: Vec<_> = forbidden(board).iter().map(Slow::to_string).collect();
        println!(
            "{}: searched {} instructions for {}",
            board.name,
            grouped(count),
            sought.join(" or ")
        );
    }
    ensure!(complaints.is_empty(), "\n{}", complaints.join("\n"));
    Ok(())
}

fn findings(registry: Registry, listing: &Listing, board: &Board) -> Result<Vec<String>> {
    Ok((listing.slow_operations()?.into_iter())
        .filter(|(name, slow)| forbidden(board).contains(slow) && !is_public(registry, name))
        .map(|(name, slow)| format!("{slow} in {name}"))
        .collect())
}

/// The leaky program has these behind function pointers, where a trace does not come.
fn sees_what_never_runs(registry: Registry, leaky: &Firmware) -> Result<()> {
    let forbidden = forbidden(leaky.board);
    let sample = Sample::of(Leak { how: How::Nothing, secret: 1 });
    Trace::record(leaky, &sample, &[])?.check_instructions(forbidden)?;

    let complaints = findings(registry, &Listing::read(&leaky.elf)?, leaky.board)?;
    for (slow, function) in [
        (Slow::Division, "dormant_division"),
        (Slow::Division, "dormant_long_division"),
        (Slow::LongMultiply, "dormant_multiply"),
    ] {
        let is_it = |it: &String| it.starts_with(&slow.to_string()) && it.ends_with(function);
        ensure!(
            complaints.iter().any(is_it) == forbidden.contains(&slow),
            "{}: the check is wrong about {slow} in {function}: it gave {complaints:?}",
            leaky.board.name
        );
    }
    Ok(())
}
