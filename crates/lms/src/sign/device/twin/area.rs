//! One tree's nodes in flash.
//!
//! Each entry has a MAC of its own, which is checked at every read. Whatever is missing, torn,
//! unreadable or forged is computed again from the nodes below it, so damage changes no signature.

use pqmote_core::bytes::{self, Aligned};
use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_core::stack::Marks;

use super::{Failure, NorFlash, cover_work, twin};
use crate::hashes::output;
use crate::sign::confirm::confirm;
use crate::sign::device::entry::{Entry, NODE_AT, authenticate, seal};
use crate::sign::device::known_answer::KnownAnswer;
use crate::sign::device::layout::{ENTRY_LEN, Shape};
use crate::sign::stack;
use crate::sign::tree::Tree;
use crate::{Height, SignError};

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

/// An entry and its node's number, if it is authentic.
type Found = Option<(u32, Entry)>;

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
    /// Whether a node that the driver cannot read is an error. Otherwise it is missing, since flash
    /// with ECC refuses a word that a cut has torn.
    pub is_strict: bool,
}

#[twin]
impl<H: Hash, F: NorFlash> Area<'_, H, F> {
    const PAGE_LEN: u32 = F::ERASE_SIZE as u32;

    /// The inner error is the driver's.
    async fn try_read(&mut self, at: u32) -> Result<Result<Found, F::Error>, HashError> {
        let mut entry = Aligned([0; _]);
        if let Err(error) = self.flash.read(at, &mut entry.0).await {
            return Ok(Err(error));
        }
        cover_work::<H>(self.marks);
        Ok(Ok(authenticate(self.tree, &entry)?.map(|r| (r, entry))))
    }

    async fn read(&mut self, at: u32) -> Result<Found, HashError> {
        Ok(self.try_read(at).await?.unwrap_or(None))
    }

    async fn store(&mut self, at: u32, r: u32, node: &Digest) -> Result<(), Failure<F>> {
        cover_work::<H>(self.marks);
        self.write(at, &seal(self.tree, r, node)?).await
    }

    async fn write(&mut self, at: u32, entry: &Entry) -> Result<(), Failure<F>> {
        self.flash.write(at, &entry.0).await.map_err(SignError::Store)
    }

    async fn erase(&mut self, page: u32) -> Result<(), Failure<F>> {
        self.flash.erase(page, page + Self::PAGE_LEN).await.map_err(SignError::Store)
    }

    /// Whether the area starts with a node of this tree that belongs elsewhere.
    pub(super) async fn has_other_shape(&mut self) -> Result<bool, Failure<F>> {
        Ok(self.read(self.start).await?.is_some_and(|(r, _)| r != self.shape.blocks()))
    }

    /// Fetches node `r` if it is stored.
    #[inline(never)]
    async fn load(&mut self, r: u32, node: &mut Digest) -> Result<bool, Failure<F>> {
        let offset = self.shape.entry(r) * ENTRY_LEN;
        let mut failure = None;
        for at in [self.start + offset, self.spare + offset % Self::PAGE_LEN] {
            match self.try_read(at).await? {
                Ok(Some((found, entry))) if found == r => {
                    bytes::copy(node, &entry.0[NODE_AT..]);
                    return Ok(true);
                }
                Ok(_) => {}
                Err(error) => failure = Some(error),
            }
        }
        failure.filter(|_| self.is_strict).map_or(Ok(false), |error| Err(SignError::Store(error)))
    }

    /// How many blocks are stored, with all the nodes that they complete.
    pub(super) async fn blocks_done(&mut self) -> Result<u32, Failure<F>> {
        for blocks in (1..=self.shape.blocks()).rev() {
            if let Some(last) = self.shape.completed_by(blocks).next_back()
                && self.load(last, &mut Digest::default()).await?
            {
                return Ok(blocks);
            }
        }
        Ok(0)
    }

    /// Node `r`: from flash, from `leaves`, or computed.
    pub(super) async fn node(
        &mut self,
        r: u32,
        leaves: Leaves<'_>,
        node: &mut Digest,
    ) -> Result<(), Failure<F>> {
        self.marks.cover(stack::to_hash::<H>());
        if self.fetch(r, leaves, node).await? {
            return Ok(());
        }
        let mut right = Digest::default();
        if self.fetch(2 * r, leaves, node).await?
            && self.fetch(2 * r + 1, leaves, &mut right).await?
        {
            return Ok(self.tree.parent(2 * r, node, output::<H>(&right))?);
        }
        self.rebuild(r, leaves, node).await
    }

    /// Gets node `r`, unless it is above the blocks and the flash lacks it.
    async fn fetch(
        &mut self,
        r: u32,
        leaves: Leaves<'_>,
        node: &mut Digest,
    ) -> Result<bool, Failure<F>> {
        let (height, cut) = (self.shape.node_height(r), self.shape.cut);
        if height >= cut && self.load(r, node).await? {
            return Ok(true);
        }
        if height <= cut {
            self.compute(r, leaves, node)?;
        }
        Ok(height <= cut)
    }

    /// Joins what is left under `top`, from left to right. Only damage needs this much stack.
    #[inline(never)]
    async fn rebuild(
        &mut self,
        top: u32,
        leaves: Leaves<'_>,
        node: &mut Digest,
    ) -> Result<(), Failure<F>> {
        self.marks.cover(stack::to_hash::<H>());
        let (mut waiting, mut r) = ([Digest::default(); Height::H25.get() as usize], 2 * top);
        loop {
            while !self.fetch(r, leaves, node).await? {
                r *= 2;
            }
            while r & 1 == 1 {
                let left = &waiting[self.shape.node_height(r) as usize];
                self.tree.parent(r, node, output::<H>(left))?;
                r >>= 1;
                if r == top {
                    return Ok(());
                }
            }
            waiting[self.shape.node_height(r) as usize] = *node;
            r += 1;
        }
    }

    /// A node within a block. The recursion is as deep as the node is high: 8 at most.
    fn compute(&self, r: u32, leaves: Leaves<'_>, node: &mut Digest) -> Result<(), HashError> {
        self.marks.cover(stack::to_hash::<H>());
        cover_work::<H>(self.marks);
        let Some(q) = r.checked_sub(self.tree.level.leaves()) else {
            let mut right = Digest::default();
            self.compute(2 * r, leaves, node)?;
            self.compute(2 * r + 1, leaves, &mut right)?;
            return self.tree.parent(2 * r, node, output::<H>(&right));
        };
        match leaves(q) {
            Some(leaf) => *node = *leaf,
            None => self.tree.node(r, node)?,
        }
        Ok(())
    }

    /// Node `r`, for a parent to sign or to build on: fetched or computed twice, and never from
    /// the leaves in RAM, which were computed once.
    pub(super) async fn confirmed_node(&mut self, r: u32) -> Result<Digest, Failure<F>> {
        let (mut node, mut again) = (Digest::default(), Digest::default());
        self.node(r, &|_| None, &mut node).await?;
        cover_work::<H>(self.marks);
        self.known_answer.check()?;
        core::hint::black_box(&mut *self).node(r, &|_| None, &mut again).await?;
        agree::<H>(&node, &again)?;
        Ok(node)
    }

    /// Stores the root of block number `blocks - 1`, and the nodes that it completes.
    /// `appending` says that this run has erased the page and written all before them.
    pub(super) async fn store_block(
        &mut self,
        blocks: u32,
        root: &Digest,
        mut appending: bool,
    ) -> Result<(), Failure<F>> {
        for (up, r) in self.shape.completed_by(blocks).enumerate() {
            let node = if up == 0 { *root } else { self.confirmed_node(r).await? };
            let offset = self.shape.entry(r) * ENTRY_LEN;
            let (at, used) = (self.start + offset, offset % Self::PAGE_LEN);
            if used == 0 {
                self.erase(at).await?;
            } else if !appending {
                self.renew(at - used, Offsets { end: used, except: None }).await?;
            }
            appending = true;
            self.store(at, r, &node).await?;
            // With a driver that cannot read, each later node would be computed from its leaves.
            self.flash
                .read(at, &mut Aligned([0; ENTRY_LEN as usize]).0)
                .await
                .map_err(SignError::Store)?;
        }
        Ok(())
    }

    /// A node that the path of leaf `q` needs and the flash lacks, if any. Its children are stored,
    /// unless it is the root of a block.
    pub(super) async fn find_damage(&mut self, q: u32) -> Result<Option<u32>, Failure<F>> {
        let block = self.shape.blocks() + (q >> self.shape.cut);
        let siblings = (0..block.ilog2()).map(|up| (block >> up) ^ 1);
        let mut lowest = self.first_missing(siblings.chain([1])).await?;
        while let Some(r) = lowest
            && r < self.shape.blocks()
            && let Some(child) = self.first_missing(2 * r..2 * r + 2).await?
        {
            lowest = Some(child);
        }
        Ok(lowest)
    }

    async fn first_missing(
        &mut self,
        nodes: impl Iterator<Item = u32>,
    ) -> Result<Option<u32>, Failure<F>> {
        for r in nodes {
            if !self.load(r, &mut Digest::default()).await? {
                return Ok(Some(r));
            }
        }
        Ok(None)
    }

    /// Stores node `r` again, among the others of its page. Returns whether the page gained by it,
    /// which on worn flash it may not.
    pub(super) async fn mend(&mut self, r: u32, node: &Digest) -> Result<bool, Failure<F>> {
        let at = self.start + self.shape.entry(r) * ENTRY_LEN;
        let (page, hole) = (at - at % Self::PAGE_LEN, at % Self::PAGE_LEN);
        let others = Offsets { end: Self::PAGE_LEN, except: Some(hole) };
        let before = self.count(page, others).await?;
        self.renew(page, others).await?;
        self.store(at, r, node).await?;
        Ok(self.count(page, Offsets { except: None, ..others }).await? > before)
    }

    async fn count(&mut self, page: u32, offsets: Offsets) -> Result<u32, Failure<F>> {
        let mut count = 0;
        for offset in offsets.iter() {
            count += u32::from(self.read_for(page, page, offset).await?.is_some());
        }
        Ok(count)
    }

    /// The entry at `offset` of `from`, if it belongs at that offset of `page`.
    async fn read_for(
        &mut self,
        page: u32,
        from: u32,
        offset: u32,
    ) -> Result<Option<Entry>, Failure<F>> {
        let (shape, place) = (self.shape, page + offset - self.start);
        let belongs = |r| r < 2 * shape.blocks() && shape.entry(r) * ENTRY_LEN == place;
        Ok(self.read(from + offset).await?.and_then(|(r, entry)| belongs(r).then_some(entry)))
    }

    /// Erases `page` and keeps the entries at `kept`. An earlier run may have torn a write among
    /// the others, which can read as blank and must not be written again.
    async fn renew(&mut self, page: u32, kept: Offsets) -> Result<(), Failure<F>> {
        // If an earlier attempt was cut, the spare may have the only copy.
        for offset in kept.iter() {
            if let Some(entry) = self.read_for(page, page, offset).await?
                && self.read_for(page, self.spare, offset).await? != Some(entry)
            {
                self.copy(page, [page, self.spare], kept).await?;
                break;
            }
        }
        self.copy(page, [self.spare, page], kept).await
    }

    async fn copy(
        &mut self,
        page: u32,
        [from, to]: [u32; 2],
        kept: Offsets,
    ) -> Result<(), Failure<F>> {
        self.erase(to).await?;
        for offset in kept.iter() {
            if let Some(entry) = self.read_for(page, from, offset).await? {
                self.write(to + offset, &entry).await?;
            }
        }
        Ok(())
    }
}
