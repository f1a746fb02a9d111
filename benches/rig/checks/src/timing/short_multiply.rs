//! Checks that `--cfg pqmote_short_multiply` leaves no long multiply in firmware with secret
//! operations, on the cores that otherwise get them.

use std::iter::zip;

use anyhow::{Result, ensure};

use super::decode::Slow;
use super::disassembly::is_public;
use super::listing::Listing;
use super::{forbidden, gather};
use crate::Registry;
use crate::boards::emulated;
use crate::text::grouped;
use pqmote_runner::{Firmware, OptLevel, link_with_cfg};

pub fn check(registry: Registry) -> Result<()> {
    let (programs, mut complaints) = (gather(registry, |it| it.short_multiply), Vec::new());
    for board in emulated().filter(|board| !forbidden(board).contains(&Slow::LongMultiply)) {
        let mut usual = programs.iter().map(|&program| {
            let listing = Listing::read(&Firmware::build(board, program, OptLevel::Size)?.elf)?;
            anyhow::Ok(!multiplying(registry, &listing)?.is_empty())
        });
        ensure!(
            usual.any(|has_some| has_some.unwrap_or_default()),
            "{}: the check finds no long multiply without the flag",
            board.name
        );
        let mut count = 0;
        let linked = link_with_cfg(board, &programs, "pqmote_short_multiply")?;
        for (program, elf) in zip(&programs, linked) {
            let (listing, place) =
                (Listing::read(&elf)?, format!("{}: {}", board.name, program.name));
            let complaint = |name| format!("{place}: a long multiply in {name}");
            complaints.extend(multiplying(registry, &listing)?.into_iter().map(complaint));
            count += listing.instruction_count();
        }
        println!("{}: searched {} instructions for a long multiply", board.name, grouped(count));
    }
    ensure!(complaints.is_empty(), "\n{}", complaints.join("\n"));
    Ok(())
}

/// The functions with a long multiply that may see a secret.
fn multiplying(registry: Registry, listing: &Listing) -> Result<Vec<&str>> {
    let lengths = gather(registry, |timing| timing.divide_a_length);
    let is_harmless =
        |name: &str| is_public(registry, name) || lengths.iter().any(|it| name.ends_with(it));
    let found = listing.slow_operations()?.into_iter();
    let secret = found.filter(|&(name, slow)| slow == Slow::LongMultiply && !is_harmless(name));
    Ok(secret.map(|(name, _)| name).collect())
}
