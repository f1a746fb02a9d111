//! A node as flash holds it, with a MAC of its own.

use pqmote_core::bytes::Aligned;
use pqmote_core::ct::Mask;
use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_core::{bytes, wiping};

use super::layout::ENTRY_LEN;
use crate::hashes::output;
use crate::sign::PrivateKey;
use crate::sign::confirm::twice;
use crate::sign::tree::Tree;

const VERSION: u8 = 1;
pub(super) const NODE_AT: usize = 8;
const TAG_AT: usize = NODE_AT + size_of::<Digest>();

/// `version || H || W || 0 || u32(r) || node || MAC`
pub(super) type Entry = Aligned<{ ENTRY_LEN as usize }>;

pub(super) fn seal<H: Hash>(tree: &Tree<'_, H>, r: u32, node: &[u8]) -> Result<Entry, HashError> {
    let mut entry = Aligned([0; _]);
    entry.0[..3].copy_from_slice(&[
        VERSION,
        tree.level.height.get() as u8,
        tree.level.width.get() as u8,
    ]);
    entry.0[4..NODE_AT].copy_from_slice(&r.to_be_bytes());
    bytes::copy(&mut entry.0[NODE_AT..][..H::FUNCTION.output_len()], node);
    let tag = tree.node_mac(&entry.0[..TAG_AT])?;
    bytes::copy(&mut entry.0[TAG_AT..], &tag);
    Ok(entry)
}

/// Which node of `tree` this is, if any.
pub(super) fn authenticate<H: Hash>(
    tree: &Tree<'_, H>,
    entry: &Entry,
) -> Result<Option<u32>, HashError> {
    if entry.0[0] != VERSION {
        return Ok(None);
    }
    let r = u32::from_be_bytes([entry.0[4], entry.0[5], entry.0[6], entry.0[7]]);
    let expected = seal(tree, r, &entry.0[NODE_AT..])?;
    // Public: whether the flash is intact. The right tag for a forged entry stays secret.
    Ok(Mask::equal(&expected.0, &entry.0).declassify().then_some(r))
}

impl<H: Hash> PrivateKey<'_, H> {
    /// Passes the top tree to `write`, in pieces, as a [`DeviceSigner`](crate::DeviceSigner) keeps
    /// it at the start of its range. Programming that into flash spares the device key generation.
    ///
    /// It holds no secrets and fits any page size. Nodes come from the cache where it has them.
    /// The device trusts the others too, so they are computed twice.
    pub fn top_tree_image(
        &mut self,
        uncached_height: u32,
        mut write: impl FnMut(&[u8]),
    ) -> Result<(), HashError> {
        wiping!(self.stack_len(), {
            self.finish_top_cache()?;
            let (params, tree) = (&self.secret.params, self.secret.tree(0, 0)?);
            let (shape, cache) =
                (params.shape(0, uncached_height), self.cache.section::<H>(params, 0));
            let mut waiting = [Digest::default(); crate::Height::H25.get() as usize + 1];
            for blocks in 1..=shape.blocks() {
                let mut node = Digest::default();
                for (up, r) in shape.completed_by(blocks).enumerate() {
                    match cache.as_ref().and_then(|section| section.node(r)) {
                        Some(cached) => bytes::copy(&mut node, cached),
                        None if up == 0 => twice::<H>(&mut node, |node| tree.node(r, node))?,
                        None => {
                            let (left, right) = (output::<H>(&waiting[up - 1]), node);
                            twice::<H>(&mut node, |node| {
                                *node = right;
                                tree.parent(2 * r + 1, node, left)
                            })?;
                        }
                    }
                    write(&seal(&tree, r, &node)?.0);
                }
                waiting[blocks.trailing_zeros() as usize] = node;
            }
            Ok(())
        })
    }
}
