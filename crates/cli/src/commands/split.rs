//! `pqmote key split`. The source shrinks durably, and the ledger knows, before the new file exists.

use anyhow::{Context, Result, ensure};

use crate::args::Split;
use crate::input::public_key;
use crate::lms::{Custody, Key, Share};
use crate::report;
use crate::storage::{Access, Pending};

pub fn run(args: &Split) -> Result<()> {
    let mut custody = Custody::take(&args.key)?;
    custody.check_current()?;
    let (share, source) = (custody.key().share, args.key.display());
    // Keeping one also keeps the two shares' first indices apart.
    ensure!(
        args.count < share.remaining(),
        "{source} has {} left, and must keep at least one. To hand over all, move the file",
        report::signatures(share.remaining())
    );
    let given = Share::unused(share.end - args.count, share.end);
    let kept = Share { end: given.first, ..share };

    args.out.check_free()?;
    let record = Key { share: given, ..custody.key().clone() }.encode();
    let output = Pending::reserve(&args.out.key(), record.len(), Access::Owner)?;
    public_key::save(&custody.key().public, &args.out.public_key())?;

    let range = format!("indices {} to {}", given.first, given.end - 1);
    custody
        .update(kept, Some(given))
        .and_then(|()| output.create(&record))
        .with_context(|| format!("the split failed, and {source} may have lost {range}"))?;
    custody.copy_cache_to(&args.out.cache());

    report::done(format!(
        "Moved {range} to {new}. {source} has {} left.\nMove {new} to its machine, and keep no \
         copy here.",
        report::signatures(kept.remaining()),
        new = args.out.key().display(),
    ));
    Ok(())
}
