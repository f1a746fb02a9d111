//! Everything that is computed from one tree's seed.
//!
//! All secrets are `P(q, j) = H(I || u32(q) || u16(j) || 0xFF || SEED)`. The values of `j` are
//! those of cisco/hash-sigs, so that a key can move over. They must never change: a parent leaf
//! signs its child's key again after every reload, and would otherwise sign a second digest.

use pqmote_core::ct::declassify;
use pqmote_core::hash::{Digest, Hash, HashError, Hasher};
use pqmote_core::{Secret, bytes};

use super::confirm::twice;
use crate::codes::Codes;
use crate::hashes::{D_MESG, D_PBLC, TreeHash, output, output_mut};
use crate::ots::Digits;
use crate::params::{ID_LEN, Level};

// Values of `j` below 265 start the chains (RFC 8554, appendix A).
#[cfg(feature = "embedded-storage-03")]
const FINGERPRINT: u16 = 0xFFF9;
#[cfg(feature = "embedded-storage-03")]
const NODE_MAC: u16 = 0xFFFA;
const OTHER_RANDOMISER: u16 = 0xFFFB;
const CACHE_MAC: u16 = 0xFFFC;
const RANDOMISER: u16 = 0xFFFD;
const CHILD_SEED: u16 = 0xFFFE;
const CHILD_ID: u16 = 0xFFFF;

/// `P` has the form of a chain step with this number, which real steps never reach.
const DERIVE: u8 = 0xFF;

/// How many chains of a leaf the hash gets at once. A host has kernels that walk several side by
/// side, in groups of six or eight; a chip would only lose stack.
const BATCH: usize = if cfg!(target_arch = "x86_64") { 48 } else { 1 };

pub(crate) struct Tree<'h, H> {
    pub hash: &'h H,
    pub level: Level,
    id: [u8; ID_LEN],
    /// Borrowed, because each move of a tree would leave a copy on the stack.
    top_seed: &'h Digest,
    lower_seed: Option<Secret<32>>,
}

impl<'h, H: Hash> Tree<'h, H> {
    pub(crate) fn new(hash: &'h H, level: Level, id: &[u8; ID_LEN], seed: &'h Digest) -> Self {
        Self { hash, level, id: *id, top_seed: seed, lower_seed: None }
    }

    fn seed(&self) -> &Digest {
        self.lower_seed.as_ref().map_or(self.top_seed, Secret::expose)
    }

