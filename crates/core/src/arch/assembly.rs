//! The safe entry points of the SHA-256 kernels for Thumb-2 and RV32.

pub(crate) use super::kernel::NAME;
use super::kernel::{chain, compress};
use crate::hash::Digest;

#[inline]
pub(crate) fn sha256_compress(state: &mut [u32; 8], blocks: &[[u8; 64]]) {
    for block in blocks {
        // SAFETY: the kernels' contract.
        unsafe { compress(state, block) }
    }
}

#[inline]
pub(crate) fn sha256_chain<const N: usize>(
    value: &mut Digest,
    prefix: &[u8; 22],
    first: u8,
    last: u8,
) {
    // SAFETY: the kernels' contract. It reads and writes 32 bytes of `value`, whatever `N` is.
    unsafe { chain::<N>(value, prefix, first.into(), last.into()) }
}
