//! `pqmote key export`. The source and the ledger give up the indices before the record exists.

use anyhow::{Context, Result, ensure};
use pqmote::hash::Hash;
use pqmote::lms::KEY_RECORD_LEN;
use zeroize::Zeroizing;

use crate::args::Export;
use crate::custody::Custody;
use crate::scheme::PublicKey;
use crate::scheme::lms::{Share, with_hash};
use crate::storage::{Access, Pending, is_taken};
use crate::{output, report};

/// Enough for H25 at the greatest uncached height.
const MAX_TREE_LEN: u32 = 16 << 20;
/// With pages of one node, a level's spare page is this long.
const NODE_LEN: u32 = 64;

pub fn run(args: &Export) -> Result<()> {
    let mut custody = Custody::take(&args.key)?;
    let (share, source) = (custody.key().share, args.key.display());
    custody.check_usable()?;
    let count = args.count.unwrap_or(share.remaining());
    ensure!(
        count <= share.remaining(),
        "{source} has only {} left",
        report::signatures(share.remaining())
    );
    let given = Share::unused(share.end - count, share.end);
    // A key that gives all that it has counts as used up.
    let kept = match given.first == share.next {
        true => Share { next: share.end, ..share },
        false => Share { end: given.first, ..share },
    };

    let (record_path, tree_path) = (args.out.with(".record"), args.out.with(".tree"));
    for path in [&record_path, &tree_path] {
        ensure!(!is_taken(path), "{} exists, and is never overwritten", path.display());
    }
    let public = PublicKey::Lms(custody.key().public.clone());
    output::check_free_for(Some(&public), &args.out.public_key())?;
    custody.prepare_handover(args.out.folder())?;
    let record_file = Pending::reserve(&record_path, KEY_RECORD_LEN as u64, Access::Owner)?;
    let (record, tree) = with_hash!(custody.key().secret.hash, |hash| {
        contents(hash, &custody, given, args.uncached_height)
    })?;
    let tree_file = Pending::reserve(&tree_path, tree.len() as u64, Access::Anyone)?;
    output::save_public_key(&public, &args.out.public_key())?;

    let range = format!("indices {} to {}", given.first, given.end - 1);
    custody.hand_over(kept, &range, record_file, &record)?;
    // Last, since the device can do without it.
    tree_file.create(&tree).with_context(|| {
        let record = record_path.display();
        format!("{record} holds {range} and is good, but the device must build its own top tree")
    })?;

    report::done(format!(
        "Moved {range} to {record}. {source} has {} left.\nProvision one device with {record}, \
         once, and then delete it. {} is the top tree, for an uncached height of {}.",
        report::signatures(kept.remaining()),
        tree_path.display(),
        args.uncached_height,
        record = record_path.display(),
    ));
    if custody.protection().is_encrypted() {
        report::warn(format!(
            "{} holds the key in the clear, since a device has no passphrase",
            record_path.display()
        ));
    }
    Ok(())
}

/// The key record and the top tree.
fn contents<H: Hash + Send + Sync>(
    hash: H,
    custody: &Custody,
    given: Share,
    uncached_height: u32,
) -> Result<(Zeroizing<Vec<u8>>, Vec<u8>)> {
    let key = custody.key();
    let top = pqmote::lms::Params::single(key.secret.params.levels()[0]);
    let len = top.device_flash_len(uncached_height, NODE_LEN) - NODE_LEN;
    ensure!(len <= MAX_TREE_LEN, "the top tree would take over 16 MiB: raise --uncached-height");

    let mut cache = custody.load_cache()?;
    let mut private = cache.prepare(hash, &key.secret, key.share.next)?;
    ensure!(
        private.public_key()?.as_bytes() == key.public.as_bytes(),
        "the top tree does not match the public key. Delete the cache, and try again"
    );
    let (mut tree, bar) = (Vec::new(), report::progress_bar("Copying the tree", 0, len.into()));
    private.top_tree_image(uncached_height, |piece| {
        tree.extend_from_slice(piece);
        bar.inc(piece.len() as u64);
    })?;
    Ok((private.to_record(given.first..given.end)?.expose().to_vec().into(), tree))
}
