//! One tree's nodes in flash.
//!
//! Each entry has a MAC of its own, which is checked at every read. Whatever is missing, torn or
//! forged is computed again from the nodes below it, so the flash can cost time and nothing else.

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::bytes;
use pqmote_core::hash::{Digest, Hash, HashError};
use subtle::ConstantTimeEq;

use super::layout::{ENTRY_LEN, Shape};
use super::{DeviceError, Failure};
use crate::SignError;
use crate::hashes::output;
use crate::sign::PrivateKey;
use crate::sign::confirm::confirm;
use crate::sign::tree::Tree;

const VERSION: u8 = 1;
const NODE_AT: usize = 8;
const TAG_AT: usize = NODE_AT + size_of::<Digest>();

/// `version || H || W || 0 || u32(r) || node || MAC`
type Entry = [u8; ENTRY_LEN as usize];

fn seal<H: Hash>(tree: &Tree<'_, H>, r: u32, node: &[u8]) -> Result<Entry, HashError> {
    let mut entry = [0; _];
    entry[..3].copy_from_slice(&[
        VERSION,
        tree.level.height.get() as u8,
        tree.level.width.get() as u8,
    ]);
    entry[4..NODE_AT].copy_from_slice(&r.to_be_bytes());
    bytes::copy(&mut entry[NODE_AT..][..H::FUNCTION.output_len()], node);
    let tag = tree.node_mac(&entry[..TAG_AT])?;
    bytes::copy(&mut entry[TAG_AT..], &tag);
    Ok(entry)
}

/// Which node of `tree` this is, if any.
fn authenticate<H: Hash>(tree: &Tree<'_, H>, entry: &Entry) -> Result<Option<u32>, HashError> {
    if entry[0] != VERSION {
        return Ok(None);
    }
    let r = u32::from_be_bytes([entry[4], entry[5], entry[6], entry[7]]);
    let expected = seal(tree, r, &entry[NODE_AT..])?;
    Ok(bool::from(expected.ct_eq(entry)).then_some(r))
}

pub(super) fn agree<H: Hash>(first: &Digest, second: &Digest) -> Result<(), HashError> {
    confirm::<H>(first, |again| {
        *again = *second;
        Ok(())
    })
}

/// Leaves that are at hand in RAM, by their number in the tree.
pub(super) type Leaves<'a> = &'a dyn Fn(u32) -> Option<&'a Digest>;

pub(super) struct Area<'a, H, F> {
    pub flash: &'a mut F,
    pub tree: &'a Tree<'a, H>,
    pub shape: Shape,
    pub start: u32,
    /// Holds a page's entries while that page is erased.
    pub spare: u32,
}

