//! For known-answer tests only. **Nothing here stops a one-time key from signing twice,** and
//! nothing wipes the stack.

use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_core::{Secret, bytes};

use crate::params::{Height, ID_LEN, Level, Width};
use crate::sign::Tree;

/// One leaf of a tree.
pub struct Leaf<'a> {
    /// The tree's `I`.
    pub identifier: &'a [u8; ID_LEN],
    /// The tree's `SEED`.
    pub seed: &'a [u8],
    /// The Winternitz width.
    pub width: Width,
    /// The leaf's number.
    pub q: u32,
}

/// Writes how an LMS signature starts, `u32(q)` and the one-time signature, without building the
/// tree. The randomiser is derived unless one is given.
///
/// # Panics
///
/// If `out` is too short.
pub fn sign_once<'o, H: Hash>(
    hash: &H,
    leaf: &Leaf<'_>,
    randomiser: Option<Digest>,
    message: &[u8],
    out: &'o mut [u8],
) -> Result<&'o [u8], HashError> {
    let level = Level::new(Height::H25, leaf.width);
    let mut seed = Secret::zeroed();
    bytes::copy(seed.expose_mut(), leaf.seed);
    let tree = Tree::new(hash, level, leaf.identifier, seed.expose());
    let randomiser = randomiser.map_or_else(|| tree.randomiser(leaf.q), Ok)?;
    let mut digest = Digest::default();
    tree.message_digest(leaf.q, &randomiser, message, &mut digest)?;
    let out = &mut out[..level.tree_code_offset(H::FUNCTION.output_len())];
    tree.sign_once(leaf.q, &randomiser, &digest, out)?;
    Ok(out)
}
