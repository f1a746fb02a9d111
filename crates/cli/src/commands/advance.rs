//! `pqmote key advance`. An index only moves forward, and never into a range that was split off.

use std::path::Path;

use anyhow::Result;

use crate::args::Advance;
use crate::custody::Custody;
use crate::report;

pub fn run(args: &Advance) -> Result<()> {
    let mut custody = Custody::take(&args.key)?;
    // Only `--to` says where the key stands. The others count from what the ledger knows.
    let next = match args.to {
        Some(next) => next,
        None => {
            custody.check_adopted()?;
            custody.corrected_share().next.saturating_add(args.by.unwrap_or(0))
        }
    };
    move_to(&mut custody, next, &args.key)
}

/// Advances the key, and says what changed.
pub fn move_to(custody: &mut Custody, next: u64, name: &Path) -> Result<()> {
    let before = custody.key().share;
    custody.advance_to(next)?;
    let share = custody.key().share;
    if share.end < before.end {
        report::done(format!("Dropped the indices from {} on, which were split off.", share.end));
    }
    report::done(format!(
        "{} {} index {next}, and has {} left.",
        name.display(),
        if next == before.next {
            "stays at".into()
        } else {
            format!("went from index {} to", before.next)
        },
        report::signatures(share.remaining())
    ));
    Ok(())
}