impl<H: Hash, F: NorFlash> Area<'_, H, F> {
    const PAGE_LEN: u32 = F::ERASE_SIZE as u32;

    fn failure(error: F::Error) -> Failure<F> {
        SignError::Store(DeviceError::Flash(error))
    }

    /// The entry at `at` and its node's number, if it is authentic.
    fn read(&mut self, at: u32) -> Result<Option<(u32, Entry)>, Failure<F>> {
        let mut entry = [0; _];
        self.flash.read(at, &mut entry).map_err(Self::failure)?;
        Ok(authenticate(self.tree, &entry)?.map(|r| (r, entry)))
    }

    fn erase(&mut self, page: u32) -> Result<(), Failure<F>> {
        self.flash.erase(page, page + Self::PAGE_LEN).map_err(Self::failure)
    }

    /// Whether the area starts with a node of this tree that belongs elsewhere.
    pub(super) fn has_other_shape(&mut self) -> Result<bool, Failure<F>> {
        Ok(self.read(self.start)?.is_some_and(|(r, _)| r != self.shape.blocks()))
    }

    /// Fetches node `r` if it is stored. Out of line, to keep its state out of the recursion.
    #[inline(never)]
    fn load(&mut self, r: u32, node: &mut Digest) -> Result<bool, Failure<F>> {
        let offset = self.shape.entry(r) * ENTRY_LEN;
        for at in [self.start + offset, self.spare + offset % Self::PAGE_LEN] {
            if let Some((found, entry)) = self.read(at)?
                && found == r
            {
                bytes::copy(node, &entry[NODE_AT..]);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How many blocks are stored, with all the nodes that they complete.
    pub(super) fn blocks_done(&mut self) -> Result<u32, Failure<F>> {
        for blocks in (1..=self.shape.blocks()).rev() {
            if let Some(last) = self.shape.completed_by(blocks).next_back()
                && self.load(last, &mut Digest::default())?
            {
                return Ok(blocks);
            }
        }
        Ok(0)
    }

    /// Node `r`: from flash, from `leaves`, or computed.
    pub(super) fn node(
        &mut self,
        r: u32,
        leaves: Leaves<'_>,
        node: &mut Digest,
    ) -> Result<(), Failure<F>> {
        let height = self.shape.node_height(r);
        if height >= self.shape.cut && self.load(r, node)? {
            return Ok(());
        }
        if height > 0 {
            return self.join_children(r, leaves, node);
        }
        match leaves(r - self.tree.level.leaves()) {
            Some(leaf) => *node = *leaf,
            None => self.tree.node(r, node)?,
        }
        Ok(())
    }

    fn join_children(
        &mut self,
        r: u32,
        leaves: Leaves<'_>,
        node: &mut Digest,
    ) -> Result<(), Failure<F>> {
        let mut right = Digest::default();
        self.node(2 * r, leaves, node)?;
        self.node(2 * r + 1, leaves, &mut right)?;
        Ok(self.tree.parent(2 * r, node, output::<H>(&right))?)
    }

    /// Node `r`, for a parent to sign or to build on: fetched or computed twice, and never from
    /// the leaves in RAM, which were computed once.
    pub(super) fn confirmed_node(&mut self, r: u32) -> Result<Digest, Failure<F>> {
        let (mut node, mut again) = (Digest::default(), Digest::default());
        self.node(r, &|_| None, &mut node)?;
        core::hint::black_box(&mut *self).node(r, &|_| None, &mut again)?;
        agree::<H>(&node, &again)?;
        Ok(node)
    }

    /// Stores the root of block number `blocks - 1`, and the nodes that it completes.
    /// `appending` says that this run has erased the page and written all before them.
    pub(super) fn store_block(
        &mut self,
        blocks: u32,
        root: &Digest,
        mut appending: bool,
    ) -> Result<(), Failure<F>> {
        for (up, r) in self.shape.completed_by(blocks).enumerate() {
            let node = if up == 0 { *root } else { self.confirmed_node(r)? };
            let offset = self.shape.entry(r) * ENTRY_LEN;
            let (at, used) = (self.start + offset, offset % Self::PAGE_LEN);
            if used == 0 {
                self.erase(at)?;
            } else if !appending {
                self.renew(at - used, used)?;
            }
            appending = true;
            self.flash.write(at, &seal(self.tree, r, &node)?).map_err(Self::failure)?;
        }
        Ok(())
    }

    /// Erases `page` and keeps its first `used` bytes. An earlier run may have torn a write behind
    /// them, which can read as blank and must not be written again.
    fn renew(&mut self, page: u32, used: u32) -> Result<(), Failure<F>> {
        // If an earlier attempt was cut, the spare may have the only copy.
        for offset in (0..used).step_by(ENTRY_LEN as usize) {
            if let Some(entry) = self.read(page + offset)?
                && self.read(self.spare + offset)? != Some(entry)
            {
                self.copy(page, self.spare, used)?;
                break;
            }
        }
        self.copy(self.spare, page, used)
    }

    fn copy(&mut self, from: u32, to: u32, used: u32) -> Result<(), Failure<F>> {
        self.erase(to)?;
        for offset in (0..used).step_by(ENTRY_LEN as usize) {
            if let Some((_, entry)) = self.read(from + offset)? {
                self.flash.write(to + offset, &entry).map_err(Self::failure)?;
            }
        }
        Ok(())
    }
}

impl<H: Hash> PrivateKey<'_, H> {
    /// Passes the top tree to `write`, in pieces, as a [`DeviceSigner`](crate::DeviceSigner) keeps
    /// it at the start of its range. Programming that into flash spares the device key generation.
    ///
    /// It holds no secrets and fits any page size. Nodes come from the cache where it has them.
    pub fn top_tree_image(
        &mut self,
        uncached_height: u32,
        mut write: impl FnMut(&[u8]),
    ) -> Result<(), HashError> {
        // This finishes the cache, if there is one.
        self.public_key()?;
        let (params, tree) = (&self.secret.params, self.secret.tree(0, 0)?);
        let (shape, cache) = (params.shape(0, uncached_height), self.cache.section::<H>(params, 0));
        let mut waiting = [Digest::default(); crate::Height::H25.get() as usize + 1];
        for blocks in 1..=shape.blocks() {
            let mut node = Digest::default();
            for (up, r) in shape.completed_by(blocks).enumerate() {
                match cache.as_ref().and_then(|section| section.node(r)) {
                    Some(cached) => bytes::copy(&mut node, cached),
                    None if up == 0 => tree.node(r, &mut node)?,
                    None => tree.parent(2 * r + 1, &mut node, output::<H>(&waiting[up - 1]))?,
                }
                write(&seal(&tree, r, &node)?);
            }
            waiting[blocks.trailing_zeros() as usize] = node;
        }
        Ok(())
    }
}