    fn hashes(&self) -> TreeHash<'h, H> {
        let mut hashes = TreeHash::unnamed(self.hash);
        hashes.name(&self.id);
        hashes
    }

    /// `P(q, j)`, taken on through the first `steps` steps of its chain.
    fn derive(&self, q: u32, j: u16, steps: u8, value: &mut Digest) -> Result<(), HashError> {
        *value = *self.seed();
        self.hashes().chain((q, j), DERIVE, DERIVE.wrapping_add(steps), value)
    }

    /// Becomes the tree under leaf `q`.
    pub(crate) fn descend(&mut self, q: u32, level: Level) -> Result<(), HashError> {
        let (mut id, mut seed) = (Secret::zeroed(), Secret::zeroed());
        twice::<H>(id.expose_mut(), |id| self.derive(q, CHILD_ID, 0, id))?;
        twice::<H>(seed.expose_mut(), |seed| self.derive(q, CHILD_SEED, 0, seed))?;
        bytes::copy(&mut self.id, id.expose());
        // It is in the public key of the lower tree.
        declassify(&self.id);
        bytes::copy(
            self.lower_seed.insert(Secret::zeroed()).expose_mut(),
            output::<H>(seed.expose()),
        );
        self.level = level;
        Ok(())
    }

    /// `H(I || u32(q) || u16(j) || 0xFF || SEED || data)`. Each `j` has one length of `data`, so
    /// extending an input gives no value that is ever used.
    #[inline(never)]
    fn keyed(&self, q: u32, j: u16, data: &[u8], out: &mut Digest) -> Result<(), HashError> {
        let mut idle = self.hash.hasher();
        let mut hasher = self.hash.short_hasher(&mut idle);
        hasher.update(self.hashes().prefix(q, j))?;
        hasher.update(&[DERIVE])?;
        hasher.update(output::<H>(self.seed()))?;
        hasher.update(data)?;
        hasher.finish(out)
    }

    /// A MAC of `digest` under this tree's seed.
    pub(crate) fn mac(&self, digest: &Digest, tag: &mut Digest) -> Result<(), HashError> {
        self.keyed(0, CACHE_MAC, digest, tag)
    }

    /// A MAC of the 40 bytes that describe a node in a device's flash.
    #[cfg(feature = "embedded-storage-03")]
    pub(crate) fn node_mac(&self, entry: &[u8]) -> Result<Digest, HashError> {
        let mut tag = Digest::default();
        self.keyed(0, NODE_MAC, entry, &mut tag)?;
        Ok(tag)
    }

    /// A public name for this seed with the parameters that `shape` encodes.
    #[cfg(feature = "embedded-storage-03")]
    pub(crate) fn fingerprint(&self, shape: &[u8; 18]) -> Result<Digest, HashError> {
        let mut fingerprint = Digest::default();
        self.keyed(0, FINGERPRINT, shape, &mut fingerprint)?;
        // It is stored in the open, beside the index.
        declassify(&fingerprint);
        Ok(fingerprint)
    }

    /// The randomiser `C` of leaf `q`. Only its first `n` bytes are used.
    pub(crate) fn randomiser(&self, q: u32) -> Result<Digest, HashError> {
        let mut randomiser = Digest::default();
        self.keyed(q, RANDOMISER, &[], &mut randomiser)?;
        // It is in the signature.
        declassify(output::<H>(&randomiser));
        Ok(randomiser)
    }

    /// Further randomisers for a leaf that signs a message, which it never does twice.
    pub(crate) fn other_randomiser(&self, q: u32, number: usize) -> Result<Digest, HashError> {
        let mut randomiser = Digest::default();
        self.keyed(q, OTHER_RANDOMISER, &(number as u64).to_be_bytes(), &mut randomiser)?;
        // Any of them may be the one in the signature.
        declassify(output::<H>(&randomiser));
        Ok(randomiser)
    }

    /// A hasher that has taken what comes before a message for leaf `q`.
    pub(crate) fn message_hasher(
        &self,
        q: u32,
        randomiser: &Digest,
    ) -> Result<H::Hasher, HashError> {
        let mut hasher = self.hash.hasher();
        hasher.update(self.hashes().prefix(q, D_MESG))?;
        hasher.update(output::<H>(randomiser))?;
        Ok(hasher)
    }

    /// The digest that leaf `q` signs for `message`.
    pub(crate) fn message_digest(
        &self,
        q: u32,
        randomiser: &Digest,
        message: &[u8],
        digest: &mut Digest,
    ) -> Result<(), HashError> {
        let mut hasher = self.message_hasher(q, randomiser)?;
        hasher.update(message)?;
        hasher.finish(digest)
    }

    /// Node `r`, computed from every leaf below it. The root is node 1 (RFC 8554, section 5.3).
    pub(crate) fn node(&self, r: u32, node: &mut Digest) -> Result<(), HashError> {
        if let Some(q) = r.checked_sub(self.level.leaves()) {
            return self.leaf(q, node);
        }
        // The recursion is as deep as the node is high: 25 at most.
        let mut right = Digest::default();
        self.node(2 * r, node)?;
        self.node(2 * r + 1, &mut right)?;
        self.parent(2 * r, node, output::<H>(&right))
    }

    /// Replaces node `r` by its parent. Out of line, to keep its state out of the recursion.
    #[inline(never)]
    pub(crate) fn parent(
        &self,
        r: u32,
        node: &mut Digest,
        sibling: &[u8],
    ) -> Result<(), HashError> {
        self.hashes().parent(&mut self.hash.hasher(), r, node, sibling)
    }

    /// The node of leaf `q`, from its one-time public key (algorithm 1). Out of line like `parent`.
    #[inline(never)]
    fn leaf(&self, q: u32, node: &mut Digest) -> Result<(), HashError> {
        let (width, mut hashes, mut hasher) = (self.level.width, self.hashes(), self.hash.hasher());
        let (count, last) = (width.chains(H::FUNCTION.output_len()), width.max_digit() - 1);
        let mut batch = Secret::<{ 32 * BATCH }>::zeroed();
        hasher.update(hashes.prefix(q, D_PBLC))?;
        for i in (0..count).step_by(BATCH) {
            let values = &mut batch.expose_mut().as_chunks_mut().0[..BATCH.min(count - i)];
            values.fill(*self.seed());
            hashes.chains((q, i as u16), DERIVE, last, values)?;
            values.iter().try_for_each(|value| hasher.update(output::<H>(value)))?;
        }
        hasher.finish(node)?;
        // The one-time public key, and with it every node of the tree.
        declassify(output::<H>(node));
        self.hashes().leaf(&mut hasher, self.level.leaves() + q, node)
    }

    /// Writes `u32(q)` and leaf `q`'s one-time signature of `digest` (algorithm 3), which fill
    /// `out`. The time depends on the digest, which the signature makes public.
    pub(crate) fn sign_once(
        &self,
        q: u32,
        randomiser: &Digest,
        digest: &Digest,
        out: &mut [u8],
    ) -> Result<(), HashError> {
        let (n, width) = (H::FUNCTION.output_len(), self.level.width);
        out[..4].copy_from_slice(&q.to_be_bytes());
        out[4..8].copy_from_slice(&Codes::of::<H>().ots_code(width).to_be_bytes());
        out[8..8 + n].copy_from_slice(output::<H>(randomiser));
        let mut value = Secret::zeroed();
        for ((i, digit), out) in Digits::new(digest, n, width).zip(out[8 + n..].chunks_exact_mut(n))
        {
            self.derive(q, i, digit, value.expose_mut())?;
            out.copy_from_slice(output_mut::<H>(value.expose_mut()));
            // It is in the signature.
            declassify(out);
        }
        Ok(())
    }

    /// Writes this tree's LMS public key, which fills `out`.
    pub(crate) fn write_public_key(&self, root: &Digest, out: &mut [u8]) {
        let codes = Codes::of::<H>();
        out[..4].copy_from_slice(&codes.tree_code(self.level.height).to_be_bytes());
        out[4..8].copy_from_slice(&codes.ots_code(self.level.width).to_be_bytes());
        out[8..8 + ID_LEN].copy_from_slice(&self.id);
        out[8 + ID_LEN..].copy_from_slice(output::<H>(root));
    }
}
