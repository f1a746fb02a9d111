//! Where a device keeps each node.
//!
//! A tree is cut into blocks of `2^cut` leaves. Flash holds each block's root and every node above,
//! in the order in which they are computed: children before their parent. Each level has, in whole
//! pages, an area for its tree, another for the next tree unless it is the top, and a spare page.

use pqmote_core::hash::Digest;

use crate::params::{Height, Level, Params};

/// The bytes of a node in flash. Any write size that is a power of two divides it.
pub(super) const ENTRY_LEN: u32 = 64;
/// A signature hashes a block's leaves together, which from here on costs as much as a leaf.
const MAX_CUT: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub height: u32,
    pub cut: u32,
    pub is_top: bool,
}

impl Shape {
    pub(super) const fn new(level: Level, depth: usize, uncached_height: u32) -> Self {
        let cut = match (level.height, uncached_height) {
            // The whole tree fits 4 KB.
            (Height::H5, _) => 0,
            (_, MAX_CUT..) => MAX_CUT,
            (_, cut) => cut,
        };
        Self { height: level.height.get(), cut, is_top: depth == 0 }
    }

    pub(super) const fn blocks(self) -> u32 {
        1 << (self.height - self.cut)
    }

    pub(super) const fn node_height(self, r: u32) -> u32 {
        self.height - r.ilog2()
    }

    /// The nodes that are complete once `blocks` are, and were not before, lowest first.
    pub(super) fn completed_by(self, blocks: u32) -> impl DoubleEndedIterator<Item = u32> {
        (0..blocks.trailing_zeros() + 1).map(move |up| (self.blocks() + blocks - 1) >> up)
    }

    /// The number of the entry of node `r`, which is at least `cut` high.
    pub(super) const fn entry(self, r: u32) -> u32 {
        let up = self.node_height(r) - self.cut;
        let blocks = ((r + 1) << up) - self.blocks();
        // So many blocks complete `2 * blocks - ones` nodes, and the last are `r`'s ancestors.
        2 * blocks - blocks.count_ones() - 1 - (blocks.trailing_zeros() - up)
    }

    pub(super) const fn tree_len(self) -> u32 {
        (2 * self.blocks() - 1) * ENTRY_LEN
    }

    pub(super) const fn area_len(self, page_len: u32) -> u64 {
        (self.tree_len() as u64).next_multiple_of(page_len as u64)
    }

    pub(super) const fn flash_len(self, page_len: u32) -> u64 {
        self.area_len(page_len) * if self.is_top { 1 } else { 2 } + page_len as u64
    }

    /// RAM holds the leaves of this block and the next.
    pub(super) const fn window_len(self) -> usize {
        if self.cut == 0 { 0 } else { 2 << self.cut }
    }

    /// Where RAM holds leaf `q`. A mask, so that the signer needs no division.
    pub(super) const fn window_slot(self, q: u32) -> usize {
        q as usize & ((2 << self.cut) - 1)
    }

    /// A block is computed in two passes. This is where each keeps the `cut` nodes that wait for
    /// their right sibling. The top tree is not built while it signs, so it borrows the window.
    pub(super) const fn waiting_slots(self) -> [usize; 2] {
        let first = self.window_len();
        [first, if self.is_top { 0 } else { first + self.cut as usize }]
    }

    /// The window, and the waiting nodes that lie outside it.
    pub(super) const fn ram_nodes(self) -> usize {
        self.window_len() + self.cut as usize * if self.is_top { 1 } else { 2 }
    }
}

impl Params {
    pub(super) const fn shape(&self, depth: usize, uncached_height: u32) -> Shape {
        Shape::new(self.levels()[depth], depth, uncached_height)
    }

    /// The bytes of flash that a [`DeviceSigner`](crate::DeviceSigner) needs for its trees, with
    /// erase pages of `page_len` bytes. It saturates.
    ///
    /// Flash leaves out the `uncached_height` lowest rows of each tree, 8 at most. Each step up
    /// halves the flash, and doubles the RAM and the work after a restart. H5 trees are kept whole.
    pub const fn device_flash_len(&self, uncached_height: u32, page_len: u32) -> u32 {
        let (mut len, mut depth) = (0, 0);
        while depth < self.levels().len() {
            len += self.shape(depth, uncached_height).flash_len(page_len);
            depth += 1;
        }
        if len > u32::MAX as u64 { u32::MAX } else { len as u32 }
    }

    /// The length of the buffer that a [`DeviceSigner`](crate::DeviceSigner) works in.
    pub const fn device_ram_len(&self, uncached_height: u32) -> usize {
        let (mut nodes, mut depth) = (0, 0);
        while depth < self.levels().len() {
            nodes += self.shape(depth, uncached_height).ram_nodes();
            depth += 1;
        }
        nodes * size_of::<Digest>()
    }
}
