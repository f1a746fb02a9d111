//! `pqmote key adopt`: the user says where a key stands, and this machine's ledger takes it on.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::advance::move_to;
use super::released;
use crate::args::Adopt;
use crate::custody::Custody;
use crate::report;

/// Kills, lost files and a cautious `key advance --by` explain a gap up to this.
const MAX_GAP: u64 = 1000;

pub fn run(args: &Adopt) -> Result<()> {
    let mut custody = Custody::take(&args.key)?;
    let (name, allowed) = (args.key.display(), custody.corrected_share());
    let next = if args.unused {
        ensure!(
            allowed.next == allowed.first,
            "{name} is not unused: it starts at index {}, and has reached {}. Use --after with \
             all that it signed, or `pqmote key advance --to`",
            allowed.first,
            allowed.next
        );
        allowed.next
    } else {
        allowed.next.max(highest_used(&custody, &args.after)? + 1)
    };
    move_to(&mut custody, next, &args.key)?;
    report::done("This machine has adopted it. No other copy may sign again.");
    Ok(())
}

/// The highest of the key file's own indices that a signature under `paths` used.
fn highest_used(custody: &Custody, paths: &[PathBuf]) -> Result<u64> {
    let (share, mut used, mut others) = (custody.corrected_share(), Vec::new(), 0);
    let scan = released::scan(paths, &mut |signature, _| {
        // Those from its end on are another part's, and say nothing about this one.
        let index = signature.index().filter(|index| (share.first..share.end).contains(index));
        match index {
            Some(index) if custody.key().secret.has_made(signature)? => used.push(index),
            _ => others += 1,
        }
        Ok(())
    });
    scan.check_complete("the key was not adopted")?;
    let (count, runs) = (report::signatures(used.len() as u64), report::runs(&mut used));
    let Some(&highest) = used.last() else {
        anyhow::bail!(
            "the key was not adopted: no signature there is from this key file's indices ({others} \
             are from other keys or parts). Name the right paths, or use --unused if it never signed"
        );
    };
    let gap = widest_gap(share.next, &used);
    // A split takes the last indices, so a far jump looks like the signature of a part.
    ensure!(
        gap <= MAX_GAP.min(share.end - highest),
        "the key was not adopted: it stands at index {}, and these signatures use {runs}. The \
         higher ones may be from a part that was split off after this file was saved, and going on \
         there would use that part's one-time keys. If no part was, run `pqmote key advance --to {}`",
        share.next,
        highest + 1
    );
    report::done(format!("Found {count} by this key, at indices {runs}, and {others} by others."));
    if gap > 0 {
        report::warn(
            "those indices have a gap. If later signatures are missing too, use `pqmote key advance --by`",
        );
    }
    Ok(highest)
}

/// The most indices in a row that `used`, which is sorted, passes over from `next` on.
fn widest_gap(next: u64, used: &[u64]) -> u64 {
    let starts = [next].into_iter().chain(used.iter().map(|&index| next.max(index + 1)));
    used.iter().zip(starts).map(|(index, start)| index.saturating_sub(start)).max().unwrap_or(0)
}
