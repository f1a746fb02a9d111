//! A private key, and the trees that grow from it.

use core::fmt;

use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_core::stack::{GENERATOR, GLUE};
use pqmote_core::{Secret, bytes, wiping};
use pqmote_sig::{FormatError, TryCryptoRng};

use super::cache::{Cache, CacheStatus, Progress};
use super::row::{Join, Passes, fill_row, fill_row_parallel};
use super::stack;
use super::tree::Tree;
use crate::hashes::{output, output_mut};
use crate::params::{Form, ID_LEN, MAX_LEVELS, MAX_TREE_KEY_LEN, Params};

/// A seed with its parameters, and optionally a tree cache that lives for `'c`.
///
/// It cannot sign until [`SigningKey::new`](crate::SigningKey::new) joins it with an index store.
pub struct PrivateKey<'c, H> {
    pub(super) secret: Root<H>,
    pub(super) cache: Cache<'c>,
}

/// What every tree of a key is derived from.
pub(super) struct Root<H> {
    pub hash: H,
    pub params: Params,
    pub id: [u8; ID_LEN],
    pub seed: Secret<32>,
}

/// Moves a key within a body of `wiping!`. The seed is copied instead, so that the old one stays
/// where it is, and is wiped when it is dropped there.
macro_rules! moved {
    ($key:ident) => {{
        let mut seed = pqmote_core::Secret::zeroed();
        *seed.expose_mut() = *$key.secret.seed.expose();
        let (hash, params, id) = ($key.secret.hash, $key.secret.params, $key.secret.id);
        PrivateKey {
            secret: $crate::sign::private_key::Root { hash, params, id, seed },
            cache: $key.cache,
        }
    }};
}
pub(super) use moved;

impl<H: Hash> Root<H> {
    /// The tree at level `depth` that signature number `index` goes through.
    pub(super) fn tree(&self, depth: usize, index: u64) -> Result<Tree<'_, H>, HashError> {
        let levels = self.params.levels();
        let mut tree = Tree::new(&self.hash, levels[0], &self.id, self.seed.expose());
        for (above, &level) in levels[1..=depth].iter().enumerate() {
            tree.descend(self.params.leaf(above, index), level)?;
        }
        Ok(tree)
    }

    /// The public key, given the top tree's root.
    pub(super) fn public_key(&self, root: &Digest) -> Result<PublicKey, HashError> {
        let params = &self.params;
        let mut key = PublicKey { bytes: [0; _], len: params.public_key_len::<H>() };
        if params.form() == Form::Hss {
            key.bytes[3] = params.levels().len() as u8;
        }
        self.tree(0, 0)?.write_public_key(root, &mut key.bytes[params.form().count_len()..key.len]);
        Ok(key)
    }
}

impl<'c, H: Hash> PrivateKey<'c, H> {
    fn blank(hash: H, params: Params, id: [u8; ID_LEN]) -> Self {
        Self { secret: Root { hash, params, id, seed: Secret::zeroed() }, cache: Cache::default() }
    }

    /// Draws a new key. The slow part of key generation is [`public_key`](Self::public_key).
    pub fn generate<R: TryCryptoRng + ?Sized>(
        hash: H,
        params: Params,
        rng: &mut R,
    ) -> Result<Self, R::Error> {
        wiping!(GENERATOR, {
            let mut key = Self::blank(hash, params, [0; ID_LEN]);
            rng.try_fill_bytes(&mut key.secret.id)?;
            rng.try_fill_bytes(output_mut::<H>(key.secret.seed.expose_mut()))?;
            Ok(key)
        })
    }

    /// Loads a key that was generated before. `seed` is as long as the hash's output.
    ///
    /// **`params` must be the ones that it was generated with.** With another lower level, the
    /// public key is the same but a parent leaf signs a second child key. Store all three values
    /// together, under a checksum.
    pub fn from_seed(
        hash: H,
        params: Params,
        identifier: &[u8; ID_LEN],
        seed: &[u8],
    ) -> Result<Self, FormatError> {
        wiping!(GLUE, Self::from_seed_unwiped(hash, params, identifier, seed))
    }

    #[inline(always)]
    pub(super) fn from_seed_unwiped(
        hash: H,
        params: Params,
        identifier: &[u8; ID_LEN],
        seed: &[u8],
    ) -> Result<Self, FormatError> {
        FormatError::expect_len(seed.len(), H::FUNCTION.output_len())?;
        let mut key = Self::blank(hash, params, *identifier);
        bytes::copy(key.secret.seed.expose_mut(), seed);
        Ok(key)
    }

    /// The stack beneath any operation that computes nodes.
    pub(super) fn stack_len(&self) -> usize {
        stack::to_sign::<H>(stack::tallest(self.params()))
    }

    /// The key's shape.
    pub fn params(&self) -> &Params {
        &self.secret.params
    }

    /// The top tree's identifier, `I`, which is also part of the public key.
    pub fn identifier(&self) -> &[u8; ID_LEN] {
        &self.secret.id
    }

    /// The secret, for storing the key.
    pub fn expose_seed(&self) -> &[u8] {
        output::<H>(self.secret.seed.expose())
    }

