//! Writing an HSS signature (RFC 8554, sections 5.4.1 and 6.2).

use pqmote_core::bytes;
use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_sig::VerifyError;

use super::cache::Section;
use super::confirm::{confirm, twice};
use super::private_key::PrivateKey;
use super::signing_key::{Reserved, SignError};
use super::tree::Tree;
use crate::codes::Codes;
use crate::params::{Form, MAX_TREE_KEY_LEN, tree_key_len};
use crate::verify::VerifyingKey;

/// Fills `out` with the signature of a message's `digest`. The cache must be prepared for the index.
///
/// This goes from the bottom up, and checks each level's signature before its parent signs its root.
pub(super) fn write_signature<H: Hash, E>(
    key: &mut PrivateKey<'_, H>,
    reserved: Reserved,
    mut randomiser: Digest,
    mut digest: Digest,
    out: &mut [u8],
) -> Result<(), SignError<E>> {
    let (index, params, n) = (reserved.into_index(), &key.secret.params, H::FUNCTION.output_len());
    let bottom = params.levels().len() - 1;
    if params.form() == Form::Hss {
        out[..4].copy_from_slice(&(bottom as u32).to_be_bytes());
    }

    let mut end = out.len();
    for depth in (0..=bottom).rev() {
        let (tree, q) = (key.secret.tree(depth, index)?, params.leaf(depth, index));
        if depth < bottom {
            let child_key = &out[end..][..tree_key_len(n)];
            twice::<H>(&mut randomiser, |out| tree.randomiser(q).map(|value| *out = value))?;
            twice::<H>(&mut digest, |out| tree.message_digest(q, &randomiser, child_key, out))?;
        }

        let start = end - tree.level.signature_len(n);
        let signature = &mut out[start..end];
        let (one_time, rest) = signature.split_at_mut(tree.level.tree_code_offset(n));
        let root = write_path(&tree, key.cache.section::<H>(params, depth), q, rest)?;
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

/// Writes the LMS type code and leaf `q`'s authentication path, and returns the root.
///
/// The root comes from the seed or from the authenticated cache, never from a signature.
fn write_path<H: Hash>(
    tree: &Tree<'_, H>,
    cache: Option<Section<'_>>,
    q: u32,
    out: &mut [u8],
) -> Result<Digest, HashError> {
    let cached = |r| cache.as_ref().and_then(|section| section.node(r));
    let (code, path) = out.split_at_mut(4);
    code.copy_from_slice(&Codes::of::<H>().tree_code(tree.level.height).to_be_bytes());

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
