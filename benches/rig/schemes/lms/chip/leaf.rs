//! One leaf, for the check of constant time.

use pqmote::hash::Sha256;
use pqmote::lms::PrivateKey;
use pqmote_runtime::expect::expect_message;
use pqmote_runtime::inputs::KeyGeneration;

use super::inputs::{IDENTIFIER, ONE_TREE};

/// Computes it into a cache that has room for the whole tree. The input's key is that cache.
pub fn first_leaf(input: &KeyGeneration<'_>) -> Result<(), ()> {
    let mut cache = [0; 2064];
    let mut key =
        PrivateKey::from_seed(Sha256, ONE_TREE, &IDENTIFIER, input.random).map_err(drop)?;
    key.attach_cache(&mut cache).map_err(drop)?;
    key.prepare(0, 1).map_err(drop)?;
    expect_message(key.cache(), input.key).map_err(drop)
}
