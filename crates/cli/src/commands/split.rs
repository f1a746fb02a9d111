//! `pqmote key split`. The source shrinks durably, and the ledger knows, before the new file exists.

use anyhow::{Result, ensure};

use crate::args::Split;
use crate::custody::{Cache, Custody};
use crate::format::private_key::encode_lms;
use crate::scheme::PublicKey;
use crate::scheme::lms::{Key, Share};
use crate::storage::{Access, Pending};
use crate::{output, report};

pub fn run(args: &Split) -> Result<()> {
    let mut custody = Custody::take(&args.key)?;
    custody.check_usable()?;
    let (share, source) = (custody.key().share, args.key.display());
    // Keeping one also keeps the two shares' first indices apart.
    ensure!(
        args.count < share.remaining(),
        "{source} has {} left, and must keep at least one. To hand over all, move the file",
        report::signatures(share.remaining())
    );
    let given = Share::unused(share.end - args.count, share.end);
    let kept = Share { end: given.first, ..share };

    custody.prepare_handover(args.out.folder())?;
    args.out.check_free()?;
    Cache::check_free(&args.out.cache())?;
    let public = PublicKey::Lms(custody.key().public.clone());
    output::check_free_for(Some(&public), &args.out.public_key())?;
    let record =
        custody.protection().apply(encode_lms(&Key { share: given, ..custody.key().clone() }))?;
    let file = Pending::reserve(&args.out.key(), record.len() as u64, Access::Owner)?;
    output::save_public_key(&public, &args.out.public_key())?;

    let range = format!("indices {} to {}", given.first, given.end - 1);
    custody.hand_over(kept, &range, file, &record)?;
    custody.copy_cache_to(&args.out.cache());

    report::done(format!(
        "Moved {range} to {new}. {source} has {} left.\nMove {new} to its machine, and run \
         `pqmote key adopt --key {new} --unused` there. Keep no copy here.",
        report::signatures(kept.remaining()),
        new = args.out.key().display(),
    ));
    Ok(())
}
