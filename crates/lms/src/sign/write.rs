//! Writing an HSS signature (RFC 8554, sections 5.4.1 and 6.2).

use pqmote_core::bytes;
use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_sig::VerifyError;

use super::cache::Cache;
use super::confirm::{confirm, twice};
use super::private_key::Root;
use super::signing_key::{Reserved, SignError};
use super::tree::Tree;
use crate::codes::Codes;
use crate::params::{Form, MAX_TREE_KEY_LEN, tree_key_len};
use crate::verify::VerifyingKey;

/// A request for the authentication path of signature number `index` in `tree`, at level `depth`.
pub(super) struct Path<'a, H> {
    pub key: &'a Root<H>,
    pub tree: &'a Tree<'a, H>,
    pub depth: usize,
    pub index: u64,
    pub out: &'a mut [u8],
}

/// Fills `out` with the signature of a message's `digest`. `write_path` also returns the tree's
/// root, which must come from the seed or have passed a MAC, and never from a signature.
///
/// This goes from the bottom up, and checks each level's signature before its parent signs its root.
pub(super) fn write_signature<H: Hash, E>(
    key: &Root<H>,
    reserved: Reserved,
    mut randomiser: Digest,
    mut digest: Digest,
    out: &mut [u8],
    mut write_path: impl FnMut(Path<'_, H>) -> Result<Digest, SignError<E>>,
) -> Result<(), SignError<E>> {
    let (index, params, n) = (reserved.into_index(), &key.params, H::FUNCTION.output_len());
    let bottom = params.levels().len() - 1;
    if params.form() == Form::Hss {
        out[..4].copy_from_slice(&(bottom as u32).to_be_bytes());
    }

    let mut end = out.len();
    for depth in (0..=bottom).rev() {
        let (tree, q) = (key.tree(depth, index)?, params.leaf(depth, index));
        if depth < bottom {
            let child_key = &out[end..][..tree_key_len(n)];
            twice::<H>(&mut randomiser, |out| tree.randomiser(q).map(|value| *out = value))?;
            twice::<H>(&mut digest, |out| tree.message_digest(q, &randomiser, child_key, out))?;
        }

        let start = end - tree.level.signature_len(n);
        let signature = &mut out[start..end];
        let (one_time, rest) = signature.split_at_mut(tree.level.tree_code_offset(n));
        let (code, path) = rest.split_at_mut(4);
        code.copy_from_slice(&Codes::of::<H>().tree_code(tree.level.height).to_be_bytes());
        let root = write_path(Path { key, tree: &tree, depth, index, out: path })?;
        tree.sign_once(q, &randomiser, &digest, one_time)?;

        // This catches a hash unit or a RAM cell that gave a wrong value.
        let tree_key = &mut [0; MAX_TREE_KEY_LEN][..tree_key_len(n)];
        tree.write_public_key(&root, tree_key);
        VerifyingKey::verify_digest(tree.hash, tree_key, signature, &digest).map_err(|error| {
            if error == VerifyError::HashFailed { SignError::HashFailed } else { SignError::Fault }
        })?;

        if depth > 0 {
            end = start - tree_key_len(n);
            out[end..start].copy_from_slice(tree_key);
        }
    }
    Ok(())
}

/// Where a signature has the authentication path of level `depth`.
#[cfg(feature = "embedded-storage-async-04")]
pub(super) fn path_range<H: Hash>(params: &crate::Params, depth: usize) -> core::ops::Range<usize> {
    let (n, levels) = (H::FUNCTION.output_len(), params.levels());
    let above: usize = levels[..depth].iter().map(|it| it.signature_len(n) + tree_key_len(n)).sum();
    let start = params.form().count_len() + above;
    start + levels[depth].tree_code_offset(n) + 4..start + levels[depth].signature_len(n)
}

/// Writes a path and returns the root. The cache must be prepared for the index.
pub(super) fn write_cached_path<H: Hash>(
    cache: &mut Cache<'_>,
    Path { key, tree, depth, index, out: path }: Path<'_, H>,
) -> Result<Digest, HashError> {
    let (section, q) = (cache.section::<H>(&key.params, depth), key.params.leaf(depth, index));
    let cached = |r| section.as_ref().and_then(|section| section.node(r));

    let (n, leaf) = (H::FUNCTION.output_len(), tree.level.leaves() + q);
    let mut node = Digest::default();
    for (height, out) in path.chunks_exact_mut(n).enumerate() {
        let sibling = (leaf >> height) ^ 1;
        match cached(sibling) {
            Some(cached) => bytes::copy(&mut node, cached),
            None => tree.node(sibling, &mut node)?,
        }
        bytes::copy(out, &node);
    }

    if let Some(root) = cached(1) {
        bytes::copy(&mut node, root);
    } else {
        tree.node(leaf, &mut node)?;
        for (height, sibling) in path.chunks_exact(n).enumerate() {
            tree.parent(leaf >> height, &mut node, sibling)?;
        }
        // A wrong sibling gives a root that fits it, so verifying would not notice.
        confirm::<H>(&node, |root| tree.node(1, root))?;
    }
    Ok(node)
}
