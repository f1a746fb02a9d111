//! `pqmote key advance`. An index only moves forward, and never into a range that was split off.

use anyhow::{Result, ensure};

use crate::args::Advance;
use crate::lms::{Custody, Share};
use crate::report;

pub fn run(args: &Advance) -> Result<()> {
    let mut custody = Custody::take(&args.key)?;
    let (name, before, allowed) =
        (args.key.display(), custody.key().share, custody.corrected_share());
    ensure!(
        custody.is_in_ledger() || args.to.or(args.by).is_some(),
        "this machine's ledger has no record of {name}, so there is nothing to catch up with. \
         Say how far to go with --to or --by; `pqmote key audit` shows the highest index in a \
         folder of signatures"
    );

    let next = args.to.unwrap_or(allowed.next.saturating_add(args.by.unwrap_or(0)));
    ensure!(
        next >= allowed.next,
        "an index never goes back: every one below {} is used, or may be",
        allowed.next
    );
    ensure!(
        next <= allowed.end.max(allowed.next),
        "index {next} is out of reach: {name} ends at {}{}",
        allowed.end,
        if allowed.end < custody.key().secret.params.capacity() {
            ", and the indices from there on were split off"
        } else {
            ""
        }
    );
    let share = Share { next, ..allowed };
    custody.update(share, None)?;

    if share.end < before.end {
        report::done(format!("Dropped the indices from {} on, which were split off.", share.end));
    }
    report::done(format!(
        "{name} {} index {next}, and has {} left.",
        if next == before.next {
            "stays at".into()
        } else {
            format!("went from index {} to", before.next)
        },
        report::signatures(share.remaining())
    ));
    Ok(())
}
