//! Reading a signature level by level, and checking its form (RFC 8554, sections 5.4 and 6.2).
//!
//! Every length comes from a key, never from the signature that it verifies.

use pqmote_core::hash::{Digest, Hash};
use pqmote_sig::FormatError;

use super::VerifyingKey;
use super::source::Source;
use crate::codes::{Codes, unexpected_ots_code, unexpected_tree_code};
use crate::hashes::output_mut;
use crate::params::{Form, Level, tree_key_len};

/// A place in one level's LMS signature, with the key that it must verify under.
pub(super) struct Cursor<'a, S: Source<'a>> {
    source: S,
    /// The next byte to read.
    pub at: usize,
    pub key: S::Key,
    pub level: Level,
    pub levels_below: u8,
    /// The leaf that signed, once `open` has read it.
    pub leaf: u32,
}

impl<'a, S: Source<'a>> Cursor<'a, S> {
    /// Stands at the top level's signature, and has read nothing.
    #[inline(always)]
    pub(super) fn new<H>(key: &VerifyingKey<'a, H>, source: S) -> Self {
        Self {
            source,
            at: key.form.count_len(),
            key: S::trusted_key(key.tree_key),
            level: key.top,
            levels_below: key.level_count - 1,
            leaf: 0,
        }
    }

    /// Checks all of the signature's form, without hashing.
    #[inline]
    pub(super) fn check_form<H: Hash>(mut self) -> Result<(), S::Error> {
        self.check_level_count()?;
        while let Some(end) = self.open::<H>()? {
            let child = self.child::<H>(end)?;
            self.descend::<H>(end, child);
        }
        Ok(())
    }

    /// The first step of all, while `at` still tells the form.
    #[inline(always)]
    pub(super) fn check_level_count(&mut self) -> Result<(), S::Error> {
        if self.at == Form::Hss.count_len() && self.source.read_u32(0)? != self.levels_below.into()
        {
            return Err(FormatError::LevelCountDiffersFromKey.into());
        }
        Ok(())
    }

    /// Checks the start of this level's signature, and moves to its randomiser. Returns where the
    /// signature ends, unless this is the bottom level.
    #[inline(always)]
    pub(super) fn open<H: Hash>(&mut self) -> Result<Option<usize>, S::Error> {
        let (n, start, level) = (H::FUNCTION.output_len(), self.at, self.level);
        self.leaf = self.source.read_u32(start)?;
        let code = self.source.read_u32(start + 4)?;
        if code != Codes::of::<H>().ots_code(level.width) {
            return Err(unexpected_ots_code(code, FormatError::TypeDiffersFromKey).into());
        }
        if S::IN_MEMORY {
            // Early, so that a signature from a tree of another height is named as such.
            self.check_tree_code::<H>(start + level.tree_code_offset(n))?;
        }
        if self.leaf >= level.leaves() {
            return Err(FormatError::LeafOutOfRange.into());
        }
        self.at = start + 8;
        let end = start + level.signature_len(n);
        if self.levels_below > 0 {
            return Ok(Some(end));
        }
        FormatError::expect_len(self.source.len(), end)?;
        Ok(None)
    }

    /// Reads the key that this level signs, which follows the signature's `end`.
    #[inline(always)]
    pub(super) fn child<H: Hash>(&mut self, end: usize) -> Result<(S::Key, Level), S::Error> {
        let key = self.source.read_key(end, tree_key_len(H::FUNCTION.output_len()))?;
        let level = Codes::of::<H>().level(key.as_ref())?;
        Ok((key, level))
    }

    /// Goes on to the signature made with `child`.
    #[inline(always)]
    pub(super) fn descend<H: Hash>(&mut self, end: usize, child: (S::Key, Level)) {
        (self.key, self.level) = child;
        self.at = end + tree_key_len(H::FUNCTION.output_len());
        self.levels_below -= 1;
    }

    /// Reads the next hash-sized value.
    #[inline(never)]
    pub(super) fn read<H: Hash>(&mut self, value: &mut Digest) -> Result<(), S::Error> {
        let at = self.at;
        self.at += H::FUNCTION.output_len();
        self.source.read(at, output_mut::<H>(value))
    }

    /// Steps over the LMS type code, which lies between the chain values and the path.
    #[inline(always)]
    pub(super) fn pass_tree_code<H: Hash>(&mut self) -> Result<(), S::Error> {
        if !S::IN_MEMORY {
            self.check_tree_code::<H>(self.at)?;
        }
        self.at += 4;
        Ok(())
    }

    #[inline(always)]
    fn check_tree_code<H: Hash>(&mut self, at: usize) -> Result<(), S::Error> {
        let code = self.source.read_u32(at)?;
        if code != Codes::of::<H>().tree_code(self.level.height) {
            return Err(unexpected_tree_code(code, FormatError::TypeDiffersFromKey).into());
        }
        Ok(())
    }
}
