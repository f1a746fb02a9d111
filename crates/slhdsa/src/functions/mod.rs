//! The hash functions of section 11, for each family of parameter sets.

mod sha2;
mod shake;
mod source;

use pqmote_core::bytes;
use pqmote_core::hash::{Digest, HashError};

pub use self::sha2::{Sha2Narrow, Sha2Wide};
pub use self::shake::Shake;
pub use self::source::{OnUnit, Sha256Source, Software};
use crate::address::Bytes;

/// A hash of input of any length.
pub trait Long {
    /// The lengths of a block and of a digest, unless it is SHAKE.
    const SHA2_LENS: Option<(usize, usize)>;

    fn update(&mut self, bytes: &[u8]) -> Result<(), HashError>;

    /// Fills as much of `out` as it can, and leaves the hash empty.
    fn finish(&mut self, out: &mut [u8]) -> Result<(), HashError>;
}

/// The functions under one public seed. A value is the first n bytes of a `Digest`.
pub trait Functions<'a, S> {
    /// What T, H_msg and PRF_msg are made of.
    type Long: Long;

    /// Beneath a call of these functions, on a chip.
    const STACK_LEN: usize;

    fn new(source: &'a S, seed: &'a [u8]) -> Self;

    fn empty(source: &S) -> Self::Long;

    /// Starts T, in an empty hash.
    fn begin(&self, long: &mut Self::Long, address: &Bytes) -> Result<(), HashError>;

    /// Applies F to each value so many times, at least once, while its address's last byte rises. One
    /// step from the secret seed is PRF.
    fn chains(
        &self,
        addresses: &[Bytes],
        steps: u8,
        values: &mut [Digest],
    ) -> Result<(), HashError>;

    /// H. The result replaces `left`.
    fn pair(&self, address: &Bytes, left: &mut Digest, right: &Digest) -> Result<(), HashError>;
}

/// [`Functions::pair`], where H is T of two values.
#[inline(always)]
fn pair_by<'a, S, F: Functions<'a, S>>(
    (functions, long): (&F, &mut F::Long),
    (address, len): (&Bytes, usize),
    left: &mut Digest,
    right: &Digest,
) -> Result<(), HashError> {
    functions.begin(long, address)?;
    long.update(&left[..len])?;
    long.update(&right[..len])?;
    long.finish(left)
}

/// Gives `update` a seed, and then zeros to the end of a block.
fn padded(
    seed: &[u8],
    block_len: usize,
    mut update: impl FnMut(&[u8]) -> Result<(), HashError>,
) -> Result<(), HashError> {
    let mut block = [0; 128];
    bytes::copy(&mut block, seed);
    update(block.get(..block_len).unwrap_or_default())
}