    /// Uses `buffer` as the tree cache. Without one, every signature computes whole trees, twice.
    ///
    /// Any size works, and none changes a result; see [`Params::cache_len`]. The buffer may be
    /// zeroed, or hold what [`cache`](Self::cache) showed earlier. That has no secrets and needs no
    /// protection: whatever fails its MAC is dropped and computed again.
    pub fn attach_cache(&mut self, buffer: &'c mut [u8]) -> Result<CacheStatus, HashError> {
        wiping!(stack::to_sign::<H>(0), {
            let params = &self.secret.params;
            let mut cache = Cache::unchecked::<H>(params, buffer);
            let mut status = CacheStatus::Blank;
            for depth in 0..params.levels().len() {
                let Some(mut section) = cache.section::<H>(params, depth) else {
                    status = CacheStatus::TooSmall;
                    break;
                };
                let Some(position) = section.position() else { continue };
                if !section.authenticate(&self.secret.tree(depth, position)?)? {
                    status = CacheStatus::Rejected;
                } else if status == CacheStatus::Blank {
                    status = CacheStatus::Authentic;
                }
            }
            self.cache = cache;
            Ok(status)
        })
    }

    /// The cache as it is now. It may be saved at any time, also half built.
    pub fn cache(&self) -> &[u8] {
        self.cache.bytes()
    }

    /// Builds the cache for signature number `index`, about `leaves` leaves at a time.
    ///
    /// Key generation and signing do this by themselves. Calling it first splits the wait into
    /// steps, for a progress bar or a watchdog. A step is at least one cached node, unless `leaves`
    /// is 0, which only reports. With no cache there is nothing to do.
    ///
    /// Lower trees are computed twice, so that no fault makes a parent sign a wrong root. The top
    /// tree is computed once: a fault there spoils signatures, and does not endanger the key.
    pub fn prepare(&mut self, index: u64, leaves: u32) -> Result<Progress, HashError> {
        wiping!(
            self.stack_len(),
            self.prepare_levels(MAX_LEVELS, Passes::One, index, leaves, fill_row)
        )
    }

    /// Builds all that a signature lacks. The top tree's root is what that signature is checked
    /// against, so here it is confirmed too.
    pub(super) fn prepare_to_sign(&mut self, index: u64) -> Result<Progress, HashError> {
        self.prepare_levels(MAX_LEVELS, Passes::Two, index, u32::MAX, fill_row)
    }

    /// Builds what the cache, if there is one, lacks of the top tree, and confirms it.
    #[cfg(feature = "embedded-storage-03")]
    pub(super) fn finish_top_cache(&mut self) -> Result<(), HashError> {
        self.prepare_levels(1, Passes::Two, 0, u32::MAX, fill_row).map(drop)
    }

    /// [`prepare`](Self::prepare), with the work spread over `threads`.
    pub fn prepare_parallel(
        &mut self,
        index: u64,
        leaves: u32,
        threads: &impl Join,
    ) -> Result<Progress, HashError>
    where
        H: Sync,
    {
        wiping!(self.stack_len(), {
            self.prepare_levels(
                MAX_LEVELS,
                Passes::One,
                index,
                leaves,
                |tree, passes, first, nodes| fill_row_parallel(threads, tree, passes, first, nodes),
            )
        })
    }

    fn prepare_levels(
        &mut self,
        level_count: usize,
        top_passes: Passes,
        index: u64,
        mut leaves: u32,
        fill_row: impl Fn(&Tree<'_, H>, Passes, u32, &mut [u8]) -> Result<(), HashError>,
    ) -> Result<Progress, HashError> {
        let params = &self.secret.params;
        let mut progress = Progress::default();
        for (depth, level) in params.levels().iter().enumerate().take(level_count) {
            let Some(mut section) = self.cache.section::<H>(params, depth) else { break };
            let position = params.first_index_of_tree(depth, index);
            let before = section.leaves_done(position);
            if before < level.leaves() && leaves > 0 {
                let tree = self.secret.tree(depth, index)?;
                let passes = if depth == 0 { top_passes } else { Passes::Two };
                let fill_row = |r, nodes: &mut _| fill_row(&tree, passes, r, nodes);
                section.extend(&tree, position, leaves, fill_row)?;
                leaves = leaves.saturating_sub(section.leaves_done(position) - before);
            }
            progress.done += section.leaves_done(position);
            progress.total += level.leaves();
        }
        Ok(progress)
    }

    /// Computes the public key, which takes every leaf of the top tree that is not in the cache.
    pub fn public_key(&mut self) -> Result<PublicKey, HashError> {
        wiping!(self.stack_len(), {
            self.prepare_levels(1, Passes::One, 0, u32::MAX, fill_row)?;
            let (params, tree) = (&self.secret.params, self.secret.tree(0, 0)?);
            let mut root = Digest::default();
            match self.cache.section::<H>(params, 0).as_ref().and_then(|section| section.node(1)) {
                Some(cached) => bytes::copy(&mut root, cached),
                None => tree.node(1, &mut root)?,
            }
            self.secret.public_key(&root)
        })
    }
}

impl<H> fmt::Debug for PrivateKey<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey")
            .field("levels", &self.secret.params.levels())
            .finish_non_exhaustive()
    }
}

/// An encoded public key, for a [`VerifyingKey`](crate::VerifyingKey) to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PublicKey {
    bytes: [u8; 4 + MAX_TREE_KEY_LEN],
    len: usize,
}

impl PublicKey {
    /// The encoding, in the key's [`Form`].
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl AsRef<[u8]> for PublicKey {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}
