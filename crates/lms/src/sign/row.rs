//! Computing a row of tree nodes, on one thread or on many.

use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_core::{bytes, wiping};

use super::confirm::confirm;
use super::stack;
use super::tree::Tree;

/// A thread pool, in the shape of `rayon::join`.
///
/// It only schedules. No node passes through it, so it cannot put a wrong one into a cache.
pub trait Join: Sync {
    /// Runs both, at the same time if it can, and returns their results.
    fn join<A: Send, B: Send>(
        &self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B);
}

/// How often each node is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passes {
    One,
    /// The second confirms the first.
    Two,
}

/// Computes consecutive nodes from `first` on.
pub(super) fn fill_row<H: Hash>(
    tree: &Tree<'_, H>,
    passes: Passes,
    first: u32,
    nodes: &mut [u8],
) -> Result<(), HashError> {
    let mut node = Digest::default();
    for (r, out) in (first..).zip(nodes.chunks_exact_mut(H::FUNCTION.output_len())) {
        tree.node(r, &mut node)?;
        if passes == Passes::Two {
            confirm::<H>(&node, |node| tree.node(r, node))?;
        }
        bytes::copy(out, &node);
    }
    Ok(())
}

pub(super) fn fill_row_parallel<H: Hash + Sync>(
    threads: &impl Join,
    tree: &Tree<'_, H>,
    passes: Passes,
    first: u32,
    nodes: &mut [u8],
) -> Result<(), HashError> {
    let n = H::FUNCTION.output_len();
    let half = nodes.len() / n / 2;
    if half == 0 {
        // This may be another thread, with a stack of its own.
        let len = stack::to_sign::<H>(tree.level.height.get());
        return wiping!(len, fill_row(tree, passes, first, nodes));
    }
    let (left, right) = nodes.split_at_mut(half * n);
    let (left, right) = threads.join(
        || fill_row_parallel(threads, tree, passes, first, left),
        || fill_row_parallel(threads, tree, passes, first + half as u32, right),
    );
    left.and(right)
}
