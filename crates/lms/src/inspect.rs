//! Describing keys and signatures whose hash is not known in advance. Nothing here verifies.

use pqmote_core::hash::HashFunction;
use pqmote_sig::FormatError;

use crate::codes::{Codes, split_u32};
use crate::params::{Form, ID_LEN, Level, MAX_LEVELS, Params, tree_key_len};

/// What a public key says about itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyInfo {
    /// The hash of every level.
    pub hash: HashFunction,
    /// The number of levels.
    pub level_count: usize,
    /// The top level. The others appear only in signatures.
    pub top: Level,
    /// The top tree's identifier, `I`.
    pub identifier: [u8; ID_LEN],
}

impl KeyInfo {
    /// Checks that `bytes` is exactly one public key in this form, with any hash.
    pub fn parse(bytes: &[u8], form: Form) -> Result<Self, FormatError> {
        let (level_count, key) = split_level_count(bytes, form, 0)?;
        let (_, after_tree_code) = split_u32(key)?;
        let (ots_code, rest) = split_u32(after_tree_code)?;
        let (hash, codes) = Codes::find(ots_code)?;
        let top = codes.level(key)?;
        FormatError::expect_len(key.len(), tree_key_len(hash.output_len()))?;
        let identifier = *rest.first_chunk().ok_or(FormatError::Truncated)?;
        Ok(Self { hash, level_count, top, identifier })
    }
}

/// What a signature says about itself, none of which is authenticated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SignatureInfo<'a> {
    hash: HashFunction,
    params: Params,
    levels: [LevelInfo<'a>; MAX_LEVELS],
}

/// One level's part of a signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct LevelInfo<'a> {
    /// The leaf that signed, `q`.
    pub leaf: u32,
    /// Its LMS signature.
    pub signature: &'a [u8],
    /// The LMS public key that it signed, or `None` at the bottom, where it signed the message.
    pub child_key: Option<&'a [u8]>,
}

impl<'a> SignatureInfo<'a> {
    /// Checks that `bytes` is exactly one signature in this form, with any hash.
    pub fn parse(bytes: &'a [u8], form: Form) -> Result<Self, FormatError> {
        let (count, mut rest) = split_level_count(bytes, form, 1)?;
        let (hash, codes) = Codes::find(split_u32(split_u32(rest)?.1)?.0)?;
        let n = hash.output_len();

        let mut shapes = [Level::new(crate::Height::H5, crate::Width::W1); MAX_LEVELS];
        let mut levels = [LevelInfo::default(); MAX_LEVELS];
        let mut key_level = None;
        for (depth, (shape, level)) in shapes.iter_mut().zip(&mut levels).take(count).enumerate() {
            let (leaf, after_leaf) = split_u32(rest)?;
            shape.width = codes.width(split_u32(after_leaf)?.0)?;
            // Early, since the width says where the LMS type code lies.
            if key_level.is_some_and(|key_level: Level| key_level.width != shape.width) {
                return Err(FormatError::TypeDiffersFromKey);
            }
            let (_, at_tree_code) = split(rest, shape.tree_code_offset(n))?;
            shape.height = codes.height(split_u32(at_tree_code)?.0)?;
            if key_level.is_some_and(|key_level| key_level != *shape) {
                return Err(FormatError::TypeDiffersFromKey);
            }
            if leaf >= shape.leaves() {
                return Err(FormatError::LeafOutOfRange);
            }
            level.leaf = leaf;
            (level.signature, rest) = split(rest, shape.signature_len(n))?;
            if depth + 1 < count {
                let (key, after_key) = split(rest, tree_key_len(n))?;
                (key_level, level.child_key, rest) =
                    (Some(codes.level(key)?), Some(key), after_key);
            }
        }
        FormatError::expect_len(rest.len(), 0)?;
        let params = match form {
            Form::Hss => Params::hss(&shapes[..count])?,
            Form::Bare => Params::bare(shapes[0]),
        };
        Ok(Self { hash, params, levels })
    }

    /// The hash of every level.
    pub fn hash(&self) -> HashFunction {
        self.hash
    }

    /// The shape of the key that made it.
    pub fn params(&self) -> Params {
        self.params
    }

    /// Its parts, top first.
    pub fn levels(&self) -> &[LevelInfo<'a>] {
        &self.levels[..self.params.levels().len()]
    }

    /// Its number among the key's signatures, unless that exceeds 64 bits.
    pub fn index(&self) -> Option<u64> {
        self.params.levels().iter().zip(self.levels()).try_fold(0u64, |index, (shape, level)| {
            Some(index.checked_mul(shape.leaves().into())? + u64::from(level.leaf))
        })
    }
}

fn split(bytes: &[u8], at: usize) -> Result<(&[u8], &[u8]), FormatError> {
    bytes.split_at_checked(at).ok_or(FormatError::Truncated)
}

/// Splits off the level count, which a key stores as it is and a signature `less` one.
#[inline]
pub(crate) fn split_level_count(
    bytes: &[u8],
    form: Form,
    less: u32,
) -> Result<(usize, &[u8]), FormatError> {
    if form == Form::Bare {
        return Ok((1, bytes));
    }
    let (stored, rest) = split_u32(bytes)?;
    match stored.wrapping_add(less) {
        count @ 1..=8 => Ok((count as usize, rest)),
        _ => Err(FormatError::LevelCountOutOfRange),
    }
}
