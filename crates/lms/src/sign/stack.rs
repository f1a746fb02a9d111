//! How much stack each kind of operation wipes beneath its own frame.

use pqmote_core::hash::Hash;
#[cfg(feature = "embedded-storage-03")]
use pqmote_core::stack::{Marks, wipe_to_marks};

use crate::params::{Level, Params};

/// For a few hashes of the seed, and for opening an index.
#[cfg(feature = "embedded-storage-03")]
pub(super) const fn to_hash<H: Hash>() -> usize {
    768 + size_of::<H::Hasher>() + H::STACK_LEN
}

/// For computing nodes of up to `height` and signing, with room for a flash driver or a store.
pub(super) const fn to_sign<H: Hash>(height: u32) -> usize {
    /// A frame of `Tree::node`, which is recursive.
    const NODE: usize = 96;

    1536 + 3 * size_of::<H::Hasher>() + H::STACK_LEN + NODE * height as usize
}

/// Runs an operation of a device signer. Its recursion extends the wipe through the marks.
#[cfg(feature = "embedded-storage-03")]
#[inline(always)]
pub(super) fn on_device<H: Hash, T>(operation: impl FnOnce(&Marks) -> T) -> T {
    wipe_to_marks(|marks| {
        marks.cover(to_sign::<H>(0));
        operation(marks)
    })
}

/// The height of the tallest tree.
pub(super) fn tallest(params: &Params) -> u32 {
    params.levels().iter().map(|Level { height, .. }| height.get()).max().unwrap_or(0)
}
