//! For the self-test firmware only.

use crate::ParameterSet;
use crate::params::Array;
use crate::ring::{Sparse, convolve, kernel, prepare, unpack_words};

/// The multiplication in this build: `"thumb2"` or `"portable"`.
pub const KERNEL: &str = if cfg!(kernel = "thumb2") { "thumb2" } else { "portable" };

/// Whether the kernel and its twin add the same product of `sparse` and `dense` to `dense`. Both
/// are packed, and the indices may repeat.
pub fn kernel_agrees_with_twin<P: ParameterSet>(sparse: &[u8], dense: &[u8]) -> bool {
    let (mut indices, mut table, mut distances) = (Sparse::EMPTY, P::Table::ZERO, [[0; 2]; _]);
    indices.unpack(sparse);
    unpack_words(dense, table.as_mut());
    prepare::<P>(&indices, &mut table, &mut distances);
    let [a, b] = [kernel::<P>, convolve::portable::<P>].map(|multiply| {
        let mut sum = P::Words::ZERO;
        unpack_words(dense, sum.as_mut());
        multiply(&mut sum, &table, &distances);
        sum
    });
    a.as_ref() == b.as_ref()
}
