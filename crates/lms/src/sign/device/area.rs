//! One tree's nodes in flash.
//!
//! Each entry has a MAC of its own, which is checked at every read. Whatever is missing, torn or
//! forged is computed again from the nodes below it, so damage changes no signature.

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::bytes::Aligned;
use pqmote_core::ct::Mask;
use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_core::stack::Marks;
use pqmote_core::{bytes, wiping};

use super::known_answer::KnownAnswer;
use super::layout::{ENTRY_LEN, Shape};
use super::{DeviceError, Failure};
use crate::SignError;
use crate::hashes::output;
use crate::sign::confirm::{confirm, twice};
use crate::sign::tree::Tree;
use crate::sign::{PrivateKey, stack};

const VERSION: u8 = 1;
const NODE_AT: usize = 8;
const TAG_AT: usize = NODE_AT + size_of::<Digest>();

/// `version || H || W || 0 || u32(r) || node || MAC`
type Entry = Aligned<{ ENTRY_LEN as usize }>;

fn seal<H: Hash>(tree: &Tree<'_, H>, r: u32, node: &[u8]) -> Result<Entry, HashError> {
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
fn authenticate<H: Hash>(tree: &Tree<'_, H>, entry: &Entry) -> Result<Option<u32>, HashError> {
    if entry.0[0] != VERSION {
        return Ok(None);
    }
    let r = u32::from_be_bytes([entry.0[4], entry.0[5], entry.0[6], entry.0[7]]);
    let expected = seal(tree, r, &entry.0[NODE_AT..])?;
    // Public: whether the flash is intact. The right tag for a forged entry stays secret.
    Ok(Mask::equal(&expected.0, &entry.0).declassify().then_some(r))
}

pub(super) fn agree<H: Hash>(first: &Digest, second: &Digest) -> Result<(), HashError> {
    confirm::<H>(first, |again| {
        *again = *second;
        Ok(())
    })
}

/// Some of the entries of a page.
#[derive(Clone, Copy)]
struct Offsets {
    end: u32,
    except: Option<u32>,
}

impl Offsets {
    fn iter(self) -> impl Iterator<Item = u32> {
        (0..self.end).step_by(ENTRY_LEN as usize).filter(move |&at| Some(at) != self.except)
    }
}

/// Leaves that are at hand in RAM, by their number in the tree.
pub(super) type Leaves<'a> = &'a dyn Fn(u32) -> Option<&'a Digest>;

pub(super) struct Area<'a, H, F> {
    pub flash: &'a mut F,
    pub tree: &'a Tree<'a, H>,
    pub known_answer: KnownAnswer<'a, H>,
    pub marks: &'a Marks,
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
        let mut entry = Aligned([0; _]);
        self.flash.read(at, &mut entry.0).map_err(Self::failure)?;
        Ok(authenticate(self.tree, &entry)?.map(|r| (r, entry)))
    }

    fn write(&mut self, at: u32, entry: &Entry) -> Result<(), Failure<F>> {
        self.flash.write(at, &entry.0).map_err(Self::failure)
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
                bytes::copy(node, &entry.0[NODE_AT..]);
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
        // How deep the recursion goes depends on what the flash has lost.
        self.marks.cover(stack::to_hash::<H>());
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
        self.known_answer.check()?;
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
                self.renew(at - used, Offsets { end: used, except: None })?;
            }
            appending = true;
            self.write(at, &seal(self.tree, r, &node)?)?;
        }
        Ok(())
    }

    /// A node that the path of leaf `q` needs and the flash lacks, if any. Its children are stored,
    /// unless it is the root of a block.
    pub(super) fn find_damage(&mut self, q: u32) -> Result<Option<u32>, Failure<F>> {
        let block = self.shape.blocks() + (q >> self.shape.cut);
        let siblings = (0..block.ilog2()).map(|up| (block >> up) ^ 1);
        let mut lowest = self.first_missing(siblings.chain([1]))?;
        while let Some(r) = lowest
            && r < self.shape.blocks()
            && let Some(child) = self.first_missing(2 * r..2 * r + 2)?
        {
            lowest = Some(child);
        }
        Ok(lowest)
    }

    fn first_missing(
        &mut self,
        nodes: impl Iterator<Item = u32>,
    ) -> Result<Option<u32>, Failure<F>> {
        for r in nodes {
            if !self.load(r, &mut Digest::default())? {
                return Ok(Some(r));
            }
        }
        Ok(None)
    }

    /// Stores node `r` again, among the others of its page. Returns whether the page gained by it,
    /// which on worn flash it may not.
    pub(super) fn mend(&mut self, r: u32, node: &Digest) -> Result<bool, Failure<F>> {
        let at = self.start + self.shape.entry(r) * ENTRY_LEN;
        let (page, hole) = (at - at % Self::PAGE_LEN, at % Self::PAGE_LEN);
        let others = Offsets { end: Self::PAGE_LEN, except: Some(hole) };
        let before = self.count(page, others)?;
        self.renew(page, others)?;
        self.write(at, &seal(self.tree, r, node)?)?;
        Ok(self.count(page, Offsets { except: None, ..others })? > before)
    }

    fn count(&mut self, page: u32, offsets: Offsets) -> Result<u32, Failure<F>> {
        let mut count = 0;
        for offset in offsets.iter() {
            count += u32::from(self.read_for(page, page, offset)?.is_some());
        }
        Ok(count)
    }

    /// The entry at `offset` of `from`, if it belongs at that offset of `page`.
    fn read_for(&mut self, page: u32, from: u32, offset: u32) -> Result<Option<Entry>, Failure<F>> {
        let (shape, place) = (self.shape, page + offset - self.start);
        let belongs = |r| r < 2 * shape.blocks() && shape.entry(r) * ENTRY_LEN == place;
        Ok(self.read(from + offset)?.and_then(|(r, entry)| belongs(r).then_some(entry)))
    }

    /// Erases `page` and keeps the entries at `kept`. An earlier run may have torn a write among
    /// the others, which can read as blank and must not be written again.
    fn renew(&mut self, page: u32, kept: Offsets) -> Result<(), Failure<F>> {
        // If an earlier attempt was cut, the spare may have the only copy.
        for offset in kept.iter() {
            if let Some(entry) = self.read_for(page, page, offset)?
                && self.read_for(page, self.spare, offset)? != Some(entry)
            {
                self.copy(page, [page, self.spare], kept)?;
                break;
            }
        }
        self.copy(page, [self.spare, page], kept)
    }

    fn copy(&mut self, page: u32, [from, to]: [u32; 2], kept: Offsets) -> Result<(), Failure<F>> {
        self.erase(to)?;
        for offset in kept.iter() {
            if let Some(entry) = self.read_for(page, from, offset)? {
                self.write(to + offset, &entry)?;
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
