//! Checks that `--cfg pqmote_short_multiply` leaves no long multiply in firmware with secret
//! operations, on the cores that otherwise get them.

use std::iter::zip;

use anyhow::{Result, ensure};

use super::decode::Slow;
use super::disassembly::is_public;
use super::listing::Listing;
use super::{LEAKY, Timing, forbidden};
use crate::Registry;
use crate::boards::emulated;
use crate::text::grouped;
use pqmote_runner::{Firmware, OptLevel, link_with_cfg};

pub fn check(registry: Registry) -> Result<()> {
    let owned = |timing: &'static Timing| timing.short_multiply.iter().map(move |it| (timing, *it));
    let (owners, programs): (Vec<_>, Vec<_>) =
        registry.schemes().flat_map(|scheme| owned(&scheme.timing)).unzip();
    let mut complaints = Vec::new();
    for board in emulated().filter(|board| !forbidden(board).contains(&Slow::LongMultiply)) {
        let control = Listing::read(&Firmware::build(board, LEAKY, OptLevel::Size)?.elf)?;
        ensure!(
            !multiplying(registry, &Timing::NONE, &control)?.is_empty(),
            "{}: the check misses the long multiply of a program that leaks",
            board.name
        );
        let mut count = 0;
        let linked = link_with_cfg(board, &programs, "pqmote_short_multiply")?;
        for ((owner, program), elf) in zip(zip(&owners, &programs), linked) {
            let (listing, place) =
                (Listing::read(&elf)?, format!("{}: {}", board.name, program.name));
            let complaint = |name| format!("{place}: a long multiply in {name}");
            complaints.extend(multiplying(registry, owner, &listing)?.into_iter().map(complaint));
            count += listing.instruction_count();
        }
        println!("{}: searched {} instructions for a long multiply", board.name, grouped(count));
    }
    ensure!(complaints.is_empty(), "\n{}", complaints.join("\n"));
    Ok(())
}

/// The functions with a long multiply that may see a secret.
fn multiplying<'a>(
    registry: Registry,
    owner: &Timing,
    listing: &'a Listing,
) -> Result<Vec<&'a str>> {
    let lengths = owner.divide_a_length;
    let is_harmless =
        |name: &str| is_public(registry, name) || lengths.iter().any(|it| name.ends_with(it));
    let found = listing.slow_operations()?.into_iter();
    let secret = found.filter(|&(name, slow)| slow == Slow::LongMultiply && !is_harmless(name));
    Ok(secret.map(|(name, _)| name).collect())
}
