//! Type codes (RFC 8554, sections 4.1 and 5.1; RFC 9858, sections 3 and 4).

use core::ops::Range;

use pqmote_core::hash::{Hash, HashFunction};
use pqmote_sig::FormatError;

use crate::params::{Height, Level, Width};

/// The codes of one hash function. Each has a run of five LMS codes and one of four LM-OTS codes.
#[derive(Clone, Copy)]
pub(crate) struct Codes {
    first_tree: u32,
    first_ots: u32,
}

/// The registered codes, which have no gaps, and then ours from the range for private use.
const TABLE: &[(HashFunction, Codes)] = &[
    (HashFunction::Sha256, Codes { first_tree: 0x05, first_ots: 0x01 }),
    (HashFunction::Sha256_192, Codes { first_tree: 0x0A, first_ots: 0x05 }),
    (HashFunction::Shake256, Codes { first_tree: 0x0F, first_ots: 0x09 }),
    (HashFunction::Shake256_192, Codes { first_tree: 0x14, first_ots: 0x0D }),
    #[cfg(feature = "non-standard")]
    (HashFunction::Sha3_256, Codes { first_tree: 0xE051_0005, first_ots: 0xE051_0001 }),
    #[cfg(feature = "non-standard")]
    (HashFunction::AsconHash256, Codes { first_tree: 0xE052_0005, first_ots: 0xE052_0001 }),
];
const REGISTERED_TREE_CODES: Range<u32> = 0x05..0x19;
const REGISTERED_OTS_CODES: Range<u32> = 0x01..0x11;

impl Codes {
    /// The codes of `H`. A function that has none stops the build.
    #[inline(always)]
    pub(crate) fn of<H: Hash>() -> Self {
        const {
            let mut rows = TABLE;
            loop {
                match rows {
                    [(function, codes), ..] if *function as u8 == H::FUNCTION as u8 => {
                        break *codes;
                    }
                    [_, rest @ ..] => rows = rest,
                    [] => panic!("LMS has no standard type codes for this hash"),
                }
            }
        }
    }

    /// The function whose codes include this LM-OTS code.
    pub(crate) fn find(ots_code: u32) -> Result<(HashFunction, Self), FormatError> {
        let row = TABLE.iter().find(|(_, codes)| codes.width(ots_code).is_ok());
        row.copied().ok_or(FormatError::UnknownType)
    }

    pub(crate) fn tree_code(self, height: Height) -> u32 {
        self.first_tree + height as u32
    }

    pub(crate) fn ots_code(self, width: Width) -> u32 {
        self.first_ots + width as u32
    }

    #[inline]
    pub(crate) fn height(self, code: u32) -> Result<Height, FormatError> {
        match code.wrapping_sub(self.first_tree) {
            0 => Ok(Height::H5),
            1 => Ok(Height::H10),
            2 => Ok(Height::H15),
            3 => Ok(Height::H20),
            4 => Ok(Height::H25),
            _ => Err(unexpected_tree_code(code, FormatError::OtherHash)),
        }
    }

    #[inline]
    pub(crate) fn width(self, code: u32) -> Result<Width, FormatError> {
        match code.wrapping_sub(self.first_ots) {
            0 => Ok(Width::W1),
            1 => Ok(Width::W2),
            2 => Ok(Width::W4),
            3 => Ok(Width::W8),
            _ => Err(unexpected_ots_code(code, FormatError::OtherHash)),
        }
    }

    /// Reads the two codes that start an LMS public key.
    #[inline(never)]
    pub(crate) fn level(self, tree_key: &[u8]) -> Result<Level, FormatError> {
        let (tree_code, rest) = split_u32(tree_key)?;
        let (ots_code, _) = split_u32(rest)?;
        Ok(Level::new(self.height(tree_code)?, self.width(ots_code)?))
    }
}

/// `if_known` for a registered LMS code, else `UnknownType`.
#[inline]
pub(crate) fn unexpected_tree_code(code: u32, if_known: FormatError) -> FormatError {
    if REGISTERED_TREE_CODES.contains(&code) { if_known } else { FormatError::UnknownType }
}

/// `if_known` for a registered LM-OTS code, else `UnknownType`.
#[inline]
pub(crate) fn unexpected_ots_code(code: u32, if_known: FormatError) -> FormatError {
    if REGISTERED_OTS_CODES.contains(&code) { if_known } else { FormatError::UnknownType }
}

#[inline]
pub(crate) fn split_u32(bytes: &[u8]) -> Result<(u32, &[u8]), FormatError> {
    let (word, rest) = bytes.split_first_chunk().ok_or(FormatError::Truncated)?;
    Ok((u32::from_be_bytes(*word), rest))
}
