//! The loop that multiplies: it sums runs of a table, and keeps a block of the product in registers.
//!
//! No branch depends on the distances, but the addresses in the table do.

use super::{BLOCK, Q};
use crate::params::{MAX_D, ParameterSet};

/// For each pair of a +1 and a -1, how far back in the table their runs start. Each is below N.
pub(crate) type Distances = [[u16; 2]; MAX_D];

/// The blocks of `sum` that hold coefficients, each with the number of its first word.
#[inline(always)]
pub(crate) fn blocks<P: ParameterSet>(
    sum: &mut P::Words,
) -> impl Iterator<Item = (usize, &mut [u32; BLOCK])> {
    let blocks = sum.as_mut().as_chunks_mut().0.iter_mut().take(P::PAIRS.div_ceil(BLOCK));
    blocks.enumerate().map(|(number, block)| (number * BLOCK, block))
}

/// Keeps the even coefficient from borrowing. That then ends below (2 D + 1) q < 2^19.
pub(crate) const fn bias<P: ParameterSet>() -> u32 {
    P::D as u32 * Q
}

/// Adds the runs to `sum`, and reduces it.
#[cfg(any(not(kernel = "thumb2"), feature = "self-test"))]
#[inline(never)]
pub(crate) fn portable<P: ParameterSet>(
    sum: &mut P::Words,
    table: &P::Table,
    distances: &Distances,
) {
    use pqmote_core::ct::barrier;

    for (first, block) in blocks::<P>(sum) {
        let run = |distance: u16| {
            let start = (first as u32).wrapping_sub(distance.into());
            let start = start.wrapping_add(barrier((start as i32 >> 31) as u32) & P::N as u32);
            table.as_ref().get(start as usize..)?.first_chunk::<BLOCK>()
        };
        let mut sums = block.map(|word| word.wrapping_add(bias::<P>()));
        for &[plus, minus] in &distances[..P::D] {
            let Some(words) = run(plus) else { return };
            sums = core::array::from_fn(|at| sums[at].wrapping_add(words[at]));
            let Some(words) = run(minus) else { return };
            sums = core::array::from_fn(|at| sums[at].wrapping_sub(words[at]));
        }
        *block = sums.map(super::reduce);
    }
}
