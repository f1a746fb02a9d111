//! The work of one level, a leaf at a time.
//!
//! Leaves are numbered on from one tree of a level to the next. While leaf `g` signs, two jobs run
//! ahead of it, each by one leaf for every leaf that is used:
//!
//! - The window, in RAM, reaches one block past `g`. It has the low part of every path.
//! - The builder, in flash, reaches one tree past `g`. So a tree is complete when its turn comes.
//!
//! Then the nodes of `g`'s path are looked up, and any that the flash has lost are stored again.

use core::hint::black_box;
use core::ops::Range;

use pqmote_core::bytes;
use pqmote_core::hash::{Digest, Hash};
use pqmote_core::stack::Marks;

use super::area::{Area, agree};
use super::{Failure, NorFlash, cover_work, twin, yield_now};
use crate::hashes::output;
use crate::sign::Progress;
use crate::sign::device::known_answer::KnownAnswer;
use crate::sign::device::layout::Shape;
use crate::sign::device::record::Fingerprint;
use crate::sign::private_key::Root;
use crate::sign::tree::Tree;

/// How far a level's jobs have got. The default knows nothing, and is always safe.
#[derive(Debug, Clone, Default)]
pub(super) struct Position {
    window: Range<u64>,
    /// The builder's next leaf, once the flash has been searched for it.
    built: Option<u64>,
    /// Whether this run wrote the last node in flash.
    appending: bool,
    /// The next leaf of a lost block. It has the builder's RAM until that block is stored.
    mending: Option<u64>,
    /// Whether a repair did not last. Then no more are tried.
    worn: bool,
}

pub(super) struct Traversal<'a, H, F> {
    pub key: &'a Root<H>,
    pub fingerprint: Fingerprint,
    pub marks: &'a Marks,
    pub depth: usize,
    pub shape: Shape,
    pub flash: &'a mut F,
    /// Where this level's flash starts.
    pub start: u32,
    pub ram: &'a mut [Digest],
    pub position: &'a mut Position,
}

#[twin]
impl<'a, H: Hash, F: NorFlash> Traversal<'a, H, F> {
    /// The leaf that signature number `index` goes through.
    fn leaf_of(&self, index: u64) -> u64 {
        index.checked_shr(self.key.params.index_bits_from(self.depth + 1)).unwrap_or(0)
    }

    /// The tree that has `leaf`, and the leaf's number in it.
    fn tree_of(&self, leaf: u64) -> Result<(Tree<'a, H>, u32), Failure<F>> {
        cover_work::<H>(self.marks);
        let bits = self.key.params.index_bits_from(self.depth);
        let index = (leaf >> self.shape.height).checked_shl(bits).unwrap_or(0);
        let tree = self.key.tree(self.depth, index)?;
        let q = leaf as u32 & (tree.level.leaves() - 1);
        Ok((tree, q))
    }

