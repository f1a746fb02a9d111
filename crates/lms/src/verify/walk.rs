//! The verification algorithm (RFC 8554, algorithms 4b and 6a, and section 6.3).

use pqmote_core::hash::{Digest, Hash, Hasher};
use pqmote_sig::{FormatError, VerifyError};

use super::VerifyingKey;
use super::cursor::Cursor;
use super::source::Source;
use crate::hashes::{D_MESG, D_PBLC, TreeHash, output};
use crate::ots::Digits;
use crate::params::tree_key_len;

/// All the working memory of a verification: `start`, the message into `hasher`, `finish`.
///
/// A new one is zeros and a few words, which the compiler builds where it will stay. The zeroed
/// fields come first and without padding, or clearing them links `memcpy` too.
#[repr(C)]
pub(super) struct Walk<'a, H: Hash, S: Source<'a>> {
    /// Hashes what a level signs, and then its one-time public key.
    pub hasher: H::Hasher,
    /// The digest of what a level signs, and then the node on the way up to its root.
    digest: Digest,
    /// The randomiser, a chain value or a sibling.
    value: Digest,
    tree: TreeHash<'a, H>,
    cursor: Cursor<'a, S>,
}

impl<'a, H: Hash, S: Source<'a>> Walk<'a, H, S> {
    #[inline(always)]
    pub(super) fn new(key: &'a VerifyingKey<'_, H>, source: S) -> Self {
        Self {
            hasher: key.hash.hasher(),
            digest: [0; _],
            value: [0; _],
            tree: TreeHash::unnamed(&key.hash),
            cursor: Cursor::new(key, source),
        }
    }

    /// Verifies every level but the bottom one, and then hashes what comes before the message.
    #[inline]
    pub(super) fn start(&mut self) -> Result<(), S::Error> {
        self.cursor.check_level_count()?;
        loop {
            let end = self.open()?;
            self.hasher.update(self.tree.prefix(self.cursor.leaf, D_MESG))?;
            self.hasher.update(output::<H>(&self.value))?;
            let Some(end) = end else { return Ok(()) };

            let child = self.cursor.child::<H>(end)?;
            self.hasher.update(child.0.as_ref())?;
            self.finish()?;
            self.cursor.descend::<H>(end, child);
        }
    }

    /// Checks this level's signature of what `hasher` has taken.
    #[inline(always)]
    pub(super) fn finish(&mut self) -> Result<(), S::Error> {
        self.hasher.finish(&mut self.digest)?;
        self.verify_digest()
    }

    /// In place of `start` and `finish`, for the signer, which has one level and its digest.
    pub(super) fn verify_with_digest(&mut self, digest: &Digest) -> Result<(), S::Error> {
        self.open()?;
        self.digest = *digest;
        self.verify_digest()
    }

    /// [`Cursor::open`], and then reads the randomiser into `value`.
    #[inline(always)]
    fn open(&mut self) -> Result<Option<usize>, S::Error> {
        let end = self.cursor.open::<H>()?;
        let id = self.cursor.key.as_ref().get(8..).and_then(<[u8]>::first_chunk);
        self.tree.name(id.ok_or(FormatError::Truncated)?);
        self.cursor.read::<H>(&mut self.value)?;
        Ok(end)
    }

    /// Checks the rest of this level's signature, after its randomiser, against `digest`.
    #[inline(never)]
    fn verify_digest(&mut self) -> Result<(), S::Error> {
        let Self { cursor, tree, digest, value, hasher } = self;
        let (n, width) = (H::FUNCTION.output_len(), cursor.level.width);

        hasher.update(tree.prefix(cursor.leaf, D_PBLC))?;
        for (i, digit) in Digits::new(digest, n, width) {
            cursor.read::<H>(value)?;
            if digit < width.max_digit() {
                tree.chain((cursor.leaf, i), digit, width.max_digit() - 1, value)?;
            }
            hasher.update(output::<H>(value))?;
        }
        hasher.finish(digest)?;

        cursor.pass_tree_code::<H>()?;
        let mut r = cursor.level.leaves() + cursor.leaf;
        tree.leaf(hasher, r, digest)?;
        while r > 1 {
            cursor.read::<H>(value)?;
            tree.parent(hasher, r, digest, output::<H>(value))?;
            r /= 2;
        }

        match cursor.key.as_ref().get(tree_key_len(0)..tree_key_len(n)) {
            Some(root) if root.iter().zip(digest.iter()).all(|(a, b)| a == b) => Ok(()),
            _ => Err(VerifyError::Mismatch.into()),
        }
    }
}