    fn known_answer(&self) -> KnownAnswer<'a, H> {
        KnownAnswer { key: self.key, fingerprint: self.fingerprint }
    }

    /// Trees take turns in a level's two areas.
    fn area<'b>(&'b mut self, tree: &'b Tree<'_, H>, leaf: u64) -> (Area<'b, H, F>, &'b [Digest]) {
        let (shape, page_len) = (self.shape, F::ERASE_SIZE as u32);
        let turn = (leaf >> shape.height) as u32 & 1;
        let start = self.start + turn * shape.area_len(page_len) as u32;
        let spare = self.start + shape.flash_len(page_len) as u32 - page_len;
        let known_answer = self.known_answer();
        (
            Area {
                flash: self.flash,
                tree,
                known_answer,
                marks: self.marks,
                shape,
                start,
                spare,
                is_strict: false,
            },
            self.ram,
        )
    }

    pub(super) async fn has_other_shape(&mut self) -> Result<bool, Failure<F>> {
        let (tree, _) = self.tree_of(0)?;
        self.area(&tree, 0).0.has_other_shape().await
    }

    /// Computes up to `budget` of the leaves that are due before `indices.start` signs, and takes
    /// them off it. Nothing is due that only indices from `indices.end` on would need.
    pub(super) async fn prepare(
        &mut self,
        indices: &Range<u64>,
        budget: &mut u32,
    ) -> Result<Progress, Failure<F>> {
        let (leaf, last) = (self.leaf_of(indices.start), self.leaf_of(indices.end - 1));
        // From the start of the block or tree of `leaf`, to `lead` leaves past `leaf`.
        let due = |height: u32, lead: u64| {
            let mask = (1 << height) - 1;
            leaf & !mask..leaf.saturating_add(lead).min((last | mask).saturating_add(1))
        };
        let Shape { height, cut, .. } = self.shape;
        let trees = due(height, (1 << height) + 1);
        let window = due(cut, if cut == 0 { 0 } else { 1 << cut });

        let missing = self.build_and_mend(&trees, leaf, budget).await?
            + self.slide_window(&window, budget).await?;
        let total = (trees.end - trees.start) as u32 + (window.end - window.start) as u32;
        Ok(Progress { done: total - missing, total })
    }

    /// Builds the top tree if need be, and returns its root.
    pub(super) async fn top_root(&mut self) -> Result<Digest, Failure<F>> {
        self.position.mending = None;
        self.build(&(0..1 << self.shape.height), &mut { u32::MAX }).await?;
        let (tree, _) = self.tree_of(0)?;
        self.area(&tree, 0).0.confirmed_node(1).await
    }

    /// Builds `trees`, and then repairs the path of `leaf`. Returns how many leaves are known to be
    /// missing: damage is found one node at a time, and a node above the blocks counts as a leaf.
    async fn build_and_mend(
        &mut self,
        trees: &Range<u64>,
        leaf: u64,
        budget: &mut u32,
    ) -> Result<u32, Failure<F>> {
        let (cut, blocks) = (self.shape.cut, self.shape.blocks());
        loop {
            while let Some(lost) = self.position.mending.take() {
                if *budget == 0 {
                    self.position.mending = Some(lost);
                    return Ok((1 << cut) - (lost as u32 & ((1 << cut) - 1)));
                }
                *budget -= 1;
                let (tree, q) = self.tree_of(lost)?;
                match self.join_leaf(&tree, q)? {
                    Some(root) => self.mend(&tree, lost, blocks + (q >> cut), &root).await?,
                    None => self.position.mending = Some(lost + 1),
                }
                yield_now().await;
            }
            let missing = self.build(trees, budget).await?;
            if missing > 0 || self.position.worn {
                return Ok(missing);
            }
            let (tree, q) = self.tree_of(leaf)?;
            match self.area(&tree, leaf).0.find_damage(q).await? {
                None => return Ok(0),
                Some(r) if r >= blocks => {
                    self.position.mending = Some(trees.start + u64::from((r - blocks) << cut));
                    self.position.built = None;
                }
                Some(_) if *budget == 0 => return Ok(1),
                Some(r) => {
                    *budget -= 1;
                    let node = self.area(&tree, leaf).0.confirmed_node(r).await?;
                    self.mend(&tree, leaf, r, &node).await?;
                }
            }
        }
    }

    async fn mend(
        &mut self,
        tree: &Tree<'_, H>,
        leaf: u64,
        r: u32,
        node: &Digest,
    ) -> Result<(), Failure<F>> {
        self.position.appending = false;
        self.position.worn = !self.area(tree, leaf).0.mend(r, node).await?;
        Ok(())
    }

    /// Returns how many leaves are still missing.
    async fn slide_window(
        &mut self,
        due: &Range<u64>,
        budget: &mut u32,
    ) -> Result<u32, Failure<F>> {
        self.position.window = due.start..self.position.window.end.clamp(due.start, due.end);
        while self.position.window.end < due.end && *budget > 0 {
            let leaf = self.position.window.end;
            let (tree, q) = self.tree_of(leaf)?;
            let slot = self.shape.window_slot(q);
            tree.node(tree.level.leaves() + q, &mut self.ram[slot])?;
            self.position.window.end += 1;
            *budget -= 1;
            yield_now().await;
        }
        Ok((due.end - self.position.window.end) as u32)
    }

    /// Returns how many leaves are still missing.
    async fn build(&mut self, due: &Range<u64>, budget: &mut u32) -> Result<u32, Failure<F>> {
        let mut leaf = match self.position.built.take() {
            Some(leaf) if leaf >= due.start => leaf,
            _ => self.resume(due).await?,
        };
        while leaf < due.end && *budget > 0 {
            self.build_leaf(leaf).await?;
            leaf += 1;
            *budget -= 1;
            yield_now().await;
            // A tree that was built earlier may follow one that had to be repaired.
            if leaf < due.end && leaf.is_multiple_of(1 << self.shape.height) {
                leaf = self.resume(&(leaf..due.end)).await?;
            }
        }
        // After an error this stays empty, and the next call asks the flash.
        self.position.built = Some(leaf);
        Ok(due.end.saturating_sub(leaf) as u32)
    }

    /// The first leaf from `due.start` on, which starts a tree, that the flash does not cover.
    async fn resume(&mut self, due: &Range<u64>) -> Result<u64, Failure<F>> {
        self.position.appending = false;
        let mut leaf = due.start;
        while leaf < due.end {
            let (tree, _) = self.tree_of(leaf)?;
            let blocks = self.area(&tree, leaf).0.blocks_done().await?;
            leaf = leaf.saturating_add(u64::from(blocks) << self.shape.cut);
            if blocks < self.shape.blocks() {
                break;
            }
        }
        Ok(leaf)
    }

    /// Computes `leaf`, and stores the block if that ends it.
    async fn build_leaf(&mut self, leaf: u64) -> Result<(), Failure<F>> {
        let (tree, q) = self.tree_of(leaf)?;
        if let Some(root) = self.join_leaf(&tree, q)? {
            let (blocks, appending) = ((q >> self.shape.cut) + 1, self.position.appending);
            self.area(&tree, leaf).0.store_block(blocks, &root, appending).await?;
            self.position.appending = true;
        }
        Ok(())
    }

    /// Joins leaf `q` with the nodes that wait for it, and returns the block's root if that ends
    /// it. Each pass has its own nodes, so comparing the two also shows a fault in RAM.
    fn join_leaf(&mut self, tree: &Tree<'_, H>, q: u32) -> Result<Option<Digest>, Failure<F>> {
        cover_work::<H>(self.marks);
        let cut = self.shape.cut;
        let (r, joins) = (tree.level.leaves() + q, q.trailing_ones().min(cut));
        let mut nodes = [Digest::default(); 2];
        if self.shape.is_top {
            // The second pass overwrites it.
            self.position.window = 0..0;
        }
        for (pass, node) in nodes.iter_mut().enumerate() {
            if pass == 1 {
                self.known_answer().check()?;
            }
            let waiting = &mut self.ram[self.shape.waiting_slots()[pass]..];
            black_box(tree).node(r, node)?;
            for height in 0..joins {
                tree.parent(r >> height, node, output::<H>(&waiting[height as usize]))?;
            }
            if joins < cut {
                waiting[joins as usize] = *node;
            }
        }
        if joins < cut {
            return Ok(None);
        }
        agree::<H>(&nodes[0], &nodes[1])?;
        Ok(Some(nodes[0]))
    }

    /// Writes the authentication path for signature number `index`, and returns `tree`'s root.
    pub(super) async fn write_path(
        &mut self,
        tree: &Tree<'_, H>,
        index: u64,
        path: &mut [u8],
    ) -> Result<Digest, Failure<F>> {
        let (leaf, leaves) = (self.leaf_of(index), tree.level.leaves());
        let q = leaf as u32 & (leaves - 1);
        let (window, shape) = (self.position.window.clone(), self.shape);
        let (mut area, ram) = self.area(tree, leaf);
        // `prepare` has stored again what was unreadable, so now the driver is at fault.
        area.is_strict = true;
        let in_window = |other: u32| {
            let is_held = window.contains(&(leaf - u64::from(q) + u64::from(other)));
            is_held.then(|| &ram[shape.window_slot(other)])
        };
        let mut node = Digest::default();
        for (height, out) in path.chunks_exact_mut(H::FUNCTION.output_len()).enumerate() {
            area.node(((leaves + q) >> height) ^ 1, &in_window, &mut node).await?;
            bytes::copy(out, &node);
        }
        area.confirmed_node(1).await
    }
}
